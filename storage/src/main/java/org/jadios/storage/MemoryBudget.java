package org.jadios.storage;

import java.util.function.Supplier;
import org.jadios.UnsupportedException;

/**
 * The library's one memory budget: how much of the JVM's heap each of its uses may take. Every buffer, cache or limit that
 * grows with the heap is sized from here. The first six shares are held for a long time and add up to less than half.
 */
public enum MemoryBudget {
    /** The bytes that a writer's ranks on one node hold until their place in the file is known. */
    STAGING(4),
    /** The decoded chunks that one get works on at a time. */
    READS_IN_FLIGHT(16),
    /** The chunks that one reader keeps for later gets. */
    CHUNK_CACHE(16),
    /** The buffers of the threads that compress and decompress. */
    CODEC_BUFFERS(16),
    /** The decoded metadata that all readers keep for later calls. */
    METADATA_CACHE(20),

    /** The pages of remote files that all readers keep for later reads. */
    REMOTE_PAGES(64),
    /** One array whose length a file states. Several can be in use at a time. */
    ONE_ALLOCATION(8),
    /** One block of a codec that can only decode it whole. */
    WHOLE_BLOCK(2);

    private static final long HEAP = Runtime.getRuntime().maxMemory();
    private static final int LARGEST_ARRAY = Integer.MAX_VALUE - 16;

    private final int divisor;

    MemoryBudget(int divisor) {
        this.divisor = divisor;
    }

    /** Returns the size of this share. */
    public long bytes() {
        return HEAP / divisor;
    }

    /** Fails if the thing that is described, such as {@code "A chunk"}, needs more than this share. */
    public void admit(long size, String what) {
        if (size > bytes()) {
            throw new UnsupportedException(
                    "%s needs %s bytes of memory, and may take 1/%s of the heap, which is %s: raise -Xmx"
                            .formatted(what, size, divisor, bytes()));
        }
    }

    /** Runs an allocation of the given size, unless that is more than this share or is not free. */
    public <T> T allocate(long size, String what, Supplier<T> allocation) {
        admit(size, what);
        try {
            return allocation.get();
        } catch (OutOfMemoryError e) {
            throw notFree(size, what, e);
        }
    }

    /** Returns a new array of a length that a file states, or refuses it. */
    public static byte[] newBytes(long size, String what) {
        if (size < 0 || size > LARGEST_ARRAY) {
            throw new UnsupportedException(
                    what + " has " + Long.toUnsignedString(size) + " bytes, which is past the limit of 2 GiB");
        }
        ONE_ALLOCATION.admit(size, what);
        try {
            return new byte[(int) size];
        } catch (OutOfMemoryError e) {
            throw notFree(size, what, e);
        }
    }

    private static UnsupportedException notFree(long size, String what, OutOfMemoryError cause) {
        return new UnsupportedException(
                what + " needs " + size + " bytes of memory, which are not free: raise -Xmx", cause);
    }
}
