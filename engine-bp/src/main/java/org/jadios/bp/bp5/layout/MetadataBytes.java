package org.jadios.bp.bp5.layout;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import org.jadios.DamagedException;
import org.jadios.UnsupportedException;
import org.jadios.storage.FilePool;
import org.jadios.storage.StoragePath;

/**
 * Stored metadata, read with every offset and length checked.
 *
 * @param buffer the bytes from index 0 to its limit, in their byte order
 * @param origin where they begin in the file
 */
public record MetadataBytes(ByteBuffer buffer, StoragePath file, long origin) {
    /** The most that is read as one piece of metadata. */
    public static final int LIMIT = Integer.MAX_VALUE - 64;

    private static final int UNQUESTIONED = 1 << 16;

    /** Reads a range of a file, after checking that the file has it. */
    public static MetadataBytes read(FilePool files, StoragePath file, long position, long length, ByteOrder order) {
        if (length < 0 || (length > UNQUESTIONED && length > files.size(file))) {
            throw new DamagedException("%s has %s bytes, but %s are needed at offset %s"
                    .formatted(file, files.size(file), Long.toUnsignedString(length), position));
        }
        if (length > LIMIT) {
            throw new UnsupportedException(
                    "the metadata at offset %s of %s passes the limit of 2 GiB".formatted(position, file));
        }
        ByteBuffer buffer = ByteBuffer.allocate((int) length).order(order);
        files.read(file, position, buffer);
        return new MetadataBytes(buffer.flip(), file, position);
    }

    /** Returns the number of bytes. */
    public int size() {
        return buffer.limit();
    }

    /** Returns the failure for something that is wrong at an offset. */
    public DamagedException damaged(long at, String what) {
        return new DamagedException("%s, offset %s: %s".formatted(file, origin + at, what));
    }

    /** Returns the offset as an index, if that many items of that size follow it. */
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
                buffer.slice(check(at, length, 1), (int) length).order(order), file, origin + at);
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
