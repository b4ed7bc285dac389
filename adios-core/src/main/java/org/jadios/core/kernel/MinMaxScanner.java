package org.jadios.core.kernel;

import java.nio.ByteBuffer;
import java.util.Optional;
import org.jadios.DataType;
import org.jadios.MinMax;

/**
 * Computes the minimum and maximum of the elements that it is shown, leaving out NaN, and notes whether there was a NaN. Used
 * by one thread at a time.
 */
public final class MinMaxScanner {
    private static final int SCRATCH = 4096;

    /**
     * Checking that integers lie within the min/max so far is faster than updating it, and most do. So the min/max is
     * updated only for stretches of this many elements where the check failed.
     */
    private static final int STRETCH = 512;

    /** From this many floating-point numbers on, a quarter fills several pages of memory. */
    private static final int LONG_RANGE = 8192;

    private DataType<?, ?> type;
    private boolean floating;
    private boolean sawNaN;
    private double min = Double.POSITIVE_INFINITY;
    private double max = Double.NEGATIVE_INFINITY;

    /**
     * The min/max of an integer type. An unsigned number has its top bit flipped, so that signed comparisons order it.
     */
    private long low = Long.MAX_VALUE;

    private long high = Long.MIN_VALUE;

    /** Starts with no elements of a {@linkplain DataType#isReal() real} type. */
    public MinMaxScanner(DataType<?, ?> type) {
        this.type = type;
        this.floating = isFloating(type);
    }

    /** Forgets all elements, and goes on with those of another real type or the same. */
    public void restart(DataType<?, ?> next) {
        if (next != type) {
            type = next;
            floating = isFloating(next);
        }
        sawNaN = false;
        min = Double.POSITIVE_INFINITY;
        max = Double.NEGATIVE_INFINITY;
        low = Long.MAX_VALUE;
        high = Long.MIN_VALUE;
    }

    private static boolean isFloating(DataType<?, ?> type) {
        return type.valueClass() == Double.class || type.valueClass() == Float.class;
    }

    /** Scans entries {@code from} to {@code to - 1} of an array of the type. */
    public void scan(Object array, int from, int to) {
        if (floating && to - from >= LONG_RANGE) {
            scanQuarters(array, from, to);
        } else if (array instanceof double[] doubles) {
            scanDoubles(doubles, from, to);
        } else if (array instanceof float[] floats) {
            scanFloats(floats, from, to);
        } else if (array instanceof long[] longs) {
            for (int at = from, end; at < to; at = end) {
                end = at + Math.min(STRETCH, to - at);
                if (isEmpty() || high - low < 0 || anyOutside(longs, at, end, low ^ flip(), high - low)) {
                    scanLongs(longs, at, end, flip());
                }
            }
        } else if (array instanceof int[] ints) {
            for (int at = from, end; at < to; at = end) {
                end = at + Math.min(STRETCH, to - at);
                int width = (int) (high - low);
                if (isEmpty() || width < 0 || anyOutside(ints, at, end, (int) (low ^ flip()), width)) {
                    scanInts(ints, at, end, (int) flip());
                }
            }
        } else if (array instanceof short[] shorts) {
            scanShorts(shorts, from, to, (int) flip());
        } else {
            scanBytes((byte[]) array, from, to, (int) flip());
        }
    }

    /** Scans stored elements that begin at a byte index of a buffer. */
    public void scanStored(ByteBuffer bytes, int at, int count) {
        Object scratch = ElementArray.newArray(type, Math.min(count, SCRATCH));
        ElementArray elements = ElementArray.ofArray(type, type.size(), scratch);
        for (int done = 0; done < count; done += SCRATCH) {
            int n = Math.min(SCRATCH, count - done);
            elements.copyIn(bytes, at + done * type.size(), 0, n);
            scan(scratch, 0, n);
        }
    }

    /** Adds a stored min/max pair, unless it is an empty block's. Returns false, and adds nothing, if it holds NaN. */
    public boolean addPair(ByteBuffer pairs, int at) {
        MinMaxScanner first = new MinMaxScanner(type);
        MinMaxScanner second = new MinMaxScanner(type);
        first.scanStored(pairs, at, 1);
        second.scanStored(pairs, at + type.size(), 1);
        if (first.isEmpty() || second.isEmpty()) {
            return false;
        }
        if (floating ? first.min <= second.max : first.low <= second.high) {
            add(first);
            add(second);
        }
        return true;
    }

    /** Adds the min/max of another scanner. */
    public void add(MinMaxScanner other) {
        min = other.min < min ? other.min : min;
        max = other.max > max ? other.max : max;
        sawNaN |= other.sawNaN;
        widen(other.low, other.high);
    }

    /** Replaces the min/max of a floating-point type. */
    public void replace(double least, double greatest) {
        min = least;
        max = greatest;
    }

