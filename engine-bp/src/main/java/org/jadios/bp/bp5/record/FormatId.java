package org.jadios.bp.bp5.record;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jadios.core.kernel.ElementArray;
import org.jadios.storage.ByteBuilder;
import org.jspecify.annotations.Nullable;

/**
 * The 12 bytes by which a record names its {@link FfsFormat}: the byte 2, a quarter of the description's length in
 * three bytes, and the two words of Bob Jenkins' lookup3 hash of the description, all big-endian.
 */
public record FormatId(int head, long hash) {
    /** The number of bytes. */
    public static final int SIZE = 12;

    private static final int LENGTH_BITS = 0xffffff;
    private static final int[] MIX_ROTATIONS = {4, 6, 8, 16, 19, 4};
    private static final int[] FINAL_ROTATIONS = {14, 11, 25, 16, 4, 14, 24};

    /** Reads an ID at an index of a buffer of either byte order. */
    public static FormatId read(ByteBuffer bytes, int at) {
        int head = bytes.getInt(at);
        long hash = bytes.getLong(at + 4);
        return bytes.order().equals(ByteOrder.BIG_ENDIAN)
                ? new FormatId(head, hash)
                : new FormatId(Integer.reverseBytes(head), Long.reverseBytes(hash));
    }

    /** Returns the ID of a description. */
    public static FormatId of(byte[] description) {
        int[] words = new int[(description.length + 11) / 12 * 3];
        ElementArray.littleEndian(Arrays.copyOf(description, words.length * 4))
                .asIntBuffer()
                .get(words);
        int[] state = new int[3];
        Arrays.fill(state, 0xDEADBEEF + description.length);
        for (int at = 0; at < words.length; at += 3) {
            state[0] += words[at];
            state[1] += words[at + 1];
            state[2] += words[at + 2];
            if (at + 3 < words.length) {
                mix(state);
            }
        }
        for (int i = 0; i < FINAL_ROTATIONS.length; i++) {
            int y = state[(i + 1) % 3];
            state[(i + 2) % 3] = (state[(i + 2) % 3] ^ y) - Integer.rotateLeft(y, FINAL_ROTATIONS[i]);
        }
        return new FormatId(
                2 << 24 | (description.length / 4 & LENGTH_BITS),
                (long) state[2] << 32 | Integer.toUnsignedLong(state[1]));
    }

    /** Six rounds, each of which changes two words and then turns the three by one place. */
    private static void mix(int[] state) {
        int x = state[0];
        int y = state[1];
        int z = state[2];
        for (int rotation : MIX_ROTATIONS) {
            int mixed = (x - z) ^ (z << rotation | z >>> -rotation);
            x = y;
            y = z + x;
            z = mixed;
        }
        state[0] = x;
        state[1] = y;
        state[2] = z;
    }

    /** Returns the length of the description. */
    public int length() {
        return (head & LENGTH_BITS) * 4;
    }

    /** Appends the stored form. */
    public ByteBuilder appendTo(ByteBuilder out) {
        return out.putInt(Integer.reverseBytes(head)).putLong(Long.reverseBytes(hash));
    }

    // The generated equals and hashCode of a record class are linked at first use, which would slow the first open.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FormatId id && head == id.head && hash == id.hash;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(hash);
    }

    @Override
    public String toString() {
        return "%08x%016x".formatted(head, hash);
    }
}
