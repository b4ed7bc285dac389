package org.jadios.codec;

import java.util.function.Supplier;
import org.jadios.UnsupportedException;

/** Allocates what a stored length asks for, or refuses it. */
public final class Heap {
    private static final int LARGEST_ARRAY = Integer.MAX_VALUE - 16;
    private static final int SHARE = 8;

    private Heap() {}

    /** Returns a new array, which may take an eighth of the heap, since several are in use at a time. */
    public static byte[] bytes(long size, String what) {
        if (size < 0 || size > LARGEST_ARRAY) {
            throw new UnsupportedException(
                    what + " has " + Long.toUnsignedString(size) + " bytes, which is past the limit of 2 GiB");
        }
        return allocate(size, SHARE, what, () -> new byte[(int) size]);
    }

    /** Fails if objects of the given bytes would take more than an array may. */
    public static void admit(long size, String what) {
        admit(size, SHARE, what);
    }

    private static void admit(long size, int share, String what) {
        long limit = Runtime.getRuntime().maxMemory() / share;
        if (size > limit) {
            throw new UnsupportedException(
                    "%s needs %s bytes of memory, and may take 1/%s of the heap, which is %s: raise -Xmx"
                            .formatted(what, size, share, limit));
        }
    }

    /** Runs an allocation of the given bytes, unless they are more than one in {@code share} of the heap, or not free. */
    static <T> T allocate(long size, int share, String what, Supplier<T> allocation) {
        admit(size, share, what);
        try {
            return allocation.get();
        } catch (OutOfMemoryError e) {
            throw new UnsupportedException(
                    what + " needs " + size + " bytes of memory, which are not free: raise -Xmx", e);
        }
    }
}
