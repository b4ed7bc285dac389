package org.jadios;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.function.IntToLongFunction;

/**
 * Does the element-by-element arithmetic of {@code allReduce}. A partial result is a {@code long[]}, a {@code
 * double[]}, or a string with an error message. The string is passed on like any other result, so that all ranks fail
 * in the same way.
 */
final class ArrayReducer<A> {
    private final DataType<A, ?> type;
    private final Reduction reduction;

    ArrayReducer(DataType<A, ?> type, Reduction reduction) {
        this.type = type;
        this.reduction = reduction;
    }

    /** Returns a new partial result of one rank's array. */
    Object start(A data) {
        if (type.size() == 0 || (type.isComplex() && reduction != Reduction.SUM)) {
            return "There is no " + reduction + " of " + type + " elements";
        }
        if (data instanceof double[] doubles) {
            return doubles.clone();
        }
        if (data instanceof long[] longs) {
            return longs.clone();
        }
        if (data instanceof float[] floats) {
            double[] wide = new double[floats.length];
            Arrays.setAll(wide, i -> floats[i]);
            return wide;
        }
        IntToLongFunction element = integers(data);
        long mask = type.isUnsigned() ? -1L >>> (Long.SIZE - Byte.SIZE * type.size()) : -1L;
        long[] wide = new long[Array.getLength(data)];
        Arrays.setAll(wide, i -> element.applyAsLong(i) & mask);
        return wide;
    }

    private static IntToLongFunction integers(Object data) {
        if (data instanceof int[] ints) {
            return i -> ints[i];
        }
        if (data instanceof short[] shorts) {
            return i -> shorts[i];
        }
        byte[] bytes = (byte[]) data;
        return i -> bytes[i];
    }

    /** Folds the right partial result into the left. */
    Object combine(Object left, Object right) {
        if (left instanceof String || right instanceof String) {
            return left instanceof String ? left : right;
        }
        if (Array.getLength(left) != Array.getLength(right)) {
            return "The ranks gave allReduce arrays of different lengths: " + Array.getLength(left) + " and "
                    + Array.getLength(right);
        }
        if (left instanceof double[] mine) {
            double[] theirs = (double[]) right;
            Arrays.setAll(mine, i -> combine(mine[i], theirs[i]));
            return mine;
        }
        long[] mine = (long[]) left;
        long[] theirs = (long[]) right;
        try {
            for (int i = 0; i < mine.length; i++) {
                mine[i] = combine(mine[i], theirs[i]);
            }
            return mine;
        } catch (ArithmeticException e) {
            return overflow();
        }
    }

    private double combine(double a, double b) {
        return switch (reduction) {
            case SUM -> a + b;
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
        };
    }

    private long combine(long a, long b) {
        // Flipping the top bit maps the unsigned range onto the signed one, in order.
        long flip = type.isUnsigned() ? Long.MIN_VALUE : 0;
        return switch (reduction) {
            case SUM -> type.isUnsigned() ? addUnsigned(a, b) : Math.addExact(a, b);
            case MIN -> Math.min(a ^ flip, b ^ flip) ^ flip;
            case MAX -> Math.max(a ^ flip, b ^ flip) ^ flip;
        };
    }

    private static long addUnsigned(long a, long b) {
        if (Long.compareUnsigned(a + b, a) < 0) {
            throw new ArithmeticException();
        }
        return a + b;
    }

    /** Converts the result of all ranks to a new array of the element type. The result itself is not changed. */
    A finish(Object result) {
        if (result instanceof String problem) {
            throw new UsageException(problem);
        }
        int length = Array.getLength(result);
        A array = type.arrayClass().cast(Array.newInstance(type.arrayClass().getComponentType(), length));
        if (array.getClass() == result.getClass()) {
            System.arraycopy(result, 0, array, 0, length);
        } else if (array instanceof float[] floats) {
            for (int i = 0; i < length; i++) {
                floats[i] = (float) ((double[]) result)[i];
            }
        } else {
            narrow((long[]) result, array);
        }
        return array;
    }

    private void narrow(long[] wide, Object array) {
        int spare = Long.SIZE - Byte.SIZE * type.size();
        for (int i = 0; i < wide.length; i++) {
            long value = wide[i];
            if (value != (type.isUnsigned() ? value << spare >>> spare : value << spare >> spare)) {
                throw new UsageException(overflow());
            }
            if (array instanceof int[] ints) {
                ints[i] = (int) value;
            } else if (array instanceof short[] shorts) {
                shorts[i] = (short) value;
            } else {
                ((byte[]) array)[i] = (byte) value;
            }
        }
    }

    private String overflow() {
        return "The sum over the ranks overflows " + type;
    }
}
