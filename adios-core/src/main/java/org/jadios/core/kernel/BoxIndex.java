package org.jadios.core.kernel;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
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

    /** The highest number among each node's boxes. */
    private final int[] lasts;

    /** Indexes {@code size} boxes, each given by {@code ndim} starts and counts. The arrays are kept, not copied. */
    public BoxIndex(int size, int ndim, long[] starts, long[] counts) {
        this.ndim = ndim;
        this.starts = starts;
        this.counts = counts;
        order = new int[size];
        for (int i = 0; i < size; i++) {
            order[i] = i;
        }
        int nodes = 4 * Integer.highestOneBit(Math.max(1, size / LEAF));
        lows = new long[nodes * ndim];
        highs = new long[nodes * ndim];
        lasts = new int[nodes];
        build(1, 0, size);
    }

    /** Returns the numbers of the boxes that share an element with the given one, in rising order. */
    public int[] find(Box box) {
        Found found = new Found();
        find(1, 0, order.length, box, found);
        int[] numbers = Arrays.copyOf(found.numbers, found.size);
        Arrays.sort(numbers);
        return numbers;
    }

    private static final class Found {
        int[] numbers = new int[LEAF];
        int size;

        void add(int number) {
            if (size == numbers.length) {
                numbers = Arrays.copyOf(numbers, 2 * size);
            }
            numbers[size++] = number;
        }
    }

    /** Returns the highest number of a box that shares an element with the given one, or {@code least} if none is higher. */
    int findLast(long[] start, long[] count, int least) {
        return findLast(1, 0, order.length, start, count, least);
    }

    private int findLast(int node, int from, int to, long[] start, long[] count, int least) {
        if (lasts[node] <= least) {
            return least;
        }
        for (int d = 0; d < ndim; d++) {
            if (lows[node * ndim + d] >= start[d] + count[d] || highs[node * ndim + d] <= start[d]) {
                return least;
            }
        }
        int last = least;
        if (to - from > LEAF) {
            int middle = (from + to) >>> 1;
            last = findLast(2 * node + 1, middle, to, start, count, last);
            return findLast(2 * node, from, middle, start, count, last);
        }
        for (int i = from; i < to; i++) {
            if (order[i] > last && meets(order[i], start, count)) {
                last = order[i];
            }
        }
        return last;
    }

    private boolean meets(int i, long[] start, long[] count) {
        for (int d = 0, at = i * ndim; d < ndim; d++, at++) {
            if (Math.max(starts[at], start[d]) >= Math.min(starts[at] + counts[at], start[d] + count[d])) {
                return false;
            }
        }
        return true;
    }

    /**
     * Returns whether box {@code i} of the given arrays comes before box {@code j} as the cells of a row-major grid do: both
     * have the same range along the first few dimensions, and along the next {@code i} ends before {@code j} begins. This order
     * is transitive, so no two boxes overlap in a list where each precedes the next.
     */
    public static boolean precedes(long[] starts, long[] counts, int ndim, int i, int j) {
        for (int a = i * ndim, b = j * ndim, end = a + ndim; a < end; a++, b++) {
            if (starts[a] != starts[b] || counts[a] != counts[b]) {
                return starts[a] + counts[a] <= starts[b];
            }
        }
        return false;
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

    /** Like {@link #find}, without an index: tries each of the boxes in the given arrays. */
    public static int[] scan(int size, long[] starts, long[] counts, Box box) {
        int[] numbers = new int[size];
        int found = 0;
        for (int i = 0; i < size; i++) {
            if (meets(starts, counts, i, box)) {
                numbers[found++] = i;
            }
        }
        return found == size ? numbers : Arrays.copyOf(numbers, found);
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

    private void find(int node, int from, int to, Box box, Found found) {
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
            lasts[node] = Math.max(lasts[2 * node], lasts[2 * node + 1]);
        } else {
            for (int i = from; i < to; i++) {
                lasts[node] = Math.max(lasts[node], order[i]);
            }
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
