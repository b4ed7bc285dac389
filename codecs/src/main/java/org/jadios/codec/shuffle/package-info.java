/** Internal, and outside the compatibility promise: byte and bit shuffles, which prepare numbers for a compressor. */
@NullMarked
package org.jadios.codec.shuffle;

import org.jspecify.annotations.NullMarked;
