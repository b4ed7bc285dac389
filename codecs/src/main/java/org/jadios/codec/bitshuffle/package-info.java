/** Internal, and outside the compatibility promise: HDF5's bitshuffle filter. */
@NullMarked
package org.jadios.codec.bitshuffle;

import org.jspecify.annotations.NullMarked;
