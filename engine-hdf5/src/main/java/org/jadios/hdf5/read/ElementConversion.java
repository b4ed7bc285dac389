package org.jadios.hdf5.read;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jadios.DataType;
import org.jadios.UnsupportedException;
import org.jadios.core.engine.NumberWidening;
import org.jadios.core.engine.StoredType;
import org.jadios.hdf5.parse.ElementType;
import org.jadios.hdf5.parse.Hdf5Dataset;
import org.jspecify.annotations.Nullable;

/**
 * Converts the numbers of a virtual dataset's source to the virtual dataset's own type, as HDF5 does: a number that does not fit
 * an integer type becomes the nearest that does, and a fraction is dropped.
 */
final class ElementConversion {
    private static final List<DataType<?, ?>> SIGNED =
            List.of(DataType.INT8, DataType.INT16, DataType.INT32, DataType.INT64);
    private static final List<DataType<?, ?>> UNSIGNED =
            List.of(DataType.UINT8, DataType.UINT16, DataType.UINT32, DataType.UINT64);
    private static final List<DataType<?, ?>> REAL = List.of(DataType.FLOAT32, DataType.FLOAT64);
    private static final List<DataType<?, ?>> COMPLEX = List.of(DataType.COMPLEX64, DataType.COMPLEX128);

    private final ElementType from;
    private final ElementType to;

    private ElementConversion(ElementType from, ElementType to) {
        this.from = from;
        this.to = to;
    }

    /** Returns the conversion, or null if both store their elements alike. */
    static @Nullable ElementConversion between(Hdf5Dataset source, Hdf5Dataset target) {
        ElementType from = source.element();
        ElementType to = target.element();
        if (areAlike(from.stored(), to.stored())) {
            return null;
        }
        boolean numbers = COMPLEX.contains(from.type()) ? COMPLEX.contains(to.type()) : isNumber(from) && isNumber(to);
        if (!numbers || to.conversion() != null) {
            throw new UnsupportedException(
                    "its type differs from that of the virtual dataset, and cannot be converted");
        }
        return new ElementConversion(from, to);
    }

    private static boolean areAlike(StoredType a, StoredType b) {
        boolean alike = a.form() == b.form()
                && a.type() == b.type()
                && a.size() == b.size()
                && a.order().equals(b.order())
                && Objects.equals(a.conversion(), b.conversion())
                && Arrays.equals(a.extents(), b.extents())
                && a.members().size() == b.members().size();
        for (int i = 0; alike && i < a.members().size(); i++) {
            StoredType.Member first = a.members().get(i);
            StoredType.Member second = b.members().get(i);
            alike = first.name().equals(second.name())
                    && first.offset() == second.offset()
                    && areAlike(first.type(), second.type());
        }
        return alike;
    }

    private static boolean isNumber(ElementType element) {
        return SIGNED.contains(element.type()) || UNSIGNED.contains(element.type()) || REAL.contains(element.type());
    }

    /** Converts all stored elements of a buffer, and advances the other. */
    void convert(ByteBuffer stored, ByteBuffer into) {
        NumberWidening widening = from.conversion();
        ByteBuffer in = widening == null ? stored.order(from.order()) : widening.widen(stored.order(from.order()));
        int parts = COMPLEX.contains(from.type()) ? 2 : 1;
        int inBytes = from.type().size() / parts;
        int outBytes = to.size() / parts;
        boolean fromReal = parts == 2 || REAL.contains(from.type());
        boolean toReal = parts == 2 || REAL.contains(to.type());
        boolean fromSigned = SIGNED.contains(from.type());
        boolean toSigned = SIGNED.contains(to.type());
        ByteOrder order = into.order();
        into.order(to.order());
        while (in.hasRemaining()) {
            if (fromReal) {
                double value = inBytes == Float.BYTES ? in.getFloat() : in.getDouble();
                put(into, outBytes, toReal ? bitsOf(value, outBytes) : integerOf(value, outBytes, toSigned));
            } else {
                long value = integer(in, inBytes, fromSigned);
                boolean huge = !fromSigned && value < 0;
                put(into, outBytes, toReal ? bitsOf(value, huge, outBytes) : clamp(value, huge, outBytes, toSigned));
            }
        }
        into.order(order);
    }

    private static long integer(ByteBuffer in, int bytes, boolean signed) {
        long value = bytes == 1 ? in.get() : bytes == 2 ? in.getShort() : bytes == 4 ? in.getInt() : in.getLong();
        return signed ? value : value & (-1L >>> -(8 * bytes));
    }

    private static void put(ByteBuffer into, int bytes, long bits) {
        switch (bytes) {
            case 1 -> into.put((byte) bits);
            case 2 -> into.putShort((short) bits);
            case 4 -> into.putInt((int) bits);
            default -> into.putLong(bits);
        }
    }

    private static long bitsOf(double value, int bytes) {
        return bytes == Float.BYTES ? Float.floatToRawIntBits((float) value) : Double.doubleToRawLongBits(value);
    }

    /** A huge integer is an unsigned one of 2^63 or more. Halving it keeps the bit that decides how it is rounded. */
    private static long bitsOf(long value, boolean huge, int bytes) {
        long fitting = huge ? (value >>> 1) | (value & 1) : value;
        int factor = huge ? 2 : 1;
        return bitsOf(bytes == Float.BYTES ? (double) ((float) fitting * factor) : (double) fitting * factor, bytes);
    }

    private static long integerOf(double value, int bytes, boolean signed) {
        boolean huge = value >= 0x1p63;
        return clamp(huge ? (long) (value - 0x1p63) | Long.MIN_VALUE : (long) value, huge, bytes, signed);
    }

    private static long clamp(long value, boolean huge, int bytes, boolean signed) {
        if (!signed && bytes == Long.BYTES) {
            return huge ? value : Math.max(0, value);
        }
        long most = -1L >>> (Long.SIZE - 8 * bytes + (signed ? 1 : 0));
        return huge ? most : Math.max(signed ? -most - 1 : 0, Math.min(most, value));
    }
}
