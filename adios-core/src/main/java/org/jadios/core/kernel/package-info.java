/** Internal, and outside the compatibility promise: the hot loops, and the geometry of boxes in flat memory. */
@NullMarked
package org.jadios.core.kernel;

import org.jspecify.annotations.NullMarked;
