package org.jadios.cli.data;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.jadios.Attribute;
import org.jadios.Complex;
import org.jadios.DataType;
import org.jadios.Memory;
import org.jadios.Variable;
import org.jadios.cli.text.TypeCategory;

/**
 * A reusable buffer of array or attribute elements of any type, kept exactly as stored. It gives the commands each
 * element as a double, as an exact number or as text.
 */
public final class ElementBuffer {
    private DataType<?, ?> type = DataType.INT8;
    private TypeCategory category = TypeCategory.INTEGER;
    private int width;
    private int size;
    private ByteBuffer bytes = ByteBuffer.allocate(0);
    private byte[][] strings = {};

    /** Returns the elements of an attribute. */
    public static ElementBuffer of(Attribute attribute) {
        // Attributes carry long double as double.
        DataType<?, ?> type = attribute.type() == DataType.LONG_DOUBLE ? DataType.FLOAT64 : attribute.type();
        ElementBuffer elements = new ElementBuffer();
        elements.reset(type, type.size(), attribute.length());
        List<Object> values = attribute.values();
        if (type == DataType.STRING) {
            elements.strings = attribute.array(DataType.STRING_BYTES);
        } else {
            ByteBuffer into = elements.bytes();
            values.forEach(value -> elements.encode(value, into));
        }
        return elements;
    }

    private void encode(Object value, ByteBuffer into) {
        if (value instanceof Complex z && type == DataType.COMPLEX64) {
            into.putFloat((float) z.real()).putFloat((float) z.imaginary());
        } else if (value instanceof Complex z) {
            into.putDouble(z.real()).putDouble(z.imaginary());
        } else if (value instanceof Double number) {
            into.putDouble(number);
        } else if (value instanceof Float number) {
            into.putFloat(number);
        } else {
            for (int shift = 0; shift < width * Byte.SIZE; shift += Byte.SIZE) {
                into.put((byte) (((Number) value).longValue() >> shift));
            }
        }
    }

    /** Replaces the elements with those of a part, which must be no larger than a piece. */
    public ElementBuffer read(VariablePart part) {
        Variable<?> variable = part.variable();
        reset(
                variable.type(),
                variable.elementSize(),
                Math.toIntExact(part.box().elementCount()));
        if (category == TypeCategory.STRING) {
            strings = Arrays.stream((String[]) part.read())
                    .map(text -> text.getBytes(StandardCharsets.UTF_8))
                    .toArray(byte[][]::new);
        } else {
            part.in().get(variable, part.selection(), Memory.ofBytes(bytes));
        }
        return this;
    }

    /** Like {@link #read}, but keeps the stored bytes of strings that are not UTF-8. */
    public ElementBuffer readExactly(VariablePart part) {
        if (part.variable().type() != DataType.STRING) {
            return read(part);
        }
        strings = part.readStringBytes();
        reset(DataType.STRING, 0, strings.length);
        return this;
    }

    /** Like {@link #read}, but gives real numbers as the doubles of {@link org.jadios.ReadEngine#getUnpacked}. */
    public ElementBuffer readUnpacked(VariablePart part) {
        if (!part.variable().type().isReal()) {
            return read(part);
        }
        double[] values = part.in().getUnpacked(part.variable(), part.selection());
        reset(DataType.FLOAT64, Double.BYTES, values.length);
        bytes().asDoubleBuffer().put(values);
        return this;
    }

    /** Returns the bytes of a string, which the caller does not change. */
    public byte[] stringBytes(int index) {
        return strings[index];
    }

    private void reset(DataType<?, ?> newType, int newWidth, int newSize) {
        type = newType;
        category = TypeCategory.of(newType);
        width = newWidth;
        size = newSize;
        int length = Math.multiplyExact(size, width);
        if (bytes.capacity() < length) {
            bytes = ByteBuffer.allocate(length);
        }
        bytes.order(ByteOrder.LITTLE_ENDIAN).limit(length);
    }

    /** Returns the type. */
    public DataType<?, ?> type() {
        return type;
    }

    /** Returns the category of the type. */
    public TypeCategory category() {
        return category;
    }

    /** Returns the number of elements. */
    public int size() {
        return size;
    }

    /** Returns a view of the little-endian bytes. Strings have none. */
    public ByteBuffer bytes() {
        return bytes.duplicate().order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Returns a number, or its real part, as the nearest double. */
    public double real(int index) {
        if (category == TypeCategory.INTEGER) {
            long value = integer(index);
            return value < 0 && type.isUnsigned() ? ((value >>> 1) | (value & 1)) * 2.0 : (double) value;
        } else if (type == DataType.LONG_DOUBLE) {
            return X87Number.at(bytes, index * width).toDouble();
        }
        return isSingle() ? bytes.getFloat(index * width) : bytes.getDouble(index * width);
    }

    /** Returns a number's imaginary part, which is 0 unless it is complex. */
    public double imaginary(int index) {
        if (category != TypeCategory.COMPLEX) {
            return 0;
        }
        int offset = index * width + width / 2;
        return isSingle() ? bytes.getFloat(offset) : bytes.getDouble(offset);
    }

    /** Returns whether a number is finite and may be too precise for a double, so that {@link #real} rounds it. */
    public boolean exceedsDouble(int index) {
        if (type == DataType.LONG_DOUBLE) {
            return X87Number.at(bytes, index * width).isFinite();
        }
        return category == TypeCategory.INTEGER && Math.abs(real(index)) >= 0x1p52;
    }

    /** Returns a finite number, or its real part, exactly. */
    public BigDecimal exact(int index) {
        if (type == DataType.LONG_DOUBLE) {
            return X87Number.at(bytes, index * width).toDecimal();
        }
        return category == TypeCategory.INTEGER
                ? new BigDecimal(new BigInteger(text(index)))
                : new BigDecimal(real(index));
    }

    /**
     * Returns an element, or its real part, as text that parses back to the same value of its type. A string is
     * returned as it is.
     */
    public String text(int index) {
        return switch (category) {
            case STRING -> new String(strings[index], StandardCharsets.UTF_8);
            case STRUCT -> throw new IllegalStateException("a struct is read field by field");
            case INTEGER -> type.isUnsigned() ? Long.toUnsignedString(integer(index)) : Long.toString(integer(index));
            case REAL, COMPLEX ->
                exceedsDouble(index) ? X87Number.at(bytes, index * width).toText() : textOf(real(index), isSingle());
        };
    }

    /** Returns the imaginary part as {@link #text} returns the real one. */
    public String imaginaryText(int index) {
        return textOf(imaginary(index), isSingle());
    }

    /** Returns a number as text that parses back to it, in single or double precision. */
    public static String textOf(double value, boolean single) {
        if (Double.isFinite(value)) {
            return (single ? Float.toString((float) value) : Double.toString(value)).replace('E', 'e');
        } else if (Double.isNaN(value)) {
            return "nan";
        }
        return value > 0 ? "inf" : "-inf";
    }

    private boolean isSingle() {
        return type == DataType.FLOAT32 || type == DataType.COMPLEX64;
    }

    private long integer(int index) {
        long signed = switch (width) {
            case 1 -> bytes.get(index);
            case 2 -> bytes.getShort(index * 2);
            case 4 -> bytes.getInt(index * 4);
            default -> bytes.getLong(index * 8);
        };
        return type.isUnsigned() ? signed & (-1L >>> (Long.SIZE - width * Byte.SIZE)) : signed;
    }
}
