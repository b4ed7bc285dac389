/** Internal, and outside the compatibility promise: the few reads that need the native HDF5 library. */
@NullMarked
package org.jadios.hdf5.lib;

import org.jspecify.annotations.NullMarked;
