/** Internal, and outside the compatibility promise: what jadios keeps in an HDF5 file, for both writing and reading. */
@NullMarked
package org.jadios.hdf5.layout;

import org.jspecify.annotations.NullMarked;
