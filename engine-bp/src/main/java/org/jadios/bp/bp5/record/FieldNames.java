package org.jadios.bp.bp5.record;

import java.nio.ByteOrder;
import java.util.List;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.core.engine.Declaration;
import org.jadios.core.engine.VariableSpec;
import org.jspecify.annotations.Nullable;

/**
 * Encodes and decodes the field names of a variable record, in which BP5 stores each variable's name, kind and type.
 *
 * <pre>
 * BPg_name, BPl_name             a global or local value, whose type is the field's
 * BPG_size_code_name             a global array; BPL for a local and BPJ for a joined one
 * BPG_size_16_formatId_name      an array of structures
 * BPG-n-base64-size_code_name    a derived array, with an expression of n characters and no data
 * </pre>
 */
public final class FieldNames {
    private static final String LETTERS = "glGLJ";
    private static final List<Kind> KINDS =
            List.of(Kind.GLOBAL_VALUE, Kind.LOCAL_VALUE, Kind.GLOBAL_ARRAY, Kind.LOCAL_ARRAY, Kind.JOINED_ARRAY);
    private static final int LARGEST_STRUCT = 1 << 20;

    private FieldNames() {}

    /** Returns the name of a variable's field. */
    public static String of(Declaration variable) {
        String prefix = "BP" + LETTERS.charAt(KINDS.indexOf(variable.kind())) + "_";
        return variable.kind().isValue()
                ? prefix + variable.name()
                : prefix + variable.type().size() + "_" + Bp5Types.code(variable.type()) + "_" + variable.name();
    }

    /** Returns the variable that a field stands for, or null if its name or type makes no sense. */
    public static @Nullable VariableSpec<?> parse(FfsStruct.Field field, ByteOrder order) {
        String text = field.name();
        int letter = text.length() > 4 && text.startsWith("BP") ? LETTERS.indexOf(text.charAt(2)) : -1;
        if (letter < 0) {
            return null;
        }
        Kind kind = KINDS.get(letter);
        if (kind.isValue()) {
            DataType<?, ?> type = Bp5Types.of(field);
            int size = type == DataType.STRING ? 0 : field.size();
            return type == null
                    ? null
                    : new VariableSpec<>(text.substring(4), type, kind, size, problem(type, size, order));
        }
        try {
            return parseArray(text, kind, order);
        } catch (NumberFormatException | IndexOutOfBoundsException malformed) {
            return null;
        }
    }

    private static @Nullable VariableSpec<?> parseArray(String text, Kind kind, ByteOrder order) {
        boolean derived = text.charAt(3) == '-';
        int start = 4;
        if (derived) {
            int dash = text.indexOf('-', start);
            start = dash + Integer.parseInt(text.substring(start, dash)) + 2;
        }
        int afterSize = text.indexOf('_', start);
        int afterCode = text.indexOf('_', afterSize + 1);
        int size = Integer.parseInt(text.substring(start, afterSize));
        DataType<?, ?> type = Bp5Types.ofCode(Integer.parseInt(text.substring(afterSize + 1, afterCode)));
        if (type == null || type == DataType.STRING || size < 1 || size > LARGEST_STRUCT) {
            return null;
        }
        String name = text.substring(afterCode + 1 + (type == DataType.STRUCT ? 2 * FormatId.SIZE + 1 : 0));
        String problem = derived
                ? "it is a derived variable, of which only the expression is stored"
                : type == DataType.STRUCT ? null : problem(type, size, order);
        return new VariableSpec<>(name, type, kind, size, problem);
    }

    private static @Nullable String problem(DataType<?, ?> type, int size, ByteOrder order) {
        if (size != type.size()) {
            return "its %s elements have %s bytes, not %s".formatted(type, size, type.size());
        }
        return type == DataType.LONG_DOUBLE && order.equals(ByteOrder.BIG_ENDIAN)
                ? "the long double of a big-endian machine has a form that the file does not name"
                : null;
    }
}
