package org.jadios.storage;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Random access to the bytes of one chunk of an array, which come back decompressed and verified. Thread-safe. */
public interface StoredBytes {
    /** Fills the buffer's remaining bytes from the given offset, and advances its position. Any range is valid. */
    void read(long offset, ByteBuffer into);

    /**
     * Returns the size of the parts that are verified or decoded as a whole. The planner asks for whole parts where they
     * are at most 8 MiB, and for each one once per get.
     */
    default int readAlignment() {
        return 1;
    }

    /** Like {@link InputFile#stream}. */
    default boolean stream(long offset, int length, RangeConsumer consumer) {
        return false;
    }

    /** Returns the byte order of the elements. */
    default ByteOrder order() {
        return ByteOrder.LITTLE_ENDIAN;
    }

    /** Returns about how many bytes of heap this object comes to hold when it is read. */
    default long weight() {
        return 0;
    }

    /** Returns these bytes in a form that keeps nothing of what a read decodes, or else this very object. */
    default StoredBytes forOneRead() {
        return this;
    }
}
