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
import org.jadios.core.engine.NumberWidening;
import org.jadios.core.engine.NumberWidening.Bits;
import org.jadios.core.kernel.ElementArray;
import org.jspecify.annotations.Nullable;

/**
 * A decoded HDF5 datatype: the jadios type that its elements read as, and how they are stored.
 *
 * @param size the stored bytes per element
 * @param conversion null unless the elements are numbers that have to be widened to the type
 */
public record ElementType(
        DataType<?, ?> type,
        int size,
        ByteOrder order,
        Form form,
        @Nullable NumberWidening conversion) {
    private static final int COMPLEX_CLASS = 11;
    private static final int IMPLIED_ONE = 2;
    private static final NumberWidening SINGLE = packed(4, 23, 8, true);
    private static final NumberWidening DOUBLE = packed(8, 52, 11, true);
    private static final NumberWidening X86_EXTENDED = packed(16, 64, 15, false);

    private ElementType(DataType<?, ?> type, int size, ByteOrder order, Form form) {
        this(type, size, order, form, null);
    }

    /** How stored elements become those of the type. */
    public enum Form {
        /** They are numbers, structures, or a string's bytes up to the first zero. */
        PLAIN,
        /** They are strings padded with spaces, as Fortran's are. */
        SPACE_PADDED,
        /** They are strings that end with a zero in theory, and that ADIOS2 pads with spaces in an array. */
        TERMINATED,
        /** They refer to strings in a heap. */
        HEAP_STRING,

        /** They hold references or sequences, which mean nothing outside the file. */
        INDIRECT
    }

    static ElementType decode(ByteBuffer message) {
        ByteBuffer bytes = ElementArray.littleEndian(new byte[message.remaining()])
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
            Bits digits = new Bits(integer.getBitOffset(), integer.getBitPrecision());
            return integer(size, integer.isSigned(), integer.getByteOrder(), digits);
        } else if (stored instanceof BitField bits) {
            return integer(size, false, bits.getByteOrder(), new Bits(0, 8 * size));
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

    private static ElementType integer(int size, boolean signed, ByteOrder order, Bits digits) {
        List<DataType<?, ?>> types = signed
                ? List.of(DataType.INT8, DataType.INT16, DataType.INT32, DataType.INT64)
                : List.of(DataType.UINT8, DataType.UINT16, DataType.UINT32, DataType.UINT64);
        for (DataType<?, ?> type : types) {
            if (type.size() >= size) {
                Bits sign = signed ? new Bits(digits.first() + digits.count() - 1, 1) : Bits.NONE;
                NumberWidening conversion = new NumberWidening(size, digits, Bits.NONE, sign, 0, false);
                return new ElementType(
                        type, size, order, Form.PLAIN, digits.count() == 8 * type.size() ? null : conversion);
            }
        }
        return opaque(size, Form.PLAIN);
    }

    private static ElementType real(FloatingPoint real) {
        int size = real.getSize();
        NumberWidening format = new NumberWidening(
                size,
                new Bits(real.getMantissaLocation() & 0xff, real.getMantissaSize() & 0xff),
                new Bits(real.getExponentLocation() & 0xff, real.getExponentSize() & 0xff),
                new Bits(real.getSignLocation(), 1),
                real.getExponentBias(),
                real.getMantissaNormalization() == IMPLIED_ONE);
        if (format.exponent().count() == 0) {
            throw new DamagedException("its floating-point format has no exponent");
        }
        ByteOrder order = real.getByteOrder();
        if (format.equals(X86_EXTENDED) && order.equals(ByteOrder.LITTLE_ENDIAN)) {
            return new ElementType(DataType.LONG_DOUBLE, size, order, Form.PLAIN);
        }
        boolean java = format.equals(SINGLE) || format.equals(DOUBLE);
        return new ElementType(
                size <= 4 ? DataType.FLOAT32 : DataType.FLOAT64, size, order, Form.PLAIN, java ? null : format);
    }

    private static NumberWidening packed(int size, int mantissa, int exponent, boolean impliedOne) {
        return new NumberWidening(
                size,
                new Bits(0, mantissa),
                new Bits(mantissa, exponent),
                new Bits(mantissa + exponent, 1),
                (1 << (exponent - 1)) - 1,
                impliedOne);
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
        boolean fits = part.conversion == null && size == 2 * part.size;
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
