package org.jadios.codec;

import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;
import org.jadios.AdiosException;
import org.jadios.UnsupportedException;
import org.jspecify.annotations.Nullable;

/**
 * One thread's compressors for Blosc's streams. Each is a class of its own that is made when first used, so that a
 * program which uses no zstd or lz4 loads none of their native code.
 */
final class StreamCodec implements AutoCloseable {
    // The numbers in the top three bits of a chunk's flags.
    static final int BLOSCLZ = 0;
    static final int LZ4 = 1;
    static final int SNAPPY = 2;
    static final int ZLIB = 3;
    static final int ZSTD = 4;

    private @Nullable Zstd zstd;
    private @Nullable Zlib zlib;

    /** Returns the number under which a chunk names a compressor. */
    static int number(Compression.Codec codec) {
        return switch (codec) {
            case ZSTD -> ZSTD;
            case LZ4, LZ4HC -> LZ4;
            case ZLIB -> ZLIB;
        };
    }

    /** Returns the room that {@link #encode} needs, which is more than any codec makes of incompressible bytes. */
    static int bound(int length) {
        return length + length / 128 + 128;
    }

    /** Compresses one stream, and returns the size of the result, which may be {@code length} or more. */
    int encode(Compression how, byte[] from, int offset, int length, byte[] to, int at) {
        return switch (how.codec()) {
            case ZSTD -> zstd().encode(how.level(), from, offset, length, to, at);
            case LZ4 -> Lz4.encode(0, from, offset, length, to, at);
            case LZ4HC -> Lz4.encode(how.level(), from, offset, length, to, at);
            case ZLIB -> zlib().encode(how.level(), from, offset, length, to, at);
        };
    }

    /** Decompresses one stream of exactly {@code size} plain bytes. */
    void decode(int codec, byte[] from, int offset, int length, byte[] to, int at, int size)
            throws DataFormatException {
        int decoded = switch (codec) {
            case BLOSCLZ -> BloscLz.decode(from, offset, length, to, at, size);
            case LZ4 -> Lz4.decode(from, offset, length, to, at, size);
            case ZLIB -> zlib().decode(from, offset, length, to, at, size);
            case ZSTD -> zstd().decode(from, offset, length, to, at, size);
            default ->
                throw new UnsupportedException("The blosc block uses the compressor "
                        + (codec == SNAPPY ? "snappy" : "number " + codec)
                        + ". jadios reads blosclz, lz4, lz4hc, zlib and zstd");
        };
        if (decoded != size) {
            throw new DataFormatException("a stream does not hold its " + size + " bytes");
        }
    }

    private Zstd zstd() {
        if (zstd == null) {
            try {
                zstd = new Zstd();
            } catch (LinkageError e) {
                throw new UnsupportedException(
                        "Cannot load zstd's native library, which is unpacked into java.io.tmpdir, or into the folder"
                                + " that -DZstdTempFolder names: " + e,
                        e);
            }
        }
        return zstd;
    }

    private Zlib zlib() {
        if (zlib == null) {
            zlib = new Zlib();
        }
        return zlib;
    }

    @Override
    public void close() {
        if (zstd != null) {
            zstd.compressor.close();
            zstd.decompressor.close();
        }
        if (zlib != null) {
            zlib.deflater.end();
            zlib.inflater.end();
        }
    }

    private static final class Zstd {
        private static final int BLOSC_MAX = 9;
        private static final int ZSTD_MAX = 22;

        final ZstdCompressCtx compressor = new ZstdCompressCtx();
        final ZstdDecompressCtx decompressor = new ZstdDecompressCtx();
        private int level;

        int encode(int bloscLevel, byte[] from, int offset, int length, byte[] to, int at) {
            if (level != bloscLevel) {
                level = bloscLevel;
                compressor.setLevel(level < BLOSC_MAX ? 2 * level - 1 : ZSTD_MAX);
            }
            try {
                return compressor.compressByteArray(to, at, bound(length), from, offset, length);
            } catch (ZstdException e) {
                throw new AdiosException("zstd failed: " + e.getMessage(), e);
            }
        }

        int decode(byte[] from, int offset, int length, byte[] to, int at, int size) throws DataFormatException {
            try {
                return decompressor.decompressByteArray(to, at, size, from, offset, length);
            } catch (ZstdException e) {
                throw new DataFormatException("zstd reports: " + e.getMessage());
            }
        }
    }

    private static final class Lz4 {
        private static final LZ4Factory FACTORY = LZ4Factory.fastestInstance();

        static int encode(int highLevel, byte[] from, int offset, int length, byte[] to, int at) {
            return (highLevel == 0 ? FACTORY.fastCompressor() : FACTORY.highCompressor(highLevel))
                    .compress(from, offset, length, to, at, bound(length));
        }

        static int decode(byte[] from, int offset, int length, byte[] to, int at, int size) throws DataFormatException {
            try {
                return FACTORY.safeDecompressor().decompress(from, offset, length, to, at, size);
            } catch (LZ4Exception | IndexOutOfBoundsException e) {
                throw new DataFormatException("lz4 reports: " + e.getMessage());
            }
        }
    }

    private static final class Zlib {
        final Inflater inflater = new Inflater();
        private final byte[] surplus = new byte[1];
        private int level = 1;
        Deflater deflater = new Deflater(level);

        int encode(int newLevel, byte[] from, int offset, int length, byte[] to, int at) {
            if (level != newLevel) {
                level = newLevel;
                deflater.end();
                deflater = new Deflater(level);
            }
            deflater.reset();
            deflater.setInput(from, offset, length);
            deflater.finish();
            int size = deflater.deflate(to, at, bound(length));
            return deflater.finished() ? size : length;
        }

        int decode(byte[] from, int offset, int length, byte[] to, int at, int size) throws DataFormatException {
            inflater.reset();
            inflater.setInput(from, offset, length);
            int decoded = inflater.inflate(to, at, size);
            // With the output full, zlib may not have looked at its checksum yet.
            return inflater.finished() || (inflater.inflate(surplus) == 0 && inflater.finished()) ? decoded : -1;
        }
    }
}
