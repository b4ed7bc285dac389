package org.jadios.codec.compressor;

import java.util.zip.DataFormatException;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;

/** Compresses and decompresses bytes in LZ4's block format. Thread-safe. */
public final class Lz4 {
    private static final LZ4Factory FACTORY = LZ4Factory.fastestInstance();

    private Lz4() {}

    /** Compresses, and returns the size of the result. Level 0 is the fast compressor, and higher ones are lz4hc's. */
    public static int compress(int level, byte[] from, int offset, int length, byte[] to, int at, int capacity) {
        return (level == 0 ? FACTORY.fastCompressor() : FACTORY.highCompressor(level))
                .compress(from, offset, length, to, at, capacity);
    }

    /** Decompresses at most {@code capacity} bytes, and returns their number. */
    public static int decompress(byte[] from, int offset, int length, byte[] to, int at, int capacity)
            throws DataFormatException {
        try {
            return FACTORY.safeDecompressor().decompress(from, offset, length, to, at, capacity);
        } catch (LZ4Exception | IndexOutOfBoundsException e) {
            throw new DataFormatException("lz4 reports: " + e.getMessage());
        }
    }
}
