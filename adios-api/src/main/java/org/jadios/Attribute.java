package org.jadios;

import java.lang.reflect.Array;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A small named value or 1-D array that describes a dataset. One named {@code T/unit} describes the variable {@code T}.
 * Immutable.
 */
public final class Attribute {
    private final String name;
    private final DataType<?, ?> type;
    private final Object elements;
    private final boolean array;
    /** The bytes of strings of which some are not UTF-8, and otherwise null. */
    private final byte @Nullable [][] undecodable;

    private Attribute(
            String name, DataType<?, ?> type, Object elements, boolean array, byte @Nullable [][] undecodable) {
        this.undecodable = undecodable;
        this.name = name;
        this.type = type;
        this.elements = elements;
        this.array = array;
        if (type == DataType.STRUCT) {
            throw new UsageException("Attribute '" + name + "' cannot be of type struct");
        }
        if (type.isComplex() && Array.getLength(elements) % 2 != 0) {
            throw new UsageException("Attribute '" + name + "' is complex, so its array must have an even length");
        }
    }

    private static Attribute create(String name, DataType<?, ?> type, Object elements, boolean array) {
        if (!(elements instanceof byte[][] bytes)) {
            return new Attribute(name, type, elements, array, null);
        }
        String[] strings = new String[bytes.length];
        boolean exact = true;
        for (int i = 0; i < bytes.length; i++) {
            strings[i] = new String(bytes[i], StandardCharsets.UTF_8);
            exact &= Arrays.equals(strings[i].getBytes(StandardCharsets.UTF_8), bytes[i]);
        }
        return new Attribute(name, DataType.STRING, strings, array, exact ? null : deepCopy(bytes));
    }

    /** Returns an attribute that holds a single value. */
    public static <V> Attribute of(String name, DataType<?, V> type, V value) {
        return create(name, type, type.arrayOf(value), false);
    }

    /** Returns an attribute that holds a copy of the given array, which may be empty. */
    public static <A> Attribute ofArray(String name, DataType<A, ?> type, A elements) {
        return create(name, type, copy(elements), true);
    }

    /** Returns the same elements under another name. */
    public Attribute withName(String other) {
        return new Attribute(other, type, elements, array, undecodable);
    }

    /** Returns false if this holds a string whose stored bytes are not UTF-8. {@link DataType#STRING_BYTES} gives those. */
    public boolean isUtf8() {
        return undecodable == null;
    }

    /** Returns the full name. */
    public String name() {
        return name;
    }

    /** Returns the type of the elements. */
    public DataType<?, ?> type() {
        return type;
    }

    /** Returns whether this is an array. An array of one element differs from a single value. */
    public boolean isArray() {
        return array;
    }

    /** Returns the number of elements. */
    public int length() {
        return Array.getLength(elements) / (type.isComplex() ? 2 : 1);
    }

    /** Returns the only element, which must be of the given type. */
    public <V> V value(DataType<?, V> expected) {
        checkType(expected);
        if (length() != 1) {
            throw new UsageException("Attribute '" + name + "' has " + length() + " elements: use array()");
        }
        return expected.valueClass().cast(expected == DataType.STRING_BYTES ? stringBytes()[0] : element(type, 0));
    }

    /** Returns a copy of the elements, which must be of the given type. */
    public <A> A array(DataType<A, ?> expected) {
        checkType(expected);
        return expected.arrayClass().cast(expected == DataType.STRING_BYTES ? stringBytes() : copy(elements));
    }

    /** Returns the only element, of any {@linkplain DataType#isReal() real} type, as in {@link #asDoubles}. */
    public double asDouble() {
        double[] all = asDoubles();
        if (all.length != 1) {
            throw new UsageException("Attribute '" + name + "' has " + all.length + " elements: use asDoubles()");
        }
        return all[0];
    }

    /**
     * Returns the elements of any {@linkplain DataType#isReal() real} type as doubles, in a new array. Unsigned ones have their
     * true value. Integers beyond 2<sup>53</sup> are rounded.
     */
    public double[] asDoubles() {
        if (!type.isReal()) {
            throw new UsageException("Attribute '" + name + "' is of type " + type + ", and not a real number");
        }
        return doubles(type);
    }

    private <A> double[] doubles(DataType<A, ?> as) {
        return as.toDoubles(array(as));
    }

    private byte[][] stringBytes() {
        if (undecodable != null) {
            return deepCopy(undecodable);
        }
        String[] strings = (String[]) elements;
        byte[][] bytes = new byte[strings.length][];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = strings[i].getBytes(StandardCharsets.UTF_8);
        }
        return bytes;
    }

    private static byte[][] deepCopy(byte[][] strings) {
        byte[][] copy = new byte[strings.length][];
        for (int i = 0; i < copy.length; i++) {
            copy[i] = strings[i].clone();
        }
        return copy;
    }

    /** Returns the elements as objects of the type's {@link DataType#valueClass()}, whatever the type. */
    public List<Object> values() {
        Object[] values = new Object[length()];
        for (int i = 0; i < values.length; i++) {
            values[i] = element(type, i);
        }
        return List.of(values);
    }

    private <A> Object element(DataType<A, ?> as, int index) {
        return as.element(as.arrayClass().cast(elements), index);
    }

    private void checkType(DataType<?, ?> expected) {
        if (expected != type && !(expected == DataType.STRING_BYTES && type == DataType.STRING)) {
            throw new UsageException("Attribute '" + name + "' is of type " + type + ", not " + expected);
        }
    }

    private static Object copy(Object array) {
        int length = Array.getLength(array);
        Object copy = Array.newInstance(array.getClass().getComponentType(), length);
        System.arraycopy(array, 0, copy, 0, length);
        return copy;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Attribute that
                && name.equals(that.name)
                && type == that.type
                && array == that.array
                && Objects.deepEquals(elements, that.elements)
                && Arrays.deepEquals(undecodable, that.undecodable);
    }

    @Override
    public int hashCode() {
        return Arrays.deepHashCode(new Object[] {name, elements});
    }

    @Override
    public String toString() {
        List<Object> shown = values().stream()
                .map(value -> value instanceof Number number ? type.trueValue(number) : value)
                .toList();
        return type + " " + name + " = " + (array ? shown : shown.get(0));
    }
}