    /** Returns whether any element was NaN. */
    public boolean sawNaN() {
        return sawNaN;
    }

    /** Writes min and max as stored elements. With nothing seen they are the type's largest and lowest finite values. */
    public void store(ByteBuffer pairs, int at) {
        int size = type.size();
        if (size > Long.BYTES) {
            LongDouble.write(pairs, at, isEmpty() ? Double.MAX_VALUE : min);
            LongDouble.write(pairs, at + size, isEmpty() ? -Double.MAX_VALUE : max);
            return;
        }
        long[] words = new long[2];
        store(words, 0);
        storeBits(pairs, at, words[0]);
        storeBits(pairs, at + size, size == Long.BYTES ? words[1] : words[0] >>> (Byte.SIZE * size));
    }

    /** Writes the same bytes into little-endian numbers of 64 bits: one for elements of up to 4 bytes, and else two or four. */
    public void store(long[] words, int at) {
        int size = type.size();
        if (size > Long.BYTES) {
            ByteBuffer pair = ElementArray.littleEndian(new byte[2 * size]);
            store(pair, 0);
            pair.asLongBuffer().get(words, at, 2 * size / Long.BYTES);
            return;
        }
        boolean empty = isEmpty();
        long least;
        long greatest;
        if (!floating) {
            long lowest = Long.MIN_VALUE >> (64 - 8 * size);
            least = (empty ? ~lowest : low) ^ flip();
            greatest = (empty ? lowest : high) ^ flip();
        } else if (size == Long.BYTES) {
            least = Double.doubleToRawLongBits(empty ? Double.MAX_VALUE : min);
            greatest = Double.doubleToRawLongBits(empty ? -Double.MAX_VALUE : max);
        } else {
            least = Float.floatToRawIntBits(empty ? Float.MAX_VALUE : (float) min);
            greatest = Float.floatToRawIntBits(empty ? -Float.MAX_VALUE : (float) max);
        }
        if (size == Long.BYTES) {
            words[at] = least;
            words[at + 1] = greatest;
        } else {
            long mask = (1L << (Byte.SIZE * size)) - 1;
            words[at] = (least & mask) | (greatest & mask) << (Byte.SIZE * size);
        }
    }

    /** Returns the result, unless nothing was seen. */
    public Optional<MinMax> result() {
        return isEmpty() ? Optional.empty() : Optional.of(result(type));
    }

    private <A> MinMax result(DataType<A, ?> as) {
        ByteBuffer pair = ElementArray.littleEndian(new byte[2 * as.size()]);
        store(pair, 0);
        A both = ElementArray.decode(as, pair);
        return new MinMax(as.trueValue((Number) as.element(both, 0)), as.trueValue((Number) as.element(both, 1)));
    }

    /** Returns whether nothing but NaN was seen. */
    public boolean isEmpty() {
        return floating ? min > max : low > high;
    }

    private long flip() {
        return type.isUnsigned() ? Long.MIN_VALUE >> (64 - 8 * type.size()) : 0;
    }

    private void storeBits(ByteBuffer to, int at, long value) {
        switch (type.size()) {
            case 1 -> to.put(at, (byte) value);
            case 2 -> to.putShort(at, (short) value);
            case 4 -> to.putInt(at, (int) value);
            default -> to.putLong(at, value);
        }
    }

    private void widen(long least, long greatest) {
        if (least <= greatest) {
            low = Math.min(low, least);
            high = Math.max(high, greatest);
        }
    }

    /**
     * Returns whether any element lies outside {@code least} to {@code least + width}, by collecting the sign bits of
     * differences, which the JIT vectorises. The width is not negative, and the differences may wrap around.
     */
    private static boolean anyOutside(long[] array, int from, int to, long least, long width) {
        long signs = 0;
        for (int i = from; i < to; i++) {
            long above = array[i] - least;
            signs |= above | (width - above);
        }
        return signs < 0;
    }

    private static boolean anyOutside(int[] array, int from, int to, int least, int width) {
        int signs = 0;
        for (int i = from; i < to; i++) {
            int above = array[i] - least;
            signs |= above | (width - above);
        }
        return signs < 0;
    }

    /**
     * Scans the quarters of a range side by side, because the processor then fetches from four places of memory at once. An
     * element costs two predictable branches: the JIT cannot vectorise a minimum that skips NaN, and with AVX2 its vector code for
     * {@link Math#min} is slower than this.
     */
    private void scanQuarters(Object array, int from, int to) {
        int quarter = (to - from) / 4;
        double oldMin = min;
        double oldMax = max;
        for (int at = from, end = from + quarter, next; at < end; at = next) {
            next = end - at > STRETCH ? at + STRETCH : end;
            if (array instanceof double[] doubles) {
                scanDoubles(doubles, at, next, quarter);
            } else {
                scanFloats((float[]) array, at, next, quarter);
            }
        }
        // 0.0 and -0.0 compare as equal. The first one counts, as in a scan in order.
        if (min == 0 && oldMin != 0) {
            min = firstZero(array, from, to);
        }
        if (max == 0 && oldMax != 0) {
            max = firstZero(array, from, to);
        }
        scan(array, from + 4 * quarter, to);
    }

