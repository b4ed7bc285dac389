/** Queries: which boxes may match, reading them piece by piece, testing conditions, and statistics. */
@NullMarked
package org.jadios.core.query;

import org.jspecify.annotations.NullMarked;
