package org.jadios.hdf5.read;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.Supplier;
import org.jadios.UnsupportedException;
import org.jadios.storage.MemoryBudget;
import org.jadios.storage.StoredBytes;
import org.jspecify.annotations.Nullable;

/** A tile that is decoded as a whole when it is first read, and then kept. */
final class DecodedBytes implements StoredBytes {
    private final int size;
    private final ByteOrder order;
    private final Supplier<byte[]> decoder;
    private byte @Nullable [] bytes;

    DecodedBytes(long size, ByteOrder order, Supplier<byte[]> decoder) {
        this.size = checkedSize(size);
        this.order = order;
        this.decoder = decoder;
    }

    /** Refuses what would not fit in the heap beside its stored and half-decoded forms. */
    static int checkedSize(long bytes) {
        long limit = Math.min(Integer.MAX_VALUE - 64, MemoryBudget.ONE_ALLOCATION.bytes());
        if (bytes < 0 || bytes > limit) {
            throw new UnsupportedException(
                    "%s bytes would have to be decoded at once, and the limit is %s, an eighth of the heap"
                            .formatted(bytes, limit));
        }
        return (int) bytes;
    }

    private synchronized byte[] bytes() {
        if (bytes == null) {
            bytes = decoder.get();
        }
        return bytes;
    }

    @Override
    public void read(long offset, ByteBuffer into) {
        into.put(bytes(), (int) offset, into.remaining());
    }

    @Override
    public int readAlignment() {
        return size;
    }

    @Override
    public ByteOrder order() {
        return order;
    }

    @Override
    public long weight() {
        return size;
    }
}
