/** Internal, and outside the compatibility promise: the ranks' blocks on their way into one HDF5 file. */
@NullMarked
package org.jadios.hdf5.write;

import org.jspecify.annotations.NullMarked;
