package org.jadios.codec.zfp;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jadios.codec.Payload;
import org.jadios.storage.MemoryBudget;

/**
 * A part of a zfp stream in memory, read in the order of {@link BitOutput}. Zeros follow it, so that a decoder needs to
 * check for the end only once for each zfp block.
 */
final class BitInput {
    private static final int PADDING_WORDS = ZfpMode.ALL_BITS / Long.SIZE + 4;
    private static final int MOST_BYTES = 1 << 27;

    private final Payload stream;
    private final long origin;
    private final long[] words;
    private final int limit;
    private int position;

    /** Fetches the bits of a stream from one position up to another, or up to its end if that comes first. */
    BitInput(Payload stream, long from, long to) {
        this.stream = stream;
        long first = from / Byte.SIZE;
        long length = Math.min(Math.min(stream.size(), (to + 7) / Byte.SIZE) - first, MOST_BYTES);
        Payload part = stream.slice(first, length);
        int wholeWords = ((int) length + 7) / Long.BYTES;
        ByteBuffer bytes =
                ByteBuffer.wrap(MemoryBudget.newBytes((long) wholeWords * Long.BYTES, "A part of a zfp stream"));
        part.read(0, bytes.limit((int) length));
        words = new long[wholeWords + PADDING_WORDS];
        bytes.clear().order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().get(words, 0, wholeWords);
        origin = first * Byte.SIZE;
        position = (int) (from - origin);
        limit = (int) length * Byte.SIZE;
    }

    /** Returns the position among the bits that were fetched. */
    int position() {
        return position;
    }

    void moveTo(int bit) {
        position = bit;
    }

    long positionInStream() {
        return origin + position;
    }

    void moveInStream(long bit) {
        position = (int) (bit - origin);
    }

    /** Returns the 64 bits from a position on. */
    long peek(int at) {
        int word = at >>> 6;
        return words[word] >>> at | words[word + 1] << 1 << ~at;
    }

    /** Returns the number of zeros from a position on, or any number from {@code most} up if there are that many. */
    int zerosAt(int at, int most) {
        int zeros = 0;
        while (zeros < most && peek(at + zeros) == 0) {
            zeros += Long.SIZE;
        }
        return zeros < most ? zeros + Long.numberOfTrailingZeros(peek(at + zeros)) : zeros;
    }

    /** Reads at most 31 bits. */
    int read(int count) {
        int value = (int) peek(position) & ~(-1 << count);
        position += count;
        return value;
    }

    /** Moves to the end of a zfp block, or fails if the stream ends before it. */
    void endZfpBlock(long end) {
        if (end > limit) {
            throw stream.damaged("it ends before its last zfp block");
        }
        position = (int) end;
    }
}
