package org.jadios.codec;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jadios.storage.StoredBytes;
import org.jspecify.annotations.Nullable;

/**
 * The memory into which a codec decodes a whole block, which may be larger than 2 GiB. It is made of small arrays that
 * are allocated when first written, so a damaged block that claims a huge size fails before it takes much memory.
 */
public final class SegmentedBytes implements StoredBytes {
    private static final int SHIFT = 18;
    private static final int SEGMENT = 1 << SHIFT;

    private final long size;
    private final @Nullable ByteBuffer[] segments;

    SegmentedBytes(long size) {
        this.size = size;
        this.segments = new ByteBuffer[Math.toIntExact((size + SEGMENT - 1) >>> SHIFT)];
    }

    private ByteBuffer segment(long offset) {
        int index = (int) (offset >>> SHIFT);
        ByteBuffer segment = segments[index];
        if (segment == null) {
            segment = ByteBuffer.allocate((int) Math.min(SEGMENT, size - ((long) index << SHIFT)));
            segments[index] = segment;
        }
        return segment;
    }

    private static int within(long offset) {
        return (int) offset & (SEGMENT - 1);
    }

    /** Stores the stream's next bytes. */
    public void fill(long offset, long length, InputStream from) throws IOException {
        for (long at = offset, end = offset + length; at < end; ) {
            int part = (int) Math.min(SEGMENT - within(at), end - at);
            if (from.readNBytes(segment(at).array(), within(at), part) < part) {
                throw new EOFException();
            }
            at += part;
        }
    }

    @Override
    public void read(long offset, ByteBuffer into) {
        Objects.checkFromIndexSize(offset, into.remaining(), size);
        for (long at = offset; into.hasRemaining(); ) {
            int part = Math.min(SEGMENT - within(at), into.remaining());
            into.put(segment(at).array(), within(at), part);
            at += part;
        }
    }
}
