package org.jadios.codec.zfp;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growing series of bits in zfp's order: the least significant bit of each byte and of each number comes first. */
final class BitOutput {
    /** The bits of the last word after the position are zero, and later words are undefined. */
    private long[] words = new long[16];

    private int position;

    int position() {
        return position;
    }

    /** Makes room for this many more bits, which the methods that write rely on. */
    void reserve(int bits) {
        int needed = ((position + bits) >>> 6) + 2;
        if (words.length < needed) {
            words = Arrays.copyOf(words, Math.max(needed, 2 * words.length));
        }
    }

    /** Appends from 0 to 64 bits. The value has no others set. */
    void write(long value, int count) {
        int word = position >>> 6;
        words[word] |= value << position;
        words[word + 1] = value >>> 1 >>> ~position;
        position += count;
    }

    void writeZeros(int count) {
        for (int left = count; left > 0; left -= Long.SIZE) {
            write(0, Math.min(left, Long.SIZE));
        }
    }

    /** Appends the bits of a little-endian buffer that {@link #copyTo} filled. */
    void append(ByteBuffer bits, int count) {
        reserve(count);
        for (int left = count; left > 0; left -= Long.SIZE) {
            write(bits.getLong(), Math.min(left, Long.SIZE));
        }
    }

    /** Drops the bits from a position on. */
    void truncate(int end) {
        position = end;
        words[end >>> 6] &= ~(-1L << end);
    }

    /** Returns the number of bytes when the bits are padded to whole words. */
    int paddedSize() {
        return ((position + 63) >>> 6) * Long.BYTES;
    }

    /** Fills a buffer of whole words with the first ones, and returns it with its position unchanged. */
    ByteBuffer copyTo(ByteBuffer into) {
        into.order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().put(words, 0, into.remaining() / Long.BYTES);
        return into;
    }

    /** Forgets the words that are full. */
    void dropWholeWords() {
        words[0] = words[position >>> 6];
        position &= 63;
    }
}
