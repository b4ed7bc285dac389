/** Internal, and outside the compatibility promise: HDF5's objects, read through jhdf with no native code. */
@NullMarked
package org.jadios.hdf5.parse;

import org.jspecify.annotations.NullMarked;
