package org.jadios.bp.bp5.record;

import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.jadios.storage.ByteBuilder;
import org.jspecify.annotations.Nullable;

/**
 * One structure of an {@link FfsFormat}, like a C struct: the names, types, sizes and offsets of its fields. It is
 * stored as follows, where offsets count from its first byte and BE is big-endian.
 *
 * <pre>
 * offset  size  field
 *      0     2  length, low half, BE         16     1  pointer size
 *      2     1  2                            17     1  28
 *      3     1  1 if big-endian              18     2  2 for IEEE little-endian floats
 *      4     4  offset of the name           20     2  offset of the options, low half
 *      8     4  number of fields             23     1  alignment
 *     12     4  size of an instance          24     2  length, high half, BE
 *                                            26     2  offset of the options, high half
 *     28        for each field: u32 offset of its name, u32 offset of its type, i32 size, i32 offset in an instance
 *               the strings, zeros up to a multiple of 4, and 12 zeros for no options
 * </pre>
 */
public record FfsStruct(String name, int size, int alignment, List<Field> fields) {
    static final int ORDER = 3;
    static final int POINTER_SIZE = 16;
    private static final int HEADER = 28;
    private static final int OPTIONS = 12;

    /**
     * One member of a structure.
     *
     * @param type a base such as {@code integer} or a structure's name. A dimension such as {@code [Dims]} names another
     *     field and makes this one a pointer.
     * @param size that of one element
     */
    public record Field(String name, String type, int size, int offset) {
        /** Returns the type without its dimensions. */
        public String base() {
            int bracket = type.indexOf('[');
            return bracket < 0 ? type : type.substring(0, bracket);
        }
    }

    /** Returns the field of a name, or null. */
    public @Nullable Field find(String wanted) {
        for (Field field : fields) {
            if (field.name.equals(wanted)) {
                return field;
            }
        }
        return null;
    }

    /** Returns the length of the stored structure that begins at an offset. */
    static long lengthAt(MetadataBytes description, long at) {
        MetadataBytes header = description.slice(at, HEADER, ByteOrder.BIG_ENDIAN);
        return header.unsigned(24, 2) << 16 | header.unsigned(0, 2);
    }

    static FfsStruct decode(MetadataBytes stored) {
        long count = stored.unsigned(8, 4);
        stored.check(HEADER, count, 16);
        List<Field> fields = new ArrayList<>();
        long text = 0;
        for (int at = HEADER; fields.size() < count; at += 16) {
            Field field = new Field(
                    stored.string(stored.unsigned(at, 4)),
                    stored.string(stored.unsigned(at + 4, 4)),
                    stored.buffer().getInt(at + 8),
                    stored.buffer().getInt(at + 12));
            text += field.name.length() + field.type.length();
            if (field.size < 1 || field.offset < 0 || text > stored.size()) {
                throw stored.damaged(at, "the description of field " + fields.size() + " is impossible");
            }
            fields.add(field);
        }
        return new FfsStruct(
                stored.string(stored.unsigned(4, 4)),
                (int) stored.unsigned(12, 4),
                (int) stored.unsigned(23, 1),
                fields);
    }

    /** Appends the little-endian form, with 8-byte pointers. */
    void appendTo(ByteBuilder out) {
        int textStart = HEADER + 16 * fields.size();
        ByteBuilder text = new ByteBuilder();
        ByteBuilder table = new ByteBuilder();
        FfsRecordFrame.putString(text, name);
        for (Field field : fields) {
            table.putInt(textStart + FfsRecordFrame.putString(text, field.name));
            table.putInt(textStart + FfsRecordFrame.putString(text, field.type));
            table.putInt(field.size).putInt(field.offset);
        }
        int options = textStart + text.pad(4).size();
        int length = options + OPTIONS;
        out.putShort(Short.reverseBytes((short) length)).putByte(2).putByte(0);
        out.putInt(textStart).putInt(fields.size()).putInt(size);
        out.putByte(8).putByte(HEADER).putShort(2).putShort(options).putByte(0).putByte(alignment);
        out.putShort(Short.reverseBytes((short) (length >>> 16))).putShort(options >>> 16);
        out.put(table.view()).put(text.view()).zeros(OPTIONS);
    }
}
