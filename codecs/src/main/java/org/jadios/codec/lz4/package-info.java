/** Internal, and outside the compatibility promise: HDF5's LZ4 filter. */
@NullMarked
package org.jadios.codec.lz4;

import org.jspecify.annotations.NullMarked;
