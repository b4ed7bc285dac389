/**
 * Internal, and outside the compatibility promise: encodes HDF5's own structures, as the HDF5 File Format Specification
 * 3.0 describes them. Structures are only ever appended; one that changes is written anew at another address.
 */
@NullMarked
package org.jadios.hdf5.encode;

import org.jspecify.annotations.NullMarked;
