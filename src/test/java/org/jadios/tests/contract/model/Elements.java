package org.jadios.tests.contract.model;

import static org.junit.jupiter.api.Assertions.fail;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.MinMax;

/** Arrays of any type, handled in the plainest way and with none of the library's kernels. */
public final class Elements {
    /** The types that arrays can be written in. */
    public static final List<DataType<?, ?>> ARRAY_TYPES = DataType.all().stream()
            .filter(type -> type != DataType.STRING && type != DataType.STRUCT)
            .toList();

    private Elements() {}

    private static int width(DataType<?, ?> type) {
        return type.isComplex() ? 2 : 1;
    }

    /** Returns an array of zeros, or of empty strings. */
    public static <A> A zeros(DataType<A, ?> type, long count) {
        Object array = Array.newInstance(type.arrayClass().getComponentType(), Math.toIntExact(count * width(type)));
        if (array instanceof String[] strings) {
            java.util.Arrays.fill(strings, "");
        }
        return type.arrayClass().cast(array);
    }

    /** Returns noise over the type's whole range, or in a narrow range that compresses well. No number is NaN or -0. */
    public static <A> A random(DataType<A, ?> type, long count, Random random) {
        A array = zeros(type, count);
        int shift = random.nextBoolean() ? 0 : 58;
        long state = random.nextLong();
        for (int i = 0, n = Array.getLength(array); i < n; i++) {
            state = state * 6364136223846793005L + 1442695040888963407L;
            long bits = (state ^ state >>> 32) >> shift;
            if (array instanceof byte[] a) {
                a[i] = (byte) bits;
            } else if (array instanceof short[] a) {
                a[i] = (short) bits;
            } else if (array instanceof int[] a) {
                a[i] = (int) bits;
            } else if (array instanceof long[] a) {
                a[i] = bits;
            } else if (array instanceof float[] a) {
                a[i] = bits / 8f;
            } else if (array instanceof double[] a) {
                a[i] = bits / 8d;
            } else {
                Array.set(array, i, "é" + bits);
            }
        }
        return array;
    }

    /** Copies {@code count} elements between two arrays of a type. */
    public static void copy(DataType<?, ?> type, Object from, long start, Object to, long target, long count) {
        int width = width(type);
        System.arraycopy(from, (int) start * width, to, (int) target * width, (int) count * width);
    }

    /** Copies what two boxes of one index space have in common, from the array of one into that of the other. */
    public static void paste(DataType<?, ?> type, Object from, Box source, Object to, Box target) {
        paste(type, from, source, 0, to, target, 0, 0);
    }

    private static void paste(DataType<?, ?> type, Object from, Box a, long i, Object to, Box b, long j, int d) {
        if (a.ndim() == 0) {
            copy(type, from, 0, to, 0, 1);
            return;
        }
        long end = Math.min(a.end(d), b.end(d));
        for (long x = Math.max(a.start(d), b.start(d)); x < end; x++) {
            long source = i * a.count(d) + x - a.start(d);
            long target = j * b.count(d) + x - b.start(d);
            if (d == a.ndim() - 1) {
                copy(type, from, source, to, target, end - x);
                return;
            }
            paste(type, from, a, source, to, b, target, d + 1);
        }
    }

    /** Returns a box of the array that holds {@code whole}. */
    public static <A> A cut(DataType<A, ?> type, Object array, Box whole, Box part) {
        A result = zeros(type, part.elementCount());
        paste(type, array, whole, result, part);
        return result;
    }

    /** Returns the stored form of numbers. Long doubles are always little-endian. */
    public static byte[] bytes(DataType<?, ?> type, Object array, ByteOrder order) {
        ByteBuffer out = ByteBuffer.allocate(Array.getLength(array) / width(type) * type.size())
                .order(order);
        if (array instanceof byte[] a) {
            out.put(a);
        } else if (array instanceof short[] a) {
            out.asShortBuffer().put(a);
        } else if (array instanceof int[] a) {
            out.asIntBuffer().put(a);
        } else if (array instanceof long[] a) {
            out.asLongBuffer().put(a);
        } else if (array instanceof float[] a) {
            out.asFloatBuffer().put(a);
        } else if (type == DataType.LONG_DOUBLE) {
            out.order(ByteOrder.LITTLE_ENDIAN);
            for (double x : (double[]) array) {
                out.putLong(x == 0 ? 0 : Double.doubleToLongBits(x) << 11 | Long.MIN_VALUE);
                out.putLong(x == 0 ? 0 : (x < 0 ? 0x8000 : 0) | (Math.getExponent(x) + 16383));
            }
        } else {
            out.asDoubleBuffer().put((double[]) array);
        }
        return out.array();
    }

    /** Returns the least and greatest element of some arrays, for the types that have an order. */
    public static <A> Optional<MinMax> minMax(DataType<A, ?> type, List<Object> arrays) {
        if (type.isComplex() || type == DataType.CHAR || type == DataType.STRING) {
            return Optional.empty();
        }
        Comparator<Number> order = Comparator.comparingLong(Number::longValue);
        if (type.isUnsigned()) {
            order = (a, b) -> Long.compareUnsigned(a.longValue(), b.longValue());
        } else if (type.arrayClass() == float[].class || type.arrayClass() == double[].class) {
            order = Comparator.comparingDouble(Number::doubleValue);
        }
        Number min = null;
        Number max = null;
        for (Object array : arrays) {
            for (int i = 0, n = Array.getLength(array); i < n; i++) {
                Number x = (Number) Array.get(array, i);
                min = min == null || order.compare(x, min) < 0 ? x : min;
                max = max == null || order.compare(x, max) > 0 ? x : max;
            }
        }
        return min == null ? Optional.empty() : Optional.of(new MinMax(type.trueValue(min), type.trueValue(max)));
    }

    /** Returns the stored bytes of one end of a {@link MinMax}. */
    public static <V> byte[] bytesOfEnd(DataType<?, V> type, Number end, ByteOrder order) {
        if (!type.isUnsigned()) {
            return bytes(type, type.arrayOf(type.valueClass().cast(end)), order);
        }
        byte[] wide = bytes(DataType.INT64, new long[] {end.longValue()}, order);
        int from = order.equals(ByteOrder.BIG_ENDIAN) ? Long.BYTES - type.size() : 0;
        return Arrays.copyOfRange(wide, from, from + type.size());
    }

    /** Fails at the first entry in which two arrays differ, without printing either whole. */
    public static void assertSame(Object actual, Object expected, Supplier<String> what) {
        if (Objects.deepEquals(actual, expected)) {
            return;
        }
        int length = Array.getLength(expected);
        if (Array.getLength(actual) != length) {
            fail("%s: %d entries, expected %d".formatted(what.get(), Array.getLength(actual), length));
        }
        int i = 0;
        while (Objects.equals(Array.get(actual, i), Array.get(expected, i))) {
            i++;
        }
        fail("%s: entry %d of %d is %s, expected %s"
                .formatted(what.get(), i, length, Array.get(actual, i), Array.get(expected, i)));
    }
}
