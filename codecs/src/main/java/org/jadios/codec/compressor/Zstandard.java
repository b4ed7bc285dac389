package org.jadios.codec.compressor;

import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import java.util.zip.DataFormatException;
import org.jadios.AdiosException;

/**
 * Compresses and decompresses zstd frames for one thread, and keeps zstd's native state from one frame to the next.
 */
public final class Zstandard {
    private final ZstdCompressCtx compressor = new ZstdCompressCtx();
    private final ZstdDecompressCtx decompressor = new ZstdDecompressCtx();
    private int compressorLevel;

    Zstandard() {}

    /** Compresses at one of zstd's levels, 1 to 22, and returns the size of the result. */
    public int compress(int level, byte[] from, int offset, int length, byte[] to, int at, int capacity) {
        if (compressorLevel != level) {
            compressorLevel = level;
            compressor.setLevel(level);
        }
        try {
            return compressor.compressByteArray(to, at, capacity, from, offset, length);
        } catch (ZstdException e) {
            throw new AdiosException("zstd failed: " + e.getMessage(), e);
        }
    }

    /** Decompresses at most {@code capacity} bytes, and returns their number. */
    public int decompress(byte[] from, int offset, int length, byte[] to, int at, int capacity)
            throws DataFormatException {
        try {
            return decompressor.decompressByteArray(to, at, capacity, from, offset, length);
        } catch (ZstdException e) {
            throw new DataFormatException("zstd reports: " + e.getMessage());
        }
    }

    void close() {
        compressor.close();
        decompressor.close();
    }
}
