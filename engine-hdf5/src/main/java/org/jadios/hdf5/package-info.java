/** Internal, and outside the compatibility promise: the HDF5 engine. */
@NullMarked
package org.jadios.hdf5;

import org.jspecify.annotations.NullMarked;
