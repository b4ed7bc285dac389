package org.jadios.core.kernel;

import java.util.Arrays;
import org.jadios.Box;
import org.jadios.Selection;
import org.jadios.UsageException;

/** The elements of a box that a strided selection takes, which are numbered from 0 along each dimension. Immutable. */
public final class Sampling {
    private final Box box;
    private final long[] strides;

    private Sampling(Box box, long[] strides) {
        this.box = box;
        this.strides = strides;
    }

    /** Applies the strides of a selection, or else strides of 1, to the box that it resolves to. */
    public static Sampling of(Box box, Selection selection) {
        long[] strides = new long[box.ndim()];
        Arrays.fill(strides, 1);
        long[] given = selection.strides().orElse(strides);
        if (given.length != strides.length) {
            throw new UsageException("the strides %s do not fit its %s dimensions: give one for each"
                    .formatted(Arrays.toString(given), strides.length));
        }
        // A longer stride takes the same single element, and could overflow.
        Arrays.setAll(strides, d -> Math.min(given[d], Math.max(1, box.count(d))));
        return new Sampling(box, strides);
    }

    /** Returns the stride along a dimension. */
    public long stride(int dimension) {
        return strides[dimension];
    }

    /** Returns the number of the first sample at or after an index, which is also the number of those before it. */
    public long samplesBefore(int dimension, long index) {
        return -Math.floorDiv(box.start(dimension) - index, strides[dimension]);
    }

    /** Returns the index of a sample. */
    public long indexOf(int dimension, long sample) {
        return box.start(dimension) + sample * strides[dimension];
    }

    /** Returns all samples, whose extents are those of the result of a get. */
    public Box samples() {
        return samplesIn(box);
    }

    /** Returns the samples that lie in a part of the box. */
    public Box samplesIn(Box part) {
        long[] first = new long[strides.length];
        long[] count = new long[strides.length];
        for (int d = 0; d < first.length; d++) {
            first[d] = samplesBefore(d, part.start(d));
            count[d] = samplesBefore(d, part.end(d)) - first[d];
        }
        return Box.of(first, count);
    }

    /** Returns the smallest part of the box that holds the given samples, of which there is one at least. */
    public Box around(Box samples) {
        long[] start = new long[strides.length];
        long[] count = new long[strides.length];
        for (int d = 0; d < start.length; d++) {
            start[d] = indexOf(d, samples.start(d));
            count[d] = (samples.count(d) - 1) * strides[d] + 1;
        }
        return Box.of(start, count);
    }
}
