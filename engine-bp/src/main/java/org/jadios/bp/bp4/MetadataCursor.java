package org.jadios.bp.bp4;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import org.jadios.DamagedException;
import org.jadios.storage.FilePool;
import org.jadios.storage.MemoryBudget;
import org.jadios.storage.StoragePath;

/**
 * Reads numbers and strings in sequence from BP4 or BP3 metadata that is held in memory. Reading past its end is
 * reported as damage, with the file and offset.
 */
final class MetadataCursor {
    private final StoragePath file;
    private final long base;
    private final ByteBuffer bytes;
    private final int end;
    private int at;

    private MetadataCursor(StoragePath file, long base, ByteBuffer bytes, int at, int end) {
        this.file = file;
        this.base = base;
        this.bytes = bytes;
        this.at = at;
        this.end = end;
    }

    /** Reads a file from {@code start} up to {@code end}. */
    static MetadataCursor read(FilePool files, StoragePath file, long start, long end, ByteOrder order) {
        long size = files.size(file);
        if (start < 0 || end < start || end > size) {
            throw new DamagedException("%s has %s bytes, but metadata is said to lie from offset %s to %s"
                    .formatted(file, size, Long.toUnsignedString(start), Long.toUnsignedString(end)));
        }
        ByteBuffer bytes =
                ByteBuffer.wrap(MemoryBudget.newBytes(end - start, "The metadata at offset " + start + " of " + file));
        files.read(file, start, bytes);
        return new MetadataCursor(file, start, bytes.clear().order(order), 0, bytes.capacity());
    }

    /** Returns a second cursor over the remaining bytes. */
    MetadataCursor copy() {
        return new MetadataCursor(file, base, bytes, at, end);
    }

    /** Returns a cursor over the next bytes, and moves this one past them. */
    MetadataCursor take(long length) {
        int start = skip(length);
        return new MetadataCursor(file, base, bytes, start, at);
    }

    /** Returns a view of the next bytes in the file's byte order, and moves past them. */
    ByteBuffer view(long length) {
        return bytes.slice(skip(length), (int) length).order(bytes.order());
    }

    /** Moves past the next bytes, and returns the index in the buffer at which they begin. */
    int skip(long length) {
        if (length < 0 || length > remaining()) {
            throw damaged(Long.toUnsignedString(length) + " bytes are needed where " + remaining() + " are left");
        }
        at += (int) length;
        return at - (int) length;
    }

    int remaining() {
        return end - at;
    }

    int u8() {
        return bytes.get(skip(1)) & 0xff;
    }

    int u16() {
        return bytes.getChar(skip(2));
    }

    long u32() {
        return Integer.toUnsignedLong(bytes.getInt(skip(4)));
    }

    long u64() {
        return bytes.getLong(skip(8));
    }

    /** Reads a u16 length and that much text. */
    String string() {
        return text(u16());
    }

    String text(int length) {
        return new String(bytes.array(), bytes.arrayOffset() + skip(length), length, StandardCharsets.UTF_8);
    }

    DamagedException damaged(String fault) {
        return new DamagedException(file + " is damaged at offset " + (base + at) + ": " + fault);
    }
}
