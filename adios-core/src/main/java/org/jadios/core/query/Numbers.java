package org.jadios.core.query;

import java.math.BigInteger;
import org.jadios.DataType;

/**
 * Brings the real types to the two forms in which queries compute: doubles for floating-point numbers, and <em>keys</em> for
 * integers. A key is the true value as a long. That of a uint64 has its top bit flipped, so that signed comparisons order it.
 * An instance holds the room for one array of each form, and is used by one thread.
 */
final class Numbers {
    private static final BigInteger HALF_RANGE = BigInteger.ONE.shiftLeft(63);

    private double[] doubles = {};
    private long[] keys = {};

    static boolean isFloating(DataType<?, ?> type) {
        return type.valueClass() == Double.class || type.valueClass() == Float.class;
    }

    /** Returns the key of a true value of an integer type. */
    static long key(DataType<?, ?> type, Number value) {
        return type == DataType.UINT64 ? value.longValue() ^ Long.MIN_VALUE : value.longValue();
    }

    /** Returns the integer that a key stands for. */
    static BigInteger integer(DataType<?, ?> type, long key) {
        return type == DataType.UINT64 ? BigInteger.valueOf(key).add(HALF_RANGE) : BigInteger.valueOf(key);
    }

    /** Returns the double that is nearest to the integer of a key. */
    static double rounded(DataType<?, ?> type, long key) {
        if (type != DataType.UINT64) {
            return (double) key;
        }
        long bits = key ^ Long.MIN_VALUE;
        // Halving keeps the lowest bit, which decides the rounding.
        return bits >= 0 ? (double) bits : 2.0 * (double) ((bits >>> 1) | (bits & 1));
    }

    /** Returns the first elements of a real array as doubles, valid until the next call. Large integers are rounded. */
    double[] doubles(DataType<?, ?> type, Object array, int count) {
        if (array instanceof double[] same) {
            return same;
        }
        double[] wide = doubles.length < count ? new double[count] : doubles;
        doubles = wide;
        if (array instanceof float[] floats) {
            for (int i = 0; i < count; i++) {
                wide[i] = floats[i];
            }
        } else {
            long[] integers = keys(type, array, count);
            for (int i = 0; i < count; i++) {
                wide[i] = rounded(type, integers[i]);
            }
        }
        return wide;
    }

    /** Returns the keys of the first elements of an integer array, valid until the next call. */
    long[] keys(DataType<?, ?> type, Object array, int count) {
        if (type == DataType.INT64) {
            return (long[]) array;
        }
        long[] wide = keys.length < count ? new long[count] : keys;
        keys = wide;
        long mask = type.isUnsigned() ? -1L >>> (64 - 8 * type.size()) : -1;
        if (array instanceof long[] longs) {
            for (int i = 0; i < count; i++) {
                wide[i] = longs[i] ^ Long.MIN_VALUE;
            }
        } else if (array instanceof int[] ints) {
            for (int i = 0; i < count; i++) {
                wide[i] = ints[i] & mask;
            }
        } else if (array instanceof short[] shorts) {
            for (int i = 0; i < count; i++) {
                wide[i] = shorts[i] & mask;
            }
        } else {
            byte[] bytes = (byte[]) array;
            for (int i = 0; i < count; i++) {
                wide[i] = bytes[i] & mask;
            }
        }
        return wide;
    }
}
