/** Internal, and outside the compatibility promise: which rank touches which file at which offset, and moving bytes to and from those ranks. */
@NullMarked
package org.jadios.aggregation;

import org.jspecify.annotations.NullMarked;
