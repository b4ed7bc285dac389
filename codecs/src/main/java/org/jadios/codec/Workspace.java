package org.jadios.codec;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jadios.storage.MemoryBudget;

/**
 * The buffers and codec contexts that one task works with. The process keeps a few, so that coding a sub-block
 * allocates nothing; the native memory of any other is freed when it is closed.
 */
final class Workspace implements AutoCloseable {
    private static final int KEPT =
            (int) Math.min(Runtime.getRuntime().availableProcessors() + 4L, MemoryBudget.CODEC_BUFFERS.bytes() >> 20);
    private static final int KEPT_BYTES = 3 << 19;
    private static final Deque<Workspace> FREE = new ArrayDeque<>();

    final StreamCodec codec = new StreamCodec();
    final Room plain = new Room();
    final Room filtered = new Room();
    final Room spare = new Room();
    final Room stored = new Room();

    private Workspace() {}

    /** A heap buffer that grows on demand. */
    static final class Room {
        private static final ByteBuffer NONE = ByteBuffer.allocate(0);

        private ByteBuffer buffer = NONE;

        /** Returns an empty little-endian buffer with the given limit, whose content is undefined. */
        ByteBuffer buffer(int size) {
            if (buffer.capacity() < size) {
                buffer = NONE;
                buffer = ByteBuffer.wrap(MemoryBudget.newBytes(size, "A sub-block of a blosc block"));
            }
            return buffer.clear().limit(size).order(ByteOrder.LITTLE_ENDIAN);
        }

        /** Returns an array of at least the given size. */
        byte[] array(int size) {
            return buffer(size).array();
        }

        private void trim() {
            if (buffer.capacity() > KEPT_BYTES) {
                buffer = NONE;
            }
        }
    }

    /** Returns the most recently used workspace that is free, or a new one. */
    static Workspace take() {
        synchronized (FREE) {
            return FREE.isEmpty() ? new Workspace() : FREE.removeFirst();
        }
    }

    @Override
    public void close() {
        plain.trim();
        filtered.trim();
        spare.trim();
        stored.trim();
        synchronized (FREE) {
            if (FREE.size() < KEPT) {
                FREE.addFirst(this);
                return;
            }
        }
        codec.close();
    }
}
