package org.jadios.core.query;

import java.util.Arrays;
import org.jadios.UsageException;

/** The counts of a histogram, to which several threads add. */
final class Bins {
    private final double[] edges;
    private final long[] counts;

    Bins(double[] edges) {
        this.edges = edges.clone();
        for (int i = 0; i < Math.max(2, edges.length); i++) {
            if (i >= edges.length || !Double.isFinite(edges[i]) || (i > 0 && edges[i] < edges[i - 1])) {
                throw new UsageException("a histogram needs two or more finite edges, in rising order");
            }
        }
        counts = new long[edges.length - 1];
    }

    /** Counts the first values of an array. */
    void add(double[] values, int count) {
        int last = counts.length - 1;
        double first = edges[0];
        double end = edges[last + 1];
        double scale = counts.length / (end - first);
        int[] found = new int[counts.length];
        for (int i = 0; i < count; i++) {
            double value = values[i];
            if (value >= first && value <= end) {
                // The guess is right for even bins, unless it is rounded the other way than an edge.
                int bin = Math.min(last, (int) ((value - first) * scale));
                found[value >= edges[bin] && value < edges[bin + 1] ? bin : search(value)]++;
            }
        }
        synchronized (this) {
            Arrays.setAll(counts, bin -> counts[bin] + found[bin]);
        }
    }

    /** Returns the last bin whose lower edge is not above a value. */
    private int search(double value) {
        int low = 0;
        for (int high = counts.length - 1; low < high; ) {
            int middle = (low + high + 1) >>> 1;
            if (edges[middle] <= value) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }

    synchronized long[] counts() {
        return counts;
    }
}
