/** Internal, and outside the compatibility promise: the lossy compressor zfp, for ADIOS2 and HDF5. */
@NullMarked
package org.jadios.codec.zfp;

import org.jspecify.annotations.NullMarked;
