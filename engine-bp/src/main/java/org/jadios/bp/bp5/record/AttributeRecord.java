package org.jadios.bp.bp5.record;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.jadios.Attribute;
import org.jadios.DataType;
import org.jadios.core.engine.Attributes;
import org.jadios.core.engine.Failures;
import org.jadios.core.kernel.ElementArray;
import org.jadios.storage.ByteBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Encodes and decodes the BP5 record that holds the attributes which a step defines or changes.
 *
 * <p>{@code GenericAttributes} points to a list of numeric and a list of string attributes. An item is a name, a length
 * and a pointer. The name's first byte is 48 plus the type's code, or 66 plus it for an array; the length counts bytes,
 * or strings. ADIOS2's older {@code Attributes} has a field {@code BPg_size_code_name} for a single value, and for an
 * array a count followed by a pointer {@code BPG_name}.
 */
public final class AttributeRecord {
    private static final int SINGLE = 48;
    private static final int ARRAY = 66;
    private static final int ITEM = 24;
    private static final String GENERIC = "GenericAttributes";

    private final FfsFormat format;
    private final MetadataBytes body;
    private final List<Attribute> attributes = new ArrayList<>();

    /** Built when the first attribute is written. */
    private static final class Written {
        static final FfsFormat.Entry FORMAT = FfsFormat.of(
                        new FfsStruct(
                                GENERIC,
                                32,
                                8,
                                List.of(
                                        new FfsStruct.Field("PrimAttrCount", "integer", 8, 0),
                                        new FfsStruct.Field("PrimAttrs", "PrimAttr[PrimAttrCount]", ITEM, 8),
                                        new FfsStruct.Field("StrAttrCount", "integer", 8, 16),
                                        new FfsStruct.Field("StrAttrs", "StrAttr[StrAttrCount]", ITEM, 24))),
                        List.of(
                                item("StrAttr", "ElementCount", "string", 8),
                                item("PrimAttr", "TotalElementSize", "char", 1)))
                .entry();

        private static FfsStruct item(String name, String length, String base, int size) {
            return new FfsStruct(
                    name,
                    ITEM,
                    8,
                    List.of(
                            new FfsStruct.Field("name", "string", 8, 0),
                            new FfsStruct.Field(length, "integer", 8, 8),
                            new FfsStruct.Field("Values", base + "[" + length + "]", size, 16)));
        }
    }

    private AttributeRecord(FfsFormat format, MetadataBytes body) {
        this.format = format;
        this.body = body;
    }

    /** Returns the format of what {@link #encode} gives. */
    public static FfsFormat.Entry format() {
        return Written.FORMAT;
    }

    /** Returns the record of some attributes. */
    public static ByteBuffer encode(List<Attribute> attributes) {
        ByteBuilder out = new ByteBuilder();
        FfsRecordFrame.begin(out, format().id(), 32);
        List<Attribute> numbers = new ArrayList<>();
        List<Attribute> strings = new ArrayList<>();
        for (Attribute attribute : attributes) {
            (attribute.type() == DataType.STRING ? strings : numbers).add(attribute);
        }
        putList(out, 0, numbers);
        putList(out, 16, strings);
        FfsRecordFrame.end(out);
        return out.view();
    }

    private static void putList(ByteBuilder out, int countField, List<Attribute> attributes) {
        int item = putArray(out, countField, attributes.size(), ITEM);
        for (Attribute attribute : attributes) {
            char tag = (char) ((attribute.isArray() ? ARRAY : SINGLE) + Bp5Types.code(attribute.type()));
            FfsRecordFrame.putString(FfsRecordFrame.point(out, item), tag + attribute.name());
            if (attribute.type() == DataType.STRING) {
                byte[][] strings = attribute.array(DataType.STRING_BYTES);
                int pointers = putArray(out, item + 8, strings.length, 8);
                for (int i = 0; i < strings.length; i++) {
                    FfsRecordFrame.point(out, pointers + 8 * i).put(strings[i]).putByte(0);
                }
            } else {
                byte[] bytes = ElementArray.encode(attribute.type(), attribute.array(attribute.type()));
                out.set(FfsRecordFrame.BODY + putArray(out, item + 8, bytes.length, 1), bytes);
            }
            item += ITEM;
        }
    }

    /** Sets a count and the pointer after it, and returns the offset in the body of that many zeroed items. */
    private static int putArray(ByteBuilder out, int countField, int count, int itemSize) {
        out.setLong(FfsRecordFrame.BODY + countField, count);
        return count == 0
                ? 0
                : FfsRecordFrame.point(out, countField + 8).zeros((long) count * itemSize) - FfsRecordFrame.BODY;
    }

