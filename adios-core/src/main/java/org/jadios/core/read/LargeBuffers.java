package org.jadios.core.read;

import java.lang.ref.SoftReference;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;

/** Keeps the buffers of large requests for the next get, for as long as the heap has room. New ones cost a tenth of a read from S3. */
final class LargeBuffers {
    private static final int KEPT = 16;
    private static final Deque<SoftReference<ByteBuffer>> FREE = new ArrayDeque<>();

    private LargeBuffers() {}

    /** Returns a heap buffer of at least the given capacity. */
    static ByteBuffer take(int capacity) {
        SoftReference<ByteBuffer> kept;
        synchronized (FREE) {
            kept = FREE.pollFirst();
        }
        ByteBuffer buffer = kept == null ? null : kept.get();
        return buffer != null && buffer.capacity() >= capacity ? buffer : ByteBuffer.allocate(capacity);
    }

    /** Takes back a buffer, which the caller must not touch again. */
    static void give(ByteBuffer buffer) {
        synchronized (FREE) {
            if (FREE.size() < KEPT) {
                FREE.addFirst(new SoftReference<>(buffer));
            }
        }
    }
}
