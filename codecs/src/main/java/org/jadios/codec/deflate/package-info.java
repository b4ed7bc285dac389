/** Internal, and outside the compatibility promise: HDF5's deflate filter. */
@NullMarked
package org.jadios.codec.deflate;

import org.jspecify.annotations.NullMarked;
