/** Internal, and outside the compatibility promise: the BP5 writer, and the recovery that comes before an append. */
@NullMarked
package org.jadios.bp.bp5.write;

import org.jspecify.annotations.NullMarked;
