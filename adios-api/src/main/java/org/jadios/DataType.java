package org.jadios;

import java.lang.reflect.Array;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToLongFunction;

/**
 * The type of a stored element, and the Java types that carry it.
 *
 * <p>Unsigned types use the signed Java type of their width, bit for bit. Complex arrays are interleaved, so they are
 * twice as long as their number of elements.
 *
 * @param <A> the array that carries many elements
 * @param <V> the object that carries one
 */
public final class DataType<A, V> {
    /** Signed 8-bit integers. */
    public static final DataType<byte[], Byte> INT8 = new DataType<>("int8_t", 1, byte[].class, Byte.class);
    /** Signed 16-bit integers. */
    public static final DataType<short[], Short> INT16 = new DataType<>("int16_t", 2, short[].class, Short.class);
    /** Signed 32-bit integers. */
    public static final DataType<int[], Integer> INT32 = new DataType<>("int32_t", 4, int[].class, Integer.class);
    /** Signed 64-bit integers. */
    public static final DataType<long[], Long> INT64 = new DataType<>("int64_t", 8, long[].class, Long.class);
    /** Unsigned 8-bit integers. */
    public static final DataType<byte[], Byte> UINT8 = new DataType<>("uint8_t", 1, byte[].class, Byte.class);
    /** Unsigned 16-bit integers. */
    public static final DataType<short[], Short> UINT16 = new DataType<>("uint16_t", 2, short[].class, Short.class);
    /** Unsigned 32-bit integers. */
    public static final DataType<int[], Integer> UINT32 = new DataType<>("uint32_t", 4, int[].class, Integer.class);
    /** Unsigned 64-bit integers. */
    public static final DataType<long[], Long> UINT64 = new DataType<>("uint64_t", 8, long[].class, Long.class);
    /** IEEE single precision. */
    public static final DataType<float[], Float> FLOAT32 = new DataType<>("float", 4, float[].class, Float.class);
    /** IEEE double precision. */
    public static final DataType<double[], Double> FLOAT64 = new DataType<>("double", 8, double[].class, Double.class);
    /** The 80-bit x86 format in 16 bytes. Arrays carry it rounded to double; raw bytes carry it exactly. */
    public static final DataType<double[], Double> LONG_DOUBLE =
            new DataType<>("long double", 16, double[].class, Double.class);
    /** Pairs of floats. */
    public static final DataType<float[], Complex> COMPLEX64 =
            new DataType<>("float complex", 8, float[].class, Complex.class);
    /** Pairs of doubles. */
    public static final DataType<double[], Complex> COMPLEX128 =
            new DataType<>("double complex", 16, double[].class, Complex.class);
    /** UTF-8 text without U+0000. Stored bytes that are not UTF-8 read as U+FFFD: see {@link #STRING_BYTES}. */
    public static final DataType<String[], String> STRING = new DataType<>("string", 0, String[].class, String.class);
    /**
     * The stored bytes of strings, whatever their encoding. Any variable or attribute of type {@link #STRING} can be looked up
     * and read as this type, and what is defined with it is stored as strings. So it is not among {@link #all}.
     */
    public static final DataType<byte[][], byte[]> STRING_BYTES =
            new DataType<>("string bytes", 0, byte[][].class, byte[].class);
    /** C's {@code char}. BP5 stores a single value of this type as {@link #INT8}. */
    public static final DataType<byte[], Byte> CHAR = new DataType<>("char", 1, byte[].class, Byte.class);
    /**
     * Compounds, sequences and opaque elements that another program wrote. Read their {@link Variable#fields()}. Read as a
     * whole, each is its {@link Variable#elementSize()} stored bytes.
     */
    public static final DataType<byte[], Byte> STRUCT = new DataType<>("struct", 0, byte[].class, Byte.class);

    private static final List<DataType<?, ?>> ALL = List.of(
            INT8,
            INT16,
            INT32,
            INT64,
            UINT8,
            UINT16,
            UINT32,
            UINT64,
            FLOAT32,
            FLOAT64,
            LONG_DOUBLE,
            COMPLEX64,
            COMPLEX128,
            STRING,
            CHAR,
            STRUCT);

