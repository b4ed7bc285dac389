package org.jadios.codec.blosc;

import java.nio.ByteBuffer;
import java.util.zip.DataFormatException;
import org.jadios.UnsupportedException;
import org.jadios.codec.compressor.Lz4;
import org.jadios.codec.compressor.NativePreloader;
import org.jadios.codec.compressor.Snappy;
import org.jadios.codec.compressor.Workspace;

/**
 * Compresses and decompresses one stream of a Blosc sub-block, with the compressor that the chunk's header names. A
 * sub-block is either one stream, or one stream for each byte of its elements.
 */
final class BloscStreams {
    // The compressors' numbers, as the top three bits of a chunk's flags hold them.
    private static final int BLOSCLZ = 0;
    private static final int LZ4 = 1;
    private static final int SNAPPY = 2;
    private static final int ZLIB = 3;
    private static final int ZSTD = 4;

    private static final int HIGHEST_BLOSC_LEVEL = 9;
    private static final int HIGHEST_ZSTD_LEVEL = 22;

    private BloscStreams() {}

    /** Returns the number by which a chunk's header names a compressor. */
    static int number(BloscEncoder.Compressor compressor) {
        return switch (compressor) {
            case ZSTD -> ZSTD;
            case LZ4, LZ4HC -> LZ4;
            case ZLIB -> ZLIB;
        };
    }

    /** Says that streams of a compressor will soon be decoded. */
    static void prepare(int compressor) {
        if (compressor == ZSTD) {
            NativePreloader.loadZstd();
        }
    }

    /** Compresses one stream, and returns the size of the result, which may be {@code length} or more. */
    static int encode(BloscEncoder settings, Workspace work, byte[] from, int offset, int length, byte[] to, int at) {
        int level = settings.level();
        int capacity = Workspace.bound(length);
        return switch (settings.compressor()) {
            case ZSTD -> work.zstd().compress(zstdLevel(level), from, offset, length, to, at, capacity);
            case LZ4 -> Lz4.compress(0, from, offset, length, to, at, capacity);
            case LZ4HC -> Lz4.compress(level, from, offset, length, to, at, capacity);
            case ZLIB -> {
                ByteBuffer into = ByteBuffer.wrap(to, at, capacity);
                yield work.zlib().deflate(level, from, offset, length, into) ? into.position() - at : length;
            }
        };
    }

    static int zstdLevel(int bloscLevel) {
        return bloscLevel < HIGHEST_BLOSC_LEVEL ? 2 * bloscLevel - 1 : HIGHEST_ZSTD_LEVEL;
    }

    /** Decompresses one stream of exactly {@code size} plain bytes. */
    static void decode(int compressor, Workspace work, byte[] from, int offset, int length, byte[] to, int at, int size)
            throws DataFormatException {
        int decoded = switch (compressor) {
            case BLOSCLZ -> BloscLz.decode(from, offset, length, to, at, size);
            case LZ4 -> Lz4.decompress(from, offset, length, to, at, size);
            case SNAPPY -> Snappy.decompress(from, offset, length, to, at, size);
            case ZLIB -> work.zlib().inflate(from, offset, length, to, at, size);
            case ZSTD -> work.zstd().decompress(from, offset, length, to, at, size);
            default ->
                throw new UnsupportedException("The blosc block uses the compressor number " + compressor
                        + ". jadios reads blosclz, lz4, lz4hc, snappy, zlib and zstd");
        };
        if (decoded != size) {
            throw new DataFormatException("a stream does not hold its " + size + " bytes");
        }
    }
}
