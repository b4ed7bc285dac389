/** Internal, and outside the compatibility promise: an HDF5 file as steps, variables and stored bytes. */
@NullMarked
package org.jadios.hdf5.read;

import org.jspecify.annotations.NullMarked;
