package org.jadios.bp.bp5.record;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import org.jadios.DamagedException;

/**
 * A range of BP5 metadata in memory. Every access checks its offset and length, and reports damage with the file and
 * offset.
 *
 * @param buffer the bytes from index 0 to its limit, in their byte order
 * @param source the name of the file or stream that they come from, for messages
 * @param origin their offset there
 */
public record MetadataBytes(ByteBuffer buffer, String source, long origin) {
    /** The most bytes that one such range can have. */
    public static final int LIMIT = Integer.MAX_VALUE - 64;

    /** Returns the number of bytes. */
    public int size() {
        return buffer.limit();
    }

    /** Returns the failure for something that is wrong at an offset. */
    public DamagedException damaged(long at, String what) {
        return new DamagedException("%s, offset %s: %s".formatted(source, origin + at, what));
    }

    /** Checks that {@code count} items of {@code size} bytes fit at an offset, and returns the offset as an int. */
    public int check(long at, long count, int size) {
        if (at < 0 || at > size() || count < 0 || count > (size() - at) / size) {
            throw damaged(
                    0,
                    "%s items of %s bytes at %s do not fit into the %s bytes that begin here"
                            .formatted(Long.toUnsignedString(count), size, Long.toUnsignedString(at), size()));
        }
        return (int) at;
    }

    /** Returns a part, in the given byte order. */
    public MetadataBytes slice(long at, long length, ByteOrder order) {
        return new MetadataBytes(
                buffer.slice(check(at, length, 1), (int) length).order(order), source, origin + at);
    }

    /** Returns an unsigned integer of 1, 2, 4 or 8 bytes. */
    public long unsigned(long at, int size) {
        return switch (size) {
            case 8 -> buffer.getLong(check(at, 1, 8));
            case 4 -> Integer.toUnsignedLong(buffer.getInt(check(at, 1, 4)));
            case 2 -> Short.toUnsignedLong(buffer.getShort(check(at, 1, 2)));
            case 1 -> Byte.toUnsignedLong(buffer.get(check(at, 1, 1)));
            default -> throw damaged(at, "an integer cannot have " + size + " bytes");
        };
    }

    /** Returns a copy of some bytes. */
    public byte[] copy(long at, long length) {
        int from = check(at, length, 1);
        byte[] copy = new byte[(int) length];
        buffer.get(from, copy);
        return copy;
    }

    /** Returns the bytes before the next zero. */
    public byte[] terminated(long at) {
        int end = check(at, 0, 1);
        if (buffer.hasArray()) {
            // A first open reads all names in the interpreter, where the buffer's methods are slow.
            byte[] array = buffer.array();
            int offset = buffer.arrayOffset();
            for (int size = size(); end < size && array[offset + end] != 0; ) {
                end++;
            }
        }
        while (end < size() && buffer.get(end) != 0) {
            end++;
        }
        if (end == size()) {
            throw damaged(at, "a string has no end");
        }
        return copy(at, end - at);
    }

    /** Returns the text before the next zero. */
    public String string(long at) {
        return new String(terminated(at), StandardCharsets.UTF_8);
    }
}
