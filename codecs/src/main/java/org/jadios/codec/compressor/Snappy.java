package org.jadios.codec.compressor;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.DataFormatException;
import org.apache.commons.compress.compressors.snappy.SnappyCompressorInputStream;

/** Decompresses bytes in Snappy's raw format, with Commons Compress. Thread-safe. */
public final class Snappy {
    /** Snappy compresses this many bytes at a time, so no match reaches further back. */
    private static final int HISTORY = 64 * 1024;

    private Snappy() {}

    /** Decompresses one stream and returns its plain size, or -1 if that is more than {@code capacity}. */
    public static int decompress(byte[] from, int offset, int length, byte[] to, int at, int capacity)
            throws DataFormatException {
        try (InputStream in =
                new SnappyCompressorInputStream(new ByteArrayInputStream(from, offset, length), HISTORY)) {
            int size = in.readNBytes(to, at, capacity);
            return in.read() < 0 ? size : -1;
        } catch (IOException | RuntimeException e) {
            throw new DataFormatException("snappy reports: " + e.getMessage());
        }
    }
}
