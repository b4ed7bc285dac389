package org.jadios.core.query;

import java.util.Arrays;

/**
 * Finds the bounds of some doubles, and sums their differences from an origin and the squares of those. Used by one thread.
 *
 * <p>The JIT vectorises neither a floating-point reduction nor a loop over arrays at different offsets. So rows of the elements
 * are copied out, and added to rows of partial results. That also has no branch for noisy data to mislead.
 */
final class LaneSums {
    /**
     * The JIT's loops take 64 elements at a time, after up to 8 single ones, and what is left singly again. With 14 more than a
     * multiple of that, few are left, and rows that lie behind each other, with their headers, are aligned alike. 256 lanes take
     * half as long again.
     */
    private static final int LANES = 6 * 64 + 14;

    /** If the mean accounts for more of the squares than this, the deviation would lose over two digits. */
    private static final double MOST_OFFSET = 0.99;

    private final double[] row = new double[LANES];
    private final double[] nextRow = new double[LANES];
    private final double[] sums = new double[LANES];
    private final double[] squareSums = new double[LANES];
    private final double[] minima = new double[LANES];
    private final double[] maxima = new double[LANES];

    private double[] scratch = {};

    /** The results of {@link #take}. */
    double origin;

    double sum;
    double squares;
    double min;
    double max;

    /** Returns an array for the caller to prepare elements in. */
    double[] scratch(int length) {
        scratch = scratch.length < length ? new double[length] : scratch;
        return scratch;
    }

    /** Replaces the results with those of entries {@code from} to {@code to - 1}, of which there is one at least. */
    void take(double[] values, int from, int to) {
        double first = values[from];
        origin = isNear(first, values[(from + to) >>> 1]) && isNear(first, values[to - 1]) ? first : 0;
        sumUp(values, from, to);
        double offset = sum / (to - from);
        if (offset * sum > MOST_OFFSET * squares) {
            origin += offset;
            sumUp(values, from, to);
        }
    }

    private void sumUp(double[] values, int from, int to) {
        double first = values[from];
        sum = 0;
        squares = 0;
        min = first;
        max = first;
        int at = from;
        if (to - from >= 4 * LANES) {
            Arrays.fill(sums, 0);
            Arrays.fill(squareSums, 0);
            Arrays.fill(minima, first);
            Arrays.fill(maxima, first);
            for (; to - at >= 2 * LANES; at += 2 * LANES) {
                System.arraycopy(values, at, row, 0, LANES);
                System.arraycopy(values, at + LANES, nextRow, 0, LANES);
                addRows(row, nextRow, origin, sums, squareSums);
                widen(row, nextRow, minima, maxima);
            }
            joinLanes();
        }
        for (; at < to; at++) {
            double difference = values[at] - origin;
            add(difference, difference * difference, values[at], values[at]);
        }
    }

    /**
     * Two elements that are not near suggest a spread beside which the mean is not large. Zero is then the better origin: it
     * rounds no element, so a mean near zero keeps its digits.
     */
    private static boolean isNear(double first, double other) {
        return Math.abs(other - first) < Math.abs(first) / 2;
    }

    private static void addRows(double[] one, double[] other, double origin, double[] sums, double[] squareSums) {
        for (int i = 0; i < one.length; i++) {
            double a = one[i] - origin;
            double b = other[i] - origin;
            sums[i] += a + b;
            squareSums[i] += a * a + b * b;
        }
    }

    private static void widen(double[] one, double[] other, double[] minima, double[] maxima) {
        for (int i = 0; i < one.length; i++) {
            minima[i] = Math.min(minima[i], Math.min(one[i], other[i]));
            maxima[i] = Math.max(maxima[i], Math.max(one[i], other[i]));
        }
    }

    private void joinLanes() {
        for (int i = 0; i < LANES; i++) {
            add(sums[i], squareSums[i], minima[i], maxima[i]);
        }
    }

    /** The bounds mean nothing if there is a NaN, which the sums show. */
    private void add(double more, double moreSquares, double least, double greatest) {
        sum += more;
        squares += moreSquares;
        if (least < min) {
            min = least;
        }
        if (greatest > max) {
            max = greatest;
        }
    }
}
