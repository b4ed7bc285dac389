/** Internal, and outside the compatibility promise: HDF5's objects, decoded from its file format. */
@NullMarked
package org.jadios.hdf5.parse;

import org.jspecify.annotations.NullMarked;
