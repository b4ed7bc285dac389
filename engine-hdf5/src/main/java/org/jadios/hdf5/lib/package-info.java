/** Internal, and outside the compatibility promise: all calls of the native HDF5 library. */
@NullMarked
package org.jadios.hdf5.lib;

import org.jspecify.annotations.NullMarked;