    /** Returns the first zero, with its sign, of a range that has one. */
    private static double firstZero(Object array, int from, int to) {
        int at = from;
        if (array instanceof double[] doubles) {
            while (at < to - 1 && doubles[at] != 0) {
                at++;
            }
            return doubles[at];
        }
        float[] floats = (float[]) array;
        while (at < to - 1 && floats[at] != 0) {
            at++;
        }
        return floats[at];
    }

    private void scanDoubles(double[] array, int from, int to, int quarter) {
        double least = min;
        double greatest = max;
        for (int i = from; i < to; i++) {
            double a = array[i];
            double b = array[i + quarter];
            double c = array[i + 2 * quarter];
            double d = array[i + 3 * quarter];
            if (!(a >= least && b >= least && c >= least && d >= least)) {
                least = a < least ? a : least;
                least = b < least ? b : least;
                least = c < least ? c : least;
                least = d < least ? d : least;
                sawNaN |= Double.isNaN(a) || Double.isNaN(b) || Double.isNaN(c) || Double.isNaN(d);
            }
            if (a > greatest || b > greatest || c > greatest || d > greatest) {
                greatest = a > greatest ? a : greatest;
                greatest = b > greatest ? b : greatest;
                greatest = c > greatest ? c : greatest;
                greatest = d > greatest ? d : greatest;
            }
        }
        min = least;
        max = greatest;
    }

    private void scanFloats(float[] array, int from, int to, int quarter) {
        float least = (float) min;
        float greatest = (float) max;
        for (int i = from; i < to; i++) {
            float a = array[i];
            float b = array[i + quarter];
            float c = array[i + 2 * quarter];
            float d = array[i + 3 * quarter];
            if (!(a >= least && b >= least && c >= least && d >= least)) {
                least = a < least ? a : least;
                least = b < least ? b : least;
                least = c < least ? c : least;
                least = d < least ? d : least;
                sawNaN |= Float.isNaN(a) || Float.isNaN(b) || Float.isNaN(c) || Float.isNaN(d);
            }
            if (a > greatest || b > greatest || c > greatest || d > greatest) {
                greatest = a > greatest ? a : greatest;
                greatest = b > greatest ? b : greatest;
                greatest = c > greatest ? c : greatest;
                greatest = d > greatest ? d : greatest;
            }
        }
        min = least;
        max = greatest;
    }

    private void scanDoubles(double[] array, int from, int to) {
        double least = min;
        double greatest = max;
        for (int i = from; i < to; i++) {
            double value = array[i];
            if (!(value >= least)) {
                if (Double.isNaN(value)) {
                    sawNaN = true;
                } else {
                    least = value;
                }
            }
            if (value > greatest) {
                greatest = value;
            }
        }
        min = least;
        max = greatest;
    }

    private void scanFloats(float[] array, int from, int to) {
        float least = (float) min;
        float greatest = (float) max;
        for (int i = from; i < to; i++) {
            float value = array[i];
            if (!(value >= least)) {
                if (Float.isNaN(value)) {
                    sawNaN = true;
                } else {
                    least = value;
                }
            }
            if (value > greatest) {
                greatest = value;
            }
        }
        min = least;
        max = greatest;
    }

    private void scanLongs(long[] array, int from, int to, long flip) {
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        for (int i = from; i < to; i++) {
            least = Math.min(least, array[i] ^ flip);
            greatest = Math.max(greatest, array[i] ^ flip);
        }
        widen(least, greatest);
    }

    private void scanInts(int[] array, int from, int to, int flip) {
        int least = Integer.MAX_VALUE;
        int greatest = Integer.MIN_VALUE;
        for (int i = from; i < to; i++) {
            least = Math.min(least, array[i] ^ flip);
            greatest = Math.max(greatest, array[i] ^ flip);
        }
        widen(least, greatest);
    }

    private void scanShorts(short[] array, int from, int to, int flip) {
        int least = Integer.MAX_VALUE;
        int greatest = Integer.MIN_VALUE;
        for (int i = from; i < to; i++) {
            least = Math.min(least, array[i] ^ flip);
            greatest = Math.max(greatest, array[i] ^ flip);
        }
        widen(least, greatest);
    }

    private void scanBytes(byte[] array, int from, int to, int flip) {
        int least = Integer.MAX_VALUE;
        int greatest = Integer.MIN_VALUE;
        for (int i = from; i < to; i++) {
            least = Math.min(least, array[i] ^ flip);
            greatest = Math.max(greatest, array[i] ^ flip);
        }
        widen(least, greatest);
    }
}
