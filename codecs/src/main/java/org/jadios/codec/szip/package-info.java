/** Internal, and outside the compatibility promise: HDF5's szip filter. */
@NullMarked
package org.jadios.codec.szip;

import org.jspecify.annotations.NullMarked;
