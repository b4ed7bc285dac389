/** Internal, and outside the compatibility promise: HDF5's SZ3 filter. */
@NullMarked
package org.jadios.codec.sz3;

import org.jspecify.annotations.NullMarked;
