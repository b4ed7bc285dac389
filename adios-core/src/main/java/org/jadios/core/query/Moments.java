package org.jadios.core.query;

import java.util.Optional;
import org.jadios.DataType;
import org.jadios.MinMax;
import org.jadios.Statistics;
import org.jadios.core.kernel.ElementArray;

/**
 * Collects the {@link Statistics} of some elements. Used by one thread at a time.
 *
 * <p>A short stretch is summed as differences from an origin near its elements, so a large mean costs no digits. Stretches
 * are joined by the pairwise rule of Chan, Golub and LeVeque. The mean is kept in two doubles and the deviation is never squared,
 * so neither 64-bit integers nor values near the ends of the range lose precision.
 */
final class Moments {
    private static final int STRETCH = 32_768;

    /** A smaller sum of squares may have lost digits to underflow. */
    private static final double LEAST_SQUARES = 1e-280;

    /** An integer of 64 bits without these is a double. */
    private static final long LOW_BITS = 0x7ff;

    private final DataType<?, ?> type;
    private long finite;
    private long nans;
    private long infinities;
    private long holes;
    private double mean;
    private double meanRest;
    private double deviation;
    private double min = Double.POSITIVE_INFINITY;
    private double max = Double.NEGATIVE_INFINITY;
    private long low = Long.MAX_VALUE;
    private long high = Long.MIN_VALUE;

    Moments(DataType<?, ?> type) {
        this.type = type;
    }

    void addHoles(long count) {
        holes = Math.addExact(holes, count);
    }

    /** Adds the first elements of a floating-point array. */
    void add(double[] values, int count, LaneSums lanes) {
        for (int from = 0; from < count; from += STRETCH) {
            int to = Math.min(count, from + STRETCH);
            if (!addOrdinary(values, from, to, lanes)) {
                addUnusual(values, from, to, lanes);
            }
        }
    }

    /** Adds a stretch unless it is unusual. The lanes have its sums either way. */
    private boolean addOrdinary(double[] values, int from, int to, LaneSums lanes) {
        lanes.take(values, from, to);
        boolean ordinary =
                lanes.squares <= Double.MAX_VALUE && (lanes.squares >= LEAST_SQUARES || lanes.min == lanes.max);
        if (ordinary) {
            widen(lanes.min, lanes.max);
            join(to - from, lanes.origin, lanes.sum / (to - from), deviationOf(lanes, to - from));
        }
        return ordinary;
    }

    /** Adds a stretch that has NaN or infinities, or whose squares overflow or underflow. */
    private void addUnusual(double[] values, int from, int to, LaneSums lanes) {
        double[] kept = lanes.scratch(STRETCH);
        int count = 0;
        for (int i = from; i < to; i++) {
            double value = values[i];
            if (Double.isFinite(value)) {
                kept[count++] = value;
            } else if (Double.isNaN(value)) {
                nans++;
            } else {
                infinities++;
            }
        }
        if (count == 0 || addOrdinary(kept, 0, count, lanes)) {
            return;
        }
        widen(lanes.min, lanes.max);
        int exponent = Math.getExponent(Math.max(-lanes.min, lanes.max));
        double scale = Math.scalb(1.0, -exponent);
        for (int i = 0; i < count; i++) {
            kept[i] *= scale;
        }
        lanes.take(kept, 0, count);
        double rounded = lanes.origin + lanes.sum / count;
        join(
                count,
                Math.scalb(rounded, exponent),
                Math.scalb(errorOfSum(lanes.origin, lanes.sum / count), exponent),
                Math.min(Math.scalb(deviationOf(lanes, count), exponent), Double.MAX_VALUE));
    }

    /** Adds the first {@linkplain Numbers keys} of an integer array. */
    void add(long[] keys, int count, LaneSums lanes) {
        double[] differences = lanes.scratch(STRETCH);
        for (int from = 0; from < count; from += STRETCH) {
            int length = Math.min(STRETCH, count - from);
            long base = keys[from] & ~LOW_BITS;
            long lowest = low;
            long highest = high;
            for (int i = 0; i < length; i++) {
                long key = keys[from + i];
                lowest = Math.min(lowest, key);
                highest = Math.max(highest, key);
                // In two halves, since the difference may not fit in 64 bits.
                differences[i] = (double) ((key >> 32) - (base >> 32)) * 0x1p32
                        + (double) ((key & 0xffffffffL) - (base & 0xffffffffL));
            }
            low = lowest;
            high = highest;
            lanes.take(differences, 0, length);
            double first = Numbers.rounded(type, base);
            join(
                    length,
                    first + lanes.origin,
                    errorOfSum(first, lanes.origin) + lanes.sum / length,
                    deviationOf(lanes, length));
        }
    }

    private static double deviationOf(LaneSums lanes, int count) {
        return Math.sqrt(Math.max(0, lanes.squares / count - (lanes.sum / count) * (lanes.sum / count)));
    }

    private void widen(double lowest, double highest) {
        min = Math.min(min, lowest);
        max = Math.max(max, highest);
    }

    /** Adds the elements of another. */
    void add(Moments other) {
        nans += other.nans;
        infinities += other.infinities;
        addHoles(other.holes);
        low = Math.min(low, other.low);
        high = Math.max(high, other.high);
        if (other.finite > 0) {
            widen(other.min, other.max);
            join(other.finite, other.mean, other.meanRest, other.deviation);
        }
    }

    /** Adds finite elements whose mean is the sum of two doubles. */
    private void join(long count, double otherMean, double otherRest, double otherDeviation) {
        double weight = (double) count / (double) (finite + count);
        double ownWeight = (double) finite / (double) (finite + count);
        // Half the distance cannot overflow, nor can the move from the heavier mean towards the lighter one.
        double halfDistance = (otherMean / 2 - mean / 2) + (otherRest - meanRest) / 2;
        boolean heavier = finite >= count;
        double base = heavier ? mean : otherMean;
        double move = heavier ? meanRest + halfDistance * (2 * weight) : otherRest - halfDistance * (2 * ownWeight);
        mean = base + move;
        meanRest = errorOfSum(base, move);
        double within = Math.hypot(deviation * Math.sqrt(ownWeight), otherDeviation * Math.sqrt(weight));
        deviation = Math.min(Math.hypot(within, halfDistance * (2 * Math.sqrt(weight * ownWeight))), Double.MAX_VALUE);
        finite += count;
    }

    /** Returns exactly what the rounding of {@code a + b} loses. */
    private static double errorOfSum(double a, double b) {
        return Math.abs(a) >= Math.abs(b) ? b - ((a + b) - a) : a - ((a + b) - b);
    }

    Statistics result() {
        if (finite == 0) {
            return new Statistics(0, nans, infinities, holes, Optional.empty(), Double.NaN, Double.NaN);
        }
        return new Statistics(
                finite,
                nans,
                infinities,
                holes,
                Optional.of(new MinMax(trueValue(min, low), trueValue(max, high))),
                mean,
                deviation);
    }

    /** Returns a bound in the class that {@link DataType#trueValue} gives for the type. */
    private Number trueValue(double floating, long key) {
        if (type == DataType.FLOAT32) {
            return (float) floating;
        } else if (Numbers.isFloating(type)) {
            return floating;
        }
        return trueValue(type, Numbers.integer(type, key).longValue());
    }

    private static <A> Number trueValue(DataType<A, ?> type, long bits) {
        A elements = ElementArray.decode(
                type, ElementArray.littleEndian(new byte[Long.BYTES]).putLong(0, bits));
        return type.trueValue((Number) type.element(elements, 0));
    }
}
