package org.jadios.storage;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Deque;

/** A pool of direct buffers of one fixed size, shared by the whole process, so that moving data allocates nothing. */
public final class BufferPool {
    /** The bytes moved at a time: few enough to stay in a core's cache from the copy to the system call. */
    public static final int PIECE = 512 * 1024;

    /** Room beyond a piece, for the headers and checksums that travel with it. */
    public static final int SPARE = 8 * 1024;

    private static final int KEPT = 64;
    private static final int PAGE = 4096;
    private static final Deque<ByteBuffer> FREE = new ArrayDeque<>();

    private BufferPool() {}

    /** Returns an empty little-endian buffer of {@code PIECE + SPARE} bytes, the most recently used if there is one. */
    public static ByteBuffer take() {
        ByteBuffer buffer;
        synchronized (FREE) {
            buffer = FREE.pollFirst();
        }
        if (buffer == null) {
            buffer = ByteBuffer.allocateDirect(PIECE + SPARE + PAGE).alignedSlice(PAGE);
        }
        return buffer.clear().limit(PIECE + SPARE).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Takes back a buffer from {@link #take}, which the caller must not touch again. */
    public static void give(ByteBuffer buffer) {
        synchronized (FREE) {
            if (FREE.size() < KEPT) {
                FREE.addFirst(buffer);
            }
        }
    }
}
