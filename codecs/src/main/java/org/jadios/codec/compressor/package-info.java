/**
 * Internal, and outside the compatibility promise: the zlib, zstd and lz4 libraries and their reusable buffers, shared
 * by the codecs.
 */
@NullMarked
package org.jadios.codec.compressor;

import org.jspecify.annotations.NullMarked;
