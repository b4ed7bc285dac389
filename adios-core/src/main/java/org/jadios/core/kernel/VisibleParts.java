package org.jadios.core.kernel;

import java.util.Arrays;
import org.jadios.Box;

/**
 * What can be seen of some blocks inside a box, if later blocks hide earlier ones. The parts do not overlap, so a reader can
 * copy them in any order and on any thread.
 */
public final class VisibleParts {
    private final int ndim;
    private int size;
    private int[] blocks;
    private long[] starts;
    private long[] counts;

    private VisibleParts(int ndim, int capacity) {
        this.ndim = ndim;
        blocks = new int[capacity];
        starts = new long[capacity * ndim];
        counts = new long[capacity * ndim];
    }

    /**
     * Works out the parts.
     *
     * @param blocks the numbers of the blocks that meet the box, in rising order
     * @param starts of all blocks, as are the counts
     */
    public static VisibleParts of(int[] blocks, long[] starts, long[] counts, Box box) {
        VisibleParts inBox = new VisibleParts(box.ndim(), blocks.length);
        for (int block : blocks) {
            inBox.addInside(box, block, starts, counts);
        }
        return inBox.formAGrid() ? inBox : inBox.withoutHidden();
    }

    /** Returns the number of parts. */
    public int size() {
        return size;
    }

    /** Returns the block of which a part shows elements. */
    public int block(int part) {
        return blocks[part];
    }

    /** Returns the parts' starts, one after another. */
    public long[] starts() {
        return starts;
    }

    /** Returns the parts' extents, one after another. */
    public long[] counts() {
        return counts;
    }

    private void addInside(Box box, int block, long[] allStarts, long[] allCounts) {
        int at = add(block, allStarts, allCounts, block * ndim);
        for (int d = 0; d < ndim; d++) {
            long end = Math.min(starts[at + d] + counts[at + d], box.end(d));
            starts[at + d] = Math.max(starts[at + d], box.start(d));
            counts[at + d] = end - starts[at + d];
        }
    }

    /** Appends a part, and returns where its start and count are. */
    private int add(int block, long[] fromStarts, long[] fromCounts, int at) {
        if (size == blocks.length) {
            blocks = Arrays.copyOf(blocks, 2 * size + 1);
            starts = Arrays.copyOf(starts, Math.multiplyExact(blocks.length, ndim));
            counts = Arrays.copyOf(counts, starts.length);
        }
        blocks[size] = block;
        System.arraycopy(fromStarts, at, starts, size * ndim, ndim);
        System.arraycopy(fromCounts, at, counts, size * ndim, ndim);
        return size++ * ndim;
    }

    /** Returns whether the parts are cells of a grid, in any order. Most are, and that is much cheaper to see than overlaps. */
    private boolean formAGrid() {
        int[] order = RowOrder.of(starts, size, ndim, ndim);
        for (int i = 1; i < size; i++) {
            if (!BoxIndex.precedes(starts, counts, ndim, order[i - 1], order[i])) {
                return false;
            }
        }
        return true;
    }

    private VisibleParts withoutHidden() {
        BoxIndex index = new BoxIndex(size, ndim, starts, counts);
        VisibleParts visible = new VisibleParts(ndim, size);
        VisibleParts pending = new VisibleParts(ndim, 2 * ndim);
        long[] start = new long[ndim];
        long[] count = new long[ndim];
        for (int part = 0; part < size; part++) {
            pending.add(blocks[part], starts, counts, part * ndim);
            while (pending.size > 0) {
                pending.size--;
                System.arraycopy(pending.starts, pending.size * ndim, start, 0, ndim);
                System.arraycopy(pending.counts, pending.size * ndim, count, 0, ndim);
                int later = index.findLast(start, count, part);
                if (later == part) {
                    visible.add(blocks[part], start, count, 0);
                } else {
                    subtract(later, blocks[part], start, count, pending);
                }
            }
        }
        return visible;
    }

    /** Adds what remains of a box without one of these parts, as at most two boxes for each dimension. Changes the box. */
    private void subtract(int part, int block, long[] start, long[] count, VisibleParts remainder) {
        for (int d = 0; d < ndim; d++) {
            long end = start[d] + count[d];
            long low = Math.max(start[d], starts[part * ndim + d]);
            long high = Math.min(end, starts[part * ndim + d] + counts[part * ndim + d]);
            if (start[d] < low) {
                count[d] = low - start[d];
                remainder.add(block, start, count, 0);
            }
            if (high < end) {
                start[d] = high;
                count[d] = end - high;
                remainder.add(block, start, count, 0);
            }
            start[d] = low;
            count[d] = high - low;
        }
    }
}
