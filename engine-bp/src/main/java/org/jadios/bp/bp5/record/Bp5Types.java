package org.jadios.bp.bp5.record;

import java.nio.ByteOrder;
import java.util.List;
import org.jadios.DataType;
import org.jadios.core.engine.Declaration;
import org.jspecify.annotations.Nullable;

/**
 * Maps between jadios's element types and BP5's two ways to name them: a numeric code, used within the names of arrays
 * and attributes, and a base type with a size, used for the fields of single values.
 */
public final class Bp5Types {
    private static final List<DataType<?, ?>> BY_CODE = List.of(
            DataType.INT8,
            DataType.INT16,
            DataType.INT32,
            DataType.INT64,
            DataType.UINT8,
            DataType.UINT16,
            DataType.UINT32,
            DataType.UINT64,
            DataType.FLOAT32,
            DataType.FLOAT64,
            DataType.LONG_DOUBLE,
            DataType.COMPLEX64,
            DataType.COMPLEX128,
            DataType.STRING,
            DataType.CHAR,
            DataType.STRUCT);

    private Bp5Types() {}

    /** Returns the declaration that a reader sees: BP5 stores a char value as an int8. */
    public static Declaration asStored(Declaration declaration) {
        return declaration.kind().isValue() && declaration.type() == DataType.CHAR
                ? new Declaration(declaration.name(), DataType.INT8, declaration.kind(), 0, -1, false)
                : declaration;
    }

    /** Returns a type's code, from 1. */
    public static int code(DataType<?, ?> type) {
        return BY_CODE.indexOf(type) + 1;
    }

    /** Returns the type of a code, or null. */
    public static @Nullable DataType<?, ?> ofCode(int code) {
        return code < 1 || code > BY_CODE.size() ? null : BY_CODE.get(code - 1);
    }

    /** Returns the base type of a field that holds a single value. A char has the same as an int8. */
    public static String base(DataType<?, ?> type) {
        if (type.isComplex()) {
            return "complex" + type.size() / 2;
        }
        if (type == DataType.STRING) {
            return "string";
        }
        if (type == DataType.FLOAT32 || type == DataType.FLOAT64 || type == DataType.LONG_DOUBLE) {
            return "float";
        }
        return type.isUnsigned() ? "unsigned integer" : "integer";
    }

    /** Returns the type of a field's elements, or null. A float of an odd size is some platform's long double. */
    public static @Nullable DataType<?, ?> of(FfsStruct.Field field) {
        String base = field.base();
        for (DataType<?, ?> type : BY_CODE) {
            if (base(type).equals(base) && (type.size() == field.size() || type == DataType.STRING)) {
                return type;
            }
        }
        return base.equals("float") ? DataType.LONG_DOUBLE : null;
    }

    /** Returns the substructure of a complex single value. */
    public static FfsStruct complex(DataType<?, ?> type) {
        int half = type.size() / 2;
        return new FfsStruct(
                base(type),
                type.size(),
                half,
                List.of(
                        new FfsStruct.Field("real", "float", half, 0),
                        new FfsStruct.Field("imag", "float", half, half)));
    }

    /** Converts stored elements to little-endian order in place, and returns the array. */
    public static byte[] toLittleEndian(byte[] elements, DataType<?, ?> type, ByteOrder order) {
        int scalar = type.isComplex() ? type.size() / 2 : type.size();
        for (int at = 0; order.equals(ByteOrder.BIG_ENDIAN) && at + scalar <= elements.length; at += scalar) {
            for (int low = at, high = at + scalar - 1; low < high; low++, high--) {
                byte swapped = elements[low];
                elements[low] = elements[high];
                elements[high] = swapped;
            }
        }
        return elements;
    }
}