    /** Returns the attributes of a whole record, in their order. */
    public static List<Attribute> decode(FfsFormat format, MetadataBytes record) {
        List<FfsStruct.Field> fields = format.top().fields();
        int start = FfsRecordFrame.FLAT_BODY;
        for (FfsStruct.Field field : fields) {
            start = field.type().equals("string") || field.type().endsWith("]") ? FfsRecordFrame.BODY : start;
        }
        AttributeRecord decoder =
                new AttributeRecord(format, record.slice(start, record.size() - start, format.order()));
        if (format.top().name().equals(GENERIC) && fields.size() == 4) {
            decoder.readList(fields.get(0), fields.get(1));
            decoder.readList(fields.get(2), fields.get(3));
        } else if (format.top().name().equals("Attributes")) {
            decoder.readFields(fields);
        } else {
            throw record.damaged(
                    0, "a record of attributes has the format '" + format.top().name() + "'");
        }
        return decoder.attributes;
    }

    private void readList(FfsStruct.Field countField, FfsStruct.Field list) {
        FfsStruct item = format.part(list.base());
        if (item == null || item.fields().size() != 3) {
            throw body.damaged(0, "the format of the attributes lacks '" + list.base() + "'");
        }
        long count = integer(0, countField);
        long at = body.check(pointer(list.offset()), count, list.size());
        for (long i = 0; i < count; i++, at += list.size()) {
            String tagged = body.string(pointer(at + item.fields().get(0).offset()));
            int tag = tagged.isEmpty() ? 0 : tagged.charAt(0);
            DataType<?, ?> type = known(Bp5Types.ofCode(tag - (tag > ARRAY ? ARRAY : SINGLE)), at);
            long length = integer(at, item.fields().get(1));
            add(
                    tagged.substring(1),
                    type,
                    tag > ARRAY,
                    pointer(at + item.fields().get(2).offset()),
                    length);
        }
    }

    private void readFields(List<FfsStruct.Field> fields) {
        for (int i = 0; i < fields.size(); i++) {
            FfsStruct.Field field = fields.get(i);
            String[] parts = field.name().split("_", 4);
            if (parts[0].equals("BPg") && parts.length == 4 && parts[2].matches("[0-9]{1,2}")) {
                DataType<?, ?> type = known(Bp5Types.ofCode(Integer.parseInt(parts[2])), field.offset());
                add(parts[3], type, false, field.offset(), type == DataType.STRING ? 1 : field.size());
            } else if (field.name().startsWith("BPG_") && field.type().endsWith("]") && i > 0) {
                DataType<?, ?> type = known(Bp5Types.of(field), field.offset());
                long count = integer(0, fields.get(i - 1));
                long at = body.check(pointer(field.offset()), count, field.size());
                add(field.name().substring(4), type, true, at, type == DataType.STRING ? count : count * field.size());
            }
        }
    }

    private DataType<?, ?> known(@Nullable DataType<?, ?> type, long at) {
        if (type == null || type == DataType.STRUCT) {
            throw body.damaged(at, "an attribute has an unknown type");
        }
        return type;
    }

    /** Adds an attribute. Its length is a number of strings for the string type, and otherwise of bytes. */
    private void add(String name, DataType<?, ?> type, boolean array, long at, long length) {
        if (type == DataType.STRING) {
            body.check(at, length, format.pointerSize());
            List<byte[]> strings = new ArrayList<>();
            long text = 0;
            while (strings.size() < length) {
                long string = pointer(at + (long) strings.size() * format.pointerSize());
                strings.add(string == 0 ? new byte[0] : body.terminated(string));
                text += strings.get(strings.size() - 1).length;
                body.check(0, text, 1);
            }
            attributes.add(Attributes.ofStrings(name, array, strings));
        } else if (type == DataType.LONG_DOUBLE
                && (format.pointerSize() != 8 || !format.order().equals(ByteOrder.LITTLE_ENDIAN))) {
            Failures.warn(body.source() + ": attribute '" + name
                    + "' is left out, as it is the long double of another platform");
        } else {
            attributes.add(Attributes.ofBytes(
                    name, type, array, body.slice(at, length, format.order()).buffer()));
        }
    }

    private long integer(long instance, FfsStruct.Field field) {
        return body.unsigned(instance + field.offset(), field.size());
    }

    private long pointer(long at) {
        return body.unsigned(at, format.pointerSize());
    }
}
