package org.jadios.codec.blosc;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import org.jadios.codec.Payload;
import org.jadios.storage.MemoryBudget;
import org.jspecify.annotations.Nullable;

/**
 * The index of Blosc chunks that jadios appends to a large block, so that a reader can go straight to any chunk and
 * need not step from header to header.
 *
 * <p>The index ends the payload. It counts as part of the last chunk, in which no sub-block refers to it, so Blosc never
 * looks at it. It is the u32 stored size of each chunk, the last one's with the index, and then the eight characters
 * {@code jadiosC1}. All chunks but the last have as many plain bytes as the first.
 */
final class BloscChunkIndex {
    private static final int LEAST_CHUNKS = 4;
    private static final byte[] MARK = "jadiosC1".getBytes(StandardCharsets.US_ASCII);

    private BloscChunkIndex() {}

    /** Returns the size of the index for a number of chunks, or 0 if they are too few to need one. */
    static int size(int chunks) {
        return chunks < LEAST_CHUNKS ? 0 : Math.addExact(Math.multiplyExact(4, chunks), MARK.length);
    }

    static ByteBuffer encode(int[] storedSizes) {
        ByteBuffer index = ByteBuffer.allocate(size(storedSizes.length)).order(ByteOrder.LITTLE_ENDIAN);
        index.asIntBuffer().put(storedSizes);
        return index.put(4 * storedSizes.length, MARK);
    }

    /** Returns the offset of each chunk and then the end of the last, or null if the chunks have no index. */
    static long @Nullable [] read(Payload chunks, int count) {
        if (count < LEAST_CHUNKS || count > Math.min(chunks.size() / BloscChunkHeader.SHORT, Integer.MAX_VALUE / 8)) {
            return null;
        }
        ByteBuffer index = chunks.fetch(chunks.size() - size(count), size(count));
        if (!index.slice(4 * count, MARK.length).equals(ByteBuffer.wrap(MARK))) {
            return null;
        }
        MemoryBudget.ONE_ALLOCATION.admit(32L * count, "The index of a blosc block");
        long[] starts = new long[count + 1];
        for (int i = 0; i < count; i++) {
            starts[i + 1] = starts[i] + Integer.toUnsignedLong(index.getInt());
        }
        if (starts[count] != chunks.size()) {
            throw chunks.damaged("its index of chunks does not add up");
        }
        return starts;
    }
}
