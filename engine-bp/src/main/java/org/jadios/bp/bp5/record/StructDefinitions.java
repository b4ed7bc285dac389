package org.jadios.bp.bp5.record;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jadios.DataType;
import org.jadios.core.engine.StoredType;
import org.jadios.core.engine.VariableSpec;
import org.jspecify.annotations.Nullable;

/** Turns the format by which ADIOS2 describes the elements of a struct array into their named, typed fields. */
final class StructDefinitions {
    /** A base type, and the number of items if the field is an array. */
    private static final Pattern FIELD_TYPE = Pattern.compile("([^\\[]*)(?:\\[([1-9][0-9]{0,6})])?");

    private StructDefinitions() {}

    /** Returns a struct array with its fields. Without a format that fits, its elements are opaque. */
    static VariableSpec<?> withFields(VariableSpec<?> array, String fieldName, FormatLookup formats) {
        int end = fieldName.length() - array.name().length() - 1;
        String digits = fieldName.substring(end - 2 * FormatId.SIZE, end);
        FfsFormat format = digits.chars().allMatch(HexFormat::isHexDigit)
                ? formats.find(FormatId.read(ByteBuffer.wrap(HexFormat.of().parseHex(digits)), 0))
                : null;
        StoredType type = format == null ? null : typeOf(format, array.elementSize());
        return VariableSpec.encoded(
                array.name(),
                array.kind(),
                type == null ? StoredType.opaque(array.elementSize()) : type,
                array.unreadable());
    }

    private static @Nullable StoredType typeOf(FfsFormat format, int size) {
        List<StoredType.Member> members = new ArrayList<>();
        for (FfsStruct.Field field : format.top().fields()) {
            Matcher parts = FIELD_TYPE.matcher(field.type());
            if (!parts.matches()) {
                return null;
            }
            long count = parts.group(2) == null ? 1 : Long.parseLong(parts.group(2));
            if (field.offset() + count * field.size() > size) {
                return null;
            }
            DataType<?, ?> type = field.base().equals("char") ? DataType.CHAR : Bp5Types.of(field);
            boolean known = type != null
                    && type.size() == field.size()
                    && (type != DataType.LONG_DOUBLE || format.order().equals(ByteOrder.LITTLE_ENDIAN));
            StoredType item = type != null && known
                    ? StoredType.number(type, field.size(), format.order(), null)
                    : StoredType.opaque(field.size());
            members.add(new StoredType.Member(
                    field.name(),
                    field.offset(),
                    parts.group(2) == null ? item : StoredType.array(new long[] {count}, item)));
        }
        return StoredType.compound(size, members);
    }
}
