/** Internal, and outside the compatibility promise: writes the ranks' blocks into one HDF5 file, and commits each step. */
@NullMarked
package org.jadios.hdf5.write;

import org.jspecify.annotations.NullMarked;
