/** Internal, and outside the compatibility promise: the catalog, the read planner and the readers. */
@NullMarked
package org.jadios.core.read;

import org.jspecify.annotations.NullMarked;
