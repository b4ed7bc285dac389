package org.jadios.codec.compressor;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jadios.UnsupportedException;
import org.jadios.storage.MemoryBudget;
import org.jadios.storage.Workers;
import org.jspecify.annotations.Nullable;

/**
 * The buffers and compressor state that one thread needs to compress or decompress. Workspaces come from a small pool,
 * so that working on a chunk allocates nothing. Take one, use it on one thread, and close it.
 */
public final class Workspace implements AutoCloseable {
    private static final int POOL_SIZE =
            (int) Math.min(Runtime.getRuntime().availableProcessors() + 4L, MemoryBudget.CODEC_BUFFERS.bytes() >> 20);
    private static final int LARGEST_POOLED_BUFFER = 3 << 19;
    private static final Deque<Workspace> POOL = new ArrayDeque<>();

    public final GrowingBuffer plain = new GrowingBuffer();
    public final GrowingBuffer filtered = new GrowingBuffer();
    public final GrowingBuffer spare = new GrowingBuffer();
    public final GrowingBuffer stored = new GrowingBuffer();

    private @Nullable Zlib zlib;
    private @Nullable Zstandard zstd;

    private Workspace() {}

    /** A heap buffer that grows on demand. */
    public static final class GrowingBuffer {
        private static final ByteBuffer NONE = ByteBuffer.allocate(0);

        private ByteBuffer buffer = NONE;

        /** Returns an empty little-endian buffer with the given limit, whose content is undefined. */
        public ByteBuffer buffer(int size) {
            if (buffer.capacity() < size) {
                buffer = NONE;
                buffer = ByteBuffer.wrap(MemoryBudget.newBytes(size, "A sub-block of a compressed chunk"));
            }
            return buffer.clear().limit(size).order(ByteOrder.LITTLE_ENDIAN);
        }

        /** Returns an array of at least the given size. */
        public byte[] array(int size) {
            return buffer(size).array();
        }

        private void trim() {
            if (buffer.capacity() > LARGEST_POOLED_BUFFER) {
                buffer = NONE;
            }
        }
    }

    /** Returns the given threads, or fewer if the memory budget lacks four megabytes of workspaces for each. */
    public static Workers limit(Workers workers) {
        int most = (int) Math.max(2, Math.min(64, MemoryBudget.CODEC_BUFFERS.bytes() >> 22));
        return workers.threads() > most ? Workers.of(most, 1) : workers;
    }

    /** Returns the room for a compressed stream, which is more than any compressor makes of incompressible bytes. */
    public static int bound(int length) {
        return length + length / 128 + 128;
    }

    /** Returns the most recently used workspace that is free, or a new one. */
    public static Workspace take() {
        synchronized (POOL) {
            return POOL.isEmpty() ? new Workspace() : POOL.removeFirst();
        }
    }

    /** Returns this workspace's zlib. */
    public Zlib zlib() {
        if (zlib == null) {
            zlib = new Zlib();
        }
        return zlib;
    }

    /** Returns this workspace's zstd. Its native library is loaded on the first call. */
    public Zstandard zstd() {
        if (zstd == null) {
            try {
                zstd = new Zstandard();
            } catch (LinkageError e) {
                throw new UnsupportedException(
                        "Cannot load zstd's native library, which is unpacked into java.io.tmpdir, or into the folder"
                                + " that -DZstdTempFolder names: " + e,
                        e);
            }
        }
        return zstd;
    }

    /** Returns the workspace to the pool, or frees its native memory if the pool is full. */
    @Override
    public void close() {
        plain.trim();
        filtered.trim();
        spare.trim();
        stored.trim();
        synchronized (POOL) {
            if (POOL.size() < POOL_SIZE) {
                POOL.addFirst(this);
                return;
            }
        }
        if (zlib != null) {
            zlib.close();
        }
        if (zstd != null) {
            zstd.close();
        }
    }
}