    private final String name;
    private final int size;
    private final Class<A> arrayClass;
    private final Class<V> valueClass;

    private DataType(String name, int size, Class<A> arrayClass, Class<V> valueClass) {
        this.name = name;
        this.size = size;
        this.arrayClass = arrayClass;
        this.valueClass = valueClass;
    }

    /** Returns all types that are stored, in the order of their constants. */
    public static List<DataType<?, ?>> all() {
        return ALL;
    }

    /** Returns the name that {@code bpls} shows, such as {@code int32_t}. */
    public String name() {
        return name;
    }

    /** Returns the stored bytes per element, or 0 for {@link #STRING} and {@link #STRUCT}, where they vary. */
    public int size() {
        return size;
    }

    /** Returns the class of the array that carries many elements. */
    public Class<A> arrayClass() {
        return arrayClass;
    }

    /** Returns the class of the object that carries one element. */
    public Class<V> valueClass() {
        return valueClass;
    }

    /** Returns whether this is one of the four unsigned integer types. */
    public boolean isUnsigned() {
        return this == UINT8 || this == UINT16 || this == UINT32 || this == UINT64;
    }

    /** Returns whether an element takes two entries of an array. */
    public boolean isComplex() {
        return valueClass == Complex.class;
    }

    /** Returns whether the elements are integers or floating-point numbers, which {@link #CHAR} is not. */
    public boolean isReal() {
        return size > 0 && !isComplex() && this != CHAR;
    }

    /**
     * Returns the number that an element stands for. That is the element itself, unless this type is unsigned: then it
     * is a {@link Long}, or for {@link #UINT64} a {@link BigInteger}.
     */
    public Number trueValue(Number element) {
        if (this == UINT64) {
            return new BigInteger(Long.toUnsignedString(element.longValue()));
        }
        return isUnsigned() ? Long.valueOf(element.longValue() & ((1L << (8 * size)) - 1)) : element;
    }

    /** Returns the true values of real elements, rounded to doubles. A double array is returned itself. */
    double[] toDoubles(A array) {
        if (array instanceof double[] doubles) {
            return doubles;
        }
        double[] doubles = new double[Array.getLength(array)];
        if (array instanceof float[] floats) {
            Arrays.setAll(doubles, i -> floats[i]);
        } else if (array instanceof long[] longs) {
            // Halving keeps the lowest bit, which decides the rounding.
            Arrays.setAll(
                    doubles,
                    i -> longs[i] < 0 && isUnsigned()
                            ? 2.0 * (double) ((longs[i] >>> 1) | (longs[i] & 1))
                            : (double) longs[i]);
        } else {
            long mask = isUnsigned() ? (1L << (8 * size)) - 1 : -1;
            IntToLongFunction element = array instanceof int[] ints
                    ? i -> ints[i]
                    : array instanceof short[] shorts ? i -> shorts[i] : i -> ((byte[]) array)[i];
            Arrays.setAll(doubles, i -> (double) (element.applyAsLong(i) & mask));
        }
        return doubles;
    }

    /**
     * Returns the element at the given index, where a complex pair counts as one. An unsigned one comes bit for bit: see
     * {@link #trueValue}. The array is not kept.
     */
    public V element(A array, int index) {
        return valueClass.cast(
                isComplex()
                        ? new Complex(Array.getDouble(array, 2 * index), Array.getDouble(array, 2 * index + 1))
                        : Array.get(array, index));
    }

    /** Returns a new array that holds just the given element. */
    public A arrayOf(V value) {
        if (value instanceof Complex c) {
            return arrayClass.cast(
                    this == COMPLEX64
                            ? new float[] {(float) c.real(), (float) c.imaginary()}
                            : new double[] {c.real(), c.imaginary()});
        }
        Object array = Array.newInstance(arrayClass.getComponentType(), 1);
        Array.set(array, 0, value);
        return arrayClass.cast(array);
    }

    @Override
    public String toString() {
        return name;
    }
}
