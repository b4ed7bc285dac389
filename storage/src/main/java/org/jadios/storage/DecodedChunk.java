package org.jadios.storage;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.Supplier;
import org.jadios.UnsupportedException;
import org.jspecify.annotations.Nullable;

/** A chunk that can only be decoded as a whole. The first read decodes it, and later reads copy from the result. */
public final class DecodedChunk implements StoredBytes {
    private final long size;
    private final int readAlignment;
    private final ByteOrder order;
    private final Supplier<StoredBytes> decoder;
    private final boolean keeps;
    private @Nullable StoredBytes decoded;

    private DecodedChunk(long size, int readAlignment, ByteOrder order, Supplier<StoredBytes> decoder, boolean keeps) {
        this.keeps = keeps;
        this.size = size;
        this.readAlignment = readAlignment;
        this.order = order;
        this.decoder = decoder;
    }

    /** Returns a chunk of any size, whose decoder takes care of the memory that it needs. */
    public static DecodedChunk of(long size, ByteOrder order, Supplier<StoredBytes> decoder) {
        return new DecodedChunk(size, 1, order, decoder, true);
    }

    /** Returns a chunk that is decoded into one array, and that a get should ask for in one read. */
    public static DecodedChunk ofArray(long size, ByteOrder order, Supplier<byte[]> decoder) {
        return new DecodedChunk(
                size,
                checkedSize(size),
                order,
                () -> {
                    byte[] bytes = decoder.get();
                    return (offset, into) -> into.put(bytes, (int) offset, into.remaining());
                },
                true);
    }

    /** Returns a size as an array's length, unless the heap could not hold it beside its stored and half-decoded forms. */
    public static int checkedSize(long bytes) {
        long limit = Math.min(Integer.MAX_VALUE - 64, MemoryBudget.ONE_ALLOCATION.bytes());
        if (bytes < 0 || bytes > limit) {
            throw new UnsupportedException(
                    "%s bytes would have to be decoded at once, and the limit is %s, an eighth of the heap"
                            .formatted(bytes, limit));
        }
        return (int) bytes;
    }

    @Override
    public void read(long offset, ByteBuffer into) {
        (keeps ? decoded() : decoder.get()).read(offset, into);
    }

    @Override
    public StoredBytes forOneRead() {
        // A larger chunk may be asked for in several reads.
        boolean inOneRead = readAlignment == size && size <= BufferPool.PIECE;
        return inOneRead ? new DecodedChunk(size, readAlignment, order, decoder, false) : this;
    }

    private synchronized StoredBytes decoded() {
        if (decoded == null) {
            decoded = decoder.get();
        }
        return decoded;
    }

    @Override
    public int readAlignment() {
        return readAlignment;
    }

    @Override
    public ByteOrder order() {
        return order;
    }

    @Override
    public long weight() {
        return keeps ? size : 0;
    }
}
