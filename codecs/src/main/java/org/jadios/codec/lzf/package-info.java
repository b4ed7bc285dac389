/** Internal, and outside the compatibility promise: h5py's LZF filter. */
@NullMarked
package org.jadios.codec.lzf;

import org.jspecify.annotations.NullMarked;
