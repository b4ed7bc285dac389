/** Internal, and outside the compatibility promise: the BP formats, as the core finds them. */
@NullMarked
package org.jadios.bp;

import org.jspecify.annotations.NullMarked;
