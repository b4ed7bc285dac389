package org.jadios.core.kernel;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import org.jadios.Box;
import org.jspecify.annotations.Nullable;

/**
 * A search tree over many boxes, which finds those that intersect a given box without trying them all. Each node holds
 * the bounding box of its boxes, and splits them at the median of the dimension in which their starts differ most.
 * Immutable.
 */
public final class BoxIndex {
    private static final int LEAF = 8;

    private final int ndim;
    private final long[] starts;
    private final long[] counts;
    private final int[] order;
    private final long[] lows;
    private final long[] highs;

    /** Indexes {@code size} boxes, each given by {@code ndim} starts and counts. The arrays are kept, not copied. */
    public BoxIndex(int size, int ndim, long[] starts, long[] counts) {
        this.ndim = ndim;
        this.starts = starts;
        this.counts = counts;
        order = new int[size];
        Arrays.setAll(order, i -> i);
        int nodes = 4 * Integer.highestOneBit(Math.max(1, size / LEAF));
        lows = new long[nodes * ndim];
        highs = new long[nodes * ndim];
        build(1, 0, size);
    }

    /** Returns the numbers of the boxes that share an element with the given one, in rising order. */
    public int[] find(Box box) {
        IntStream.Builder found = IntStream.builder();
        find(1, 0, order.length, box, found);
        int[] numbers = found.build().toArray();
        Arrays.sort(numbers);
        return numbers;
    }

    /**
     * Returns a part of a box that none of the indexed boxes touches, or null if they cover all of it.
     *
     * @param effort how many intersections to examine at most, before giving up and returning null
     */
    public @Nullable Box findUncovered(Box box, long effort) {
        Deque<Box> open = new ArrayDeque<>(List.of(box));
        for (long left = effort; !open.isEmpty() && left >= 0; ) {
            Box rest = open.pop();
            int[] touching = find(rest);
            if (touching.length == 0) {
                return rest;
            }
            left -= touching.length;
            subtract(rest, touching[touching.length / 2], open);
        }
        return null;
    }

    /** Adds what remains of a box without indexed box number {@code i}, as at most two boxes for each dimension. */
    private void subtract(Box from, int i, Deque<Box> remainder) {
        long[] start = from.start();
        long[] count = from.count();
        for (int d = 0; d < ndim; d++) {
            long low = Math.max(from.start(d), starts[i * ndim + d]);
            long high = Math.min(from.end(d), starts[i * ndim + d] + counts[i * ndim + d]);
            long[][] slices = {{high, from.end(d)}, {from.start(d), low}};
            for (long[] slice : slices) {
                if (slice[0] < slice[1]) {
                    start[d] = slice[0];
                    count[d] = slice[1] - slice[0];
                    remainder.push(Box.of(start, count));
                }
            }
            start[d] = low;
            count[d] = high - low;
        }
    }

    /** Returns whether box number {@code i} of the given arrays shares an element with a box. */
    public static boolean meets(long[] starts, long[] counts, int i, Box box) {
        int ndim = box.ndim();
        for (int d = 0; d < ndim; d++) {
            long start = starts[i * ndim + d];
            if (Math.max(start, box.start(d)) >= Math.min(start + counts[i * ndim + d], box.end(d))) {
                return false;
            }
        }
        return true;
    }

    private void find(int node, int from, int to, Box box, IntStream.Builder found) {
        for (int d = 0; d < ndim; d++) {
            if (lows[node * ndim + d] >= box.end(d) || highs[node * ndim + d] <= box.start(d)) {
                return;
            }
        }
        if (to - from > LEAF) {
            int middle = (from + to) >>> 1;
            find(2 * node, from, middle, box, found);
            find(2 * node + 1, middle, to, box, found);
            return;
        }
        for (int i = from; i < to; i++) {
            if (meets(starts, counts, order[i], box)) {
                found.add(order[i]);
            }
        }
    }

    private void build(int node, int from, int to) {
        int widest = 0;
        long widestSpread = -1;
        for (int d = 0; d < ndim; d++) {
            long low = Long.MAX_VALUE;
            long lastStart = 0;
            long high = 0;
            for (int i = from; i < to; i++) {
                int at = order[i] * ndim + d;
                low = Math.min(low, starts[at]);
                lastStart = Math.max(lastStart, starts[at]);
                high = Math.max(high, starts[at] + counts[at]);
            }
            lows[node * ndim + d] = low;
            highs[node * ndim + d] = high;
            if (lastStart - low > widestSpread) {
                widestSpread = lastStart - low;
                widest = d;
            }
        }
        if (to - from > LEAF) {
            int middle = (from + to) >>> 1;
            if (widestSpread > 0) {
                select(from, to - 1, middle, widest);
            }
            build(2 * node, from, middle);
            build(2 * node + 1, middle, to);
        }
    }

    /**
     * Partially sorts a range by the starts along a dimension, so that position {@code k} holds its median
     * (quickselect).
     */
    private void select(int first, int last, int k, int dimension) {
        int left = first;
        int right = last;
        while (left < right) {
            long pivot = starts[order[(left + right) >>> 1] * ndim + dimension];
            int i = left;
            int j = right;
            while (i <= j) {
                while (starts[order[i] * ndim + dimension] < pivot) {
                    i++;
                }
                while (starts[order[j] * ndim + dimension] > pivot) {
                    j--;
                }
                if (i <= j) {
                    int swapped = order[i];
                    order[i++] = order[j];
                    order[j--] = swapped;
                }
            }
            if (j < k) {
                left = i;
            }
            if (k < i) {
                right = j;
            }
        }
    }
}
