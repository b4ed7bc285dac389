package org.jadios.bp.bp5.record;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.jadios.storage.ByteBuilder;

/**
 * Writes what every FFS record in {@code md.0} has in common: its header, its pointers and its padding.
 *
 * <pre>
 * the {@link FormatId}, u64 length of the body, u32 0, then the body: an instance of the format's top structure, and
 * a heap. A pointer is an offset from the start of the body, or 0 for none. Zeros pad the record to a multiple of 8.
 * </pre>
 *
 * A format without pointers has no length: its body follows the ID and four zeros.
 */
public final class FfsRecordFrame {
    /** Where the body begins. */
    public static final int BODY = 24;

    /** Where the body of a record without pointers begins. */
    public static final int FLAT_BODY = 16;

    private FfsRecordFrame() {}

    /** Starts a record in an empty builder, with a zeroed instance of the given size. */
    public static void begin(ByteBuilder out, FormatId id, int instanceSize) {
        id.appendTo(out).zeros(BODY - FormatId.SIZE + (long) instanceSize);
    }

    /**
     * Pads the record to a multiple of 8, sets the pointer at an offset of the body to what is appended next, and
     * returns the builder.
     */
    public static ByteBuilder point(ByteBuilder out, int pointer) {
        out.setLong(BODY + pointer, out.pad(8).size() - BODY);
        return out;
    }

    /** Completes a record. */
    public static void end(ByteBuilder out) {
        out.setLong(FormatId.SIZE, out.size() - BODY);
        out.pad(8);
    }

    /** Sets the header of a record in a little-endian buffer, given the record's length without its padding. */
    static void setHeader(ByteBuffer record, FormatId id, int length) {
        record.putInt(0, Integer.reverseBytes(id.head())).putLong(Integer.BYTES, Long.reverseBytes(id.hash()));
        record.putLong(FormatId.SIZE, length - BODY);
    }

    /** Appends text and a zero, and returns where it begins. */
    static int putString(ByteBuilder out, String text) {
        int at = out.size();
        out.put(text.getBytes(StandardCharsets.UTF_8)).putByte(0);
        return at;
    }
}
