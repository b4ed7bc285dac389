package org.jadios.codec.compressor;

import java.nio.ByteBuffer;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;
import org.jspecify.annotations.Nullable;

/** Deflates and inflates zlib streams for one thread, and keeps zlib's native state from one stream to the next. */
public final class Zlib {
    private final Inflater inflater = new Inflater();
    private final byte[] surplus = new byte[1];
    private @Nullable Deflater deflater;
    private int deflaterLevel;

    Zlib() {}

    /** Appends one compressed stream to a buffer, and returns false if the buffer has no room for all of it. */
    public boolean deflate(int level, byte[] from, int offset, int length, ByteBuffer into) {
        if (deflater == null || deflaterLevel != level) {
            if (deflater != null) {
                deflater.end();
            }
            deflater = new Deflater(level);
            deflaterLevel = level;
        }
        deflater.reset();
        deflater.setInput(from, offset, length);
        deflater.finish();
        deflater.deflate(into);
        return deflater.finished();
    }

    /** Decompresses one stream and returns its plain size, or -1 if it does not end within {@code capacity} bytes. */
    public int inflate(byte[] from, int offset, int length, byte[] to, int at, int capacity)
            throws DataFormatException {
        try {
            inflater.setInput(from, offset, length);
            int size = inflater.inflate(to, at, capacity);
            // If the output is exactly full, zlib may not have verified its checksum yet.
            return inflater.finished() || (inflater.inflate(surplus) == 0 && inflater.finished()) ? size : -1;
        } finally {
            // This also lets go of the input, which may be large.
            inflater.reset();
        }
    }

    void close() {
        inflater.end();
        if (deflater != null) {
            deflater.end();
        }
    }
}
