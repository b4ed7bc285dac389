/** Reading from web servers, with the JDK's HTTP client. */
@NullMarked
package org.jadios.storage.http;

import org.jspecify.annotations.NullMarked;
