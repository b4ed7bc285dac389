/** Internal, and outside the compatibility promise: HDF5's Zstandard filter, for reading. */
@NullMarked
package org.jadios.codec.zstd;

import org.jspecify.annotations.NullMarked;
