package org.jadios.hdf5.parse;

import io.jhdf.GlobalHeap;
import io.jhdf.object.datatype.ArrayDataType;
import io.jhdf.object.datatype.BitField;
import io.jhdf.object.datatype.CompoundDataType;
import io.jhdf.object.datatype.EnumDataType;
import io.jhdf.object.datatype.FixedPoint;
import io.jhdf.object.datatype.FloatingPoint;
import io.jhdf.object.datatype.Reference;
import io.jhdf.object.datatype.StringData;
import io.jhdf.object.datatype.VariableLength;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jadios.DamagedException;
import org.jadios.DataType;
import org.jadios.core.kernel.Elements;

/**
 * An HDF5 datatype in jadios's terms.
 *
 * @param size the stored bytes per element
 */
public record ElementType(DataType<?, ?> type, int size, ByteOrder order, Form form) {
    private static final int COMPLEX_CLASS = 11;

    /** How stored elements become those of the type. */
    public enum Form {
        /** They are the type's, or a string's bytes up to the first zero. */
        PLAIN,
        /** They are strings padded with spaces, as Fortran's are. */
        SPACE_PADDED,
        /** They are strings that end with a zero in theory, and that ADIOS2 pads with spaces in an array. */
        TERMINATED,
        /** They refer to strings in a heap. */
        HEAP_STRING,
        /** They are numbers in another format, such as half precision, which the native library can convert. */
        CONVERTED,
        /** They hold references or sequences, which mean nothing outside the file. */
        INDIRECT
    }

    static ElementType decode(ByteBuffer message) {
        ByteBuffer bytes = Elements.littleEndian(new byte[message.remaining()])
                .put(message)
                .flip();
        if ((bytes.get(0) & 15) == COMPLEX_CLASS) {
            int size = bytes.getInt(4);
            return pairOf(decode(bytes.position(8)), size);
        }
        // Versions 4 and 5 only add kinds of references and the complex class, but jhdf refuses them outright.
        int version = bytes.get(0) >> 4;
        if (version == 4 || version == 5) {
            if ((bytes.get(0) & 15) == 7) {
                return opaque(bytes.getInt(4), Form.INDIRECT);
            }
            bytes.put(0, (byte) (3 << 4 | (bytes.get(0) & 15)));
        }
        ElementType type = of(io.jhdf.object.datatype.DataType.readDataType(bytes));
        if (type.size <= 0) {
            throw new DamagedException("its elements have " + type.size + " bytes");
        }
        return type;
    }

    private static ElementType of(io.jhdf.object.datatype.DataType stored) {
        int size = stored.getSize();
        if (stored instanceof FixedPoint integer) {
            boolean whole = integer.getBitOffset() == 0 && integer.getBitPrecision() == 8 * size;
            return integer(size, integer.isSigned(), integer.getByteOrder(), whole);
        } else if (stored instanceof BitField bits) {
            return integer(size, false, bits.getByteOrder(), true);
        } else if (stored instanceof EnumDataType enumeration) {
            return of(enumeration.getBaseType());
        } else if (stored instanceof FloatingPoint real) {
            return real(real);
        } else if (stored instanceof StringData string) {
            Form form = switch (string.getPaddingType()) {
                case NULL_PADDED -> Form.PLAIN;
                case SPACE_PADDED -> Form.SPACE_PADDED;
                case NULL_TERMINATED -> Form.TERMINATED;
            };
            return new ElementType(DataType.STRING, size, ByteOrder.LITTLE_ENDIAN, form);
        } else if (stored instanceof VariableLength sequence && sequence.isVariableLengthString()) {
            return new ElementType(DataType.STRING, size, ByteOrder.LITTLE_ENDIAN, Form.HEAP_STRING);
        } else if (stored instanceof CompoundDataType compound && isComplex(compound)) {
            return pairOf(of(compound.getMembers().get(0).getDataType()), size);
        }
        return opaque(size, isIndirect(stored) ? Form.INDIRECT : Form.PLAIN);
    }

