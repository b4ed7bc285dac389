package org.jadios.hdf5.encode;

import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.jadios.DataType;
import org.jadios.core.kernel.ElementArray;
import org.jadios.storage.ByteBuilder;

/** Encodes HDF5 datatype messages (HDF5 File Format Specification, IV.A.2.d). Numbers are little-endian. */
public final class Datatypes {
    /** The bytes of an element of variable length: its length, its heap's address, and its index there. */
    public static final int HEAP_REFERENCE_BYTES = 16;

    private static final int INTEGER = 0;
    private static final int FLOATING_POINT = 1;
    private static final int STRING = 3;
    private static final int COMPOUND = 6;
    private static final int REFERENCE = 7;
    private static final int ENUMERATION = 8;
    private static final int VARIABLE_LENGTH = 9;

    private static final int BIG_ENDIAN = 0x01;
    private static final int SIGNED = 0x08;
    private static final int IMPLIED_LEADING_ONE = 0x20;
    private static final int ZERO_PADDED = 0x01;
    private static final int ZERO_PADDED_UTF8 = 0x11;
    private static final int VARIABLE_UTF8_STRING = 0x101;

    /** A compound's member has 28 bytes for dimensions of its own, which stay zero. */
    private static final int MEMBER_DIMENSION_BYTES = 28;

    private Datatypes() {}

    /**
     * Returns the datatype of elements. A {@code char} is uint8, and a complex number a compound of {@code r} and {@code i}.
     *
     * @param size the bytes per element, which for strings the type does not say
     */
    public static byte[] of(DataType<?, ?> type, int size) {
        if (type == DataType.STRING) {
            return begin(STRING, ZERO_PADDED_UTF8, size).toArray();
        } else if (type.isComplex()) {
            byte[] part = of(type == DataType.COMPLEX64 ? DataType.FLOAT32 : DataType.FLOAT64, size / 2);
            ByteBuilder pair = begin(COMPOUND, 2, size);
            pair.putLong('r').putInt(0).zeros(MEMBER_DIMENSION_BYTES);
            pair.put(part).putLong('i').putInt(size / 2).zeros(MEMBER_DIMENSION_BYTES);
            return pair.put(part).toArray();
        } else if (type == DataType.FLOAT32) {
            return floatingPoint(size, 23, 8, IMPLIED_LEADING_ONE);
        } else if (type == DataType.FLOAT64) {
            return floatingPoint(size, 52, 11, IMPLIED_LEADING_ONE);
        } else if (type == DataType.LONG_DOUBLE) {
            return floatingPoint(size, 64, 15, 0);
        }
        return integer(size, type.isUnsigned() || type == DataType.CHAR ? 0 : SIGNED);
    }

    /** Like {@link #of}, but a {@code char} is a string of one letter, as in netCDF. */
    public static byte[] forOtherPrograms(DataType<?, ?> type, int size) {
        return type == DataType.CHAR ? paddedAscii(1) : of(type, size);
    }

    /** Returns the datatype of an enumeration of integers of the given type. */
    public static byte[] enumeration(DataType<?, ?> type, Map<String, Long> members) {
        ByteBuilder message = begin(ENUMERATION, members.size(), type.size()).put(of(type, type.size()));
        for (String name : members.keySet()) {
            byte[] bytes = name.getBytes(StandardCharsets.UTF_8);
            message.put(bytes).zeros(8 - bytes.length % 8);
        }
        members.values()
                .forEach(value -> message.put(ElementArray.encode(DataType.INT64, new long[] {value}), type.size()));
        return message.toArray();
    }

    /** Returns the datatype of a {@code char} in an attribute, which being big-endian tells from uint8. */
    static byte[] attributeChar() {
        return integer(1, BIG_ENDIAN);
    }

    /** Returns the datatype of an ASCII string that ends with a zero, which the size includes. */
    static byte[] terminatedAscii(int size) {
        return begin(STRING, 0, size).toArray();
    }

    /** Returns the datatype of an ASCII string that is padded with zeros. */
    static byte[] paddedAscii(int size) {
        return begin(STRING, ZERO_PADDED, size).toArray();
    }

    /** Returns the datatype of UTF-8 strings of any length, which lie in a global heap. */
    public static byte[] heapString() {
        return begin(VARIABLE_LENGTH, VARIABLE_UTF8_STRING, HEAP_REFERENCE_BYTES)
                .put(integer(1, 0))
                .toArray();
    }

    /** Returns the datatype of lists of object addresses, which lie in a global heap. */
    public static byte[] objectList() {
        return begin(VARIABLE_LENGTH, 0, HEAP_REFERENCE_BYTES)
                .put(begin(REFERENCE, 0, Long.BYTES).view())
                .toArray();
    }

    private static byte[] integer(int size, int flags) {
        return begin(INTEGER, flags, size).putShort(0).putShort(8 * size).toArray();
    }

    private static byte[] floatingPoint(int size, int mantissaBits, int exponentBits, int flags) {
        int signBit = mantissaBits + exponentBits;
        ByteBuilder type = begin(FLOATING_POINT, flags | (signBit << 8), size);
        type.putShort(0).putShort(signBit + 1);
        type.putByte(mantissaBits).putByte(exponentBits).putByte(0).putByte(mantissaBits);
        return type.putInt((1 << (exponentBits - 1)) - 1).toArray();
    }

    /** Starts a message of version 1. */
    private static ByteBuilder begin(int typeClass, int flags, int size) {
        return new ByteBuilder().putInt(0x10 | typeClass | (flags << 8)).putInt(size);
    }
}
