/** What storages behind a network share: checked replies, retries, and a reader's cache. */
@NullMarked
package org.jadios.storage.remote;

import org.jspecify.annotations.NullMarked;