    private static ElementType integer(int size, boolean signed, ByteOrder order, boolean whole) {
        List<DataType<?, ?>> types = signed
                ? List.of(DataType.INT8, DataType.INT16, DataType.INT32, DataType.INT64)
                : List.of(DataType.UINT8, DataType.UINT16, DataType.UINT32, DataType.UINT64);
        for (DataType<?, ?> type : types) {
            if (type.size() >= size) {
                return new ElementType(type, size, order, whole && type.size() == size ? Form.PLAIN : Form.CONVERTED);
            }
        }
        return opaque(size, Form.PLAIN);
    }

    private static ElementType real(FloatingPoint real) {
        int size = real.getSize();
        List<Integer> format =
                List.of(size, (int) real.getMantissaSize(), (int) real.getExponentSize(), real.getExponentBias());
        ByteOrder order = real.getByteOrder();
        if (format.equals(List.of(16, 64, 15, 16383)) && order.equals(ByteOrder.LITTLE_ENDIAN)) {
            return new ElementType(DataType.LONG_DOUBLE, size, order, Form.PLAIN);
        }
        boolean ieee = format.equals(List.of(4, 23, 8, 127)) || format.equals(List.of(8, 52, 11, 1023));
        if (!ieee
                && (1 + real.getMantissaSize() + real.getExponentSize() != real.getBitPrecision()
                        || real.getBitPrecision() + real.getBitOffset() > 8 * size
                        || size > 16)) {
            throw new DamagedException("its floating-point format is impossible");
        }
        return new ElementType(
                size <= 4 ? DataType.FLOAT32 : DataType.FLOAT64, size, order, ieee ? Form.PLAIN : Form.CONVERTED);
    }

    private static boolean isComplex(CompoundDataType compound) {
        var members = compound.getMembers();
        return members.size() == 2
                && Set.of("r i", "re im", "real imag", "freal fimg", "dreal dimg")
                        .contains(
                                members.get(0).getName() + " " + members.get(1).getName())
                && members.get(0).getOffset() == 0
                && members.get(1).getOffset() == compound.getSize() / 2
                && members.get(0).getDataType() instanceof FloatingPoint
                && of(members.get(0).getDataType()).equals(of(members.get(1).getDataType()));
    }

    private static ElementType pairOf(ElementType part, int size) {
        boolean fits = part.form == Form.PLAIN && size == 2 * part.size;
        if (fits && (part.type == DataType.FLOAT32 || part.type == DataType.FLOAT64)) {
            return new ElementType(size == 8 ? DataType.COMPLEX64 : DataType.COMPLEX128, size, part.order, Form.PLAIN);
        }
        return opaque(size, Form.PLAIN);
    }

    private static boolean isIndirect(io.jhdf.object.datatype.DataType stored) {
        if (stored instanceof CompoundDataType compound) {
            return compound.getMembers().stream().anyMatch(member -> isIndirect(member.getDataType()));
        }
        return stored instanceof ArrayDataType array
                ? isIndirect(array.getBaseType())
                : stored instanceof VariableLength || stored instanceof Reference;
    }

    private static ElementType opaque(int size, Form form) {
        return new ElementType(DataType.STRUCT, size, ByteOrder.LITTLE_ENDIAN, form);
    }

    /** Decodes the strings in a buffer's remaining bytes. */
    List<String> strings(AddressSpace space, ByteBuffer bytes, boolean array) {
        Map<Long, GlobalHeap> heaps = new HashMap<>();
        List<String> strings = new ArrayList<>();
        while (bytes.hasRemaining()) {
            ByteBuffer element = AddressSpace.take(bytes, size);
            if (form == Form.HEAP_STRING) {
                element = element.getInt() == 0
                        ? element.limit(0)
                        : heaps.computeIfAbsent(space.address(element), at -> new GlobalHeap(space, at))
                                .getObjectData(element.getInt());
            }
            String text = AddressSpace.text(element);
            int end = text.length();
            boolean padded = form == Form.SPACE_PADDED || (form == Form.TERMINATED && array);
            while (padded && end > 0 && text.charAt(end - 1) == ' ') {
                end--;
            }
            strings.add(text.substring(0, end));
        }
        return strings;
    }
}
