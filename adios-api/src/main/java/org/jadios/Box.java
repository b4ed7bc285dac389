package org.jadios;

import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A rectangular region of an array: the indices {@code start[d] <= i < start[d] + count[d]}, slowest dimension first.
 * Immutable.
 */
public final class Box {
    /** The largest number of dimensions, which is also that of HDF5. */
    public static final int MAX_DIMENSIONS = 32;

    private final long[] start;
    private final long[] count;
    private final long elementCount;

    private Box(long[] start, long[] count) {
        this.start = start;
        this.count = count;
        if (start.length != count.length) {
            throw invalid("start and count differ in length");
        }
        if (count.length > MAX_DIMENSIONS) {
            throw invalid("it has more than " + MAX_DIMENSIONS + " dimensions");
        }
        boolean empty = false;
        for (int d = 0; d < count.length; d++) {
            if (start[d] < 0 || count[d] < 0) {
                throw invalid("a start or count is negative");
            }
            if (start[d] + count[d] < 0) {
                throw invalid("its end does not fit in 64 bits");
            }
            empty |= count[d] == 0;
        }
        long product = empty ? 0 : 1;
        for (long extent : count) {
            if (Math.multiplyHigh(product, extent) != 0 || product * extent < 0) {
                throw invalid("its number of elements does not fit in 64 bits");
            }
            product *= extent;
        }
        this.elementCount = product;
    }

    /** Returns the box with the given first index and extents. The arrays are copied. */
    public static Box of(long[] start, long[] count) {
        return new Box(start.clone(), count.clone());
    }

    /** Returns the 1-D box of {@code count} elements from {@code start}. */
    public static Box of(long start, long count) {
        return new Box(new long[] {start}, new long[] {count});
    }

    /**
     * Returns the box of the given extents that starts at 0, as the blocks of local and joined arrays do. The extents
     * are copied.
     */
    public static Box ofCount(long... count) {
        return new Box(new long[count.length], count.clone());
    }

    /** Returns the number of dimensions. */
    public int ndim() {
        return count.length;
    }

    /** Returns a copy of the first index. */
    public long[] start() {
        return start.clone();
    }

    /** Returns the first index along one dimension. */
    public long start(int dimension) {
        return start[dimension];
    }

    /** Returns a copy of the extents. */
    public long[] count() {
        return count.clone();
    }

    /** Returns the extent along one dimension. */
    public long count(int dimension) {
        return count[dimension];
    }

    /** Returns the index after the last along one dimension. */
    public long end(int dimension) {
        return start[dimension] + count[dimension];
    }

    /** Returns the number of elements, which is 1 for a box of no dimensions. */
    public long elementCount() {
        return elementCount;
    }

    /**
     * Returns whether this box lies inside an array of the given shape, and has as many dimensions. The shape is not
     * kept.
     */
    public boolean fitsIn(long... shape) {
        if (shape.length != count.length) {
            return false;
        }
        for (int d = 0; d < shape.length; d++) {
            if (end(d) > shape[d]) {
                return false;
            }
        }
        return true;
    }

    /** Returns the elements that both boxes hold, if there are any. */
    public Optional<Box> intersection(Box other) {
        if (other.ndim() != ndim()) {
            throw new UsageException("Cannot intersect " + this + " with " + other + ": their dimensions differ");
        }
        long[] first = new long[ndim()];
        long[] extents = new long[ndim()];
        for (int d = 0; d < first.length; d++) {
            first[d] = Math.max(start[d], other.start[d]);
            extents[d] = Math.min(end(d), other.end(d)) - first[d];
            if (extents[d] <= 0) {
                return Optional.empty();
            }
        }
        return Optional.of(new Box(first, extents));
    }

    private UsageException invalid(String reason) {
        return new UsageException("Invalid box, " + this + ": " + reason);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Box box && Arrays.equals(start, box.start) && Arrays.equals(count, box.count);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(start) + Arrays.hashCode(count);
    }

    @Override
    public String toString() {
        return "start " + Arrays.toString(start) + " count " + Arrays.toString(count);
    }
}
