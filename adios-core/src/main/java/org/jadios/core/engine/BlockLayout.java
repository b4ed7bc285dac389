package org.jadios.core.engine;

import java.util.Arrays;
import org.jadios.Box;
import org.jadios.DamagedException;
import org.jadios.Kind;
import org.jadios.UsageException;
import org.jadios.core.kernel.BoxIndex;
import org.jspecify.annotations.Nullable;

/**
 * Where each block of a stored variable lies in its array, for readers that look for the blocks in a box. It checks the
 * stored extents against overflow and works out the starts of joined blocks. A local value counts as a 1-D array with
 * one element for each writer. Thread-safe.
 */
public final class BlockLayout {
    private static final int FEW_BLOCKS = 32;

    private final StoredVariable stored;
    private final int ndim;
    private final long[] shape;
    private final long[] starts;
    private final long[] counts;
    private final long elementCount;
    private @Nullable BoxIndex index;
    private boolean searched;
    private boolean enlarged;
    private boolean ordered = true;

    /** The numbers of the blocks that are not empty, and their elements in all if they are ordered. */
    private int[] filled;

    private int filledCount;
    private long filledElements;

    private BlockLayout(StoredVariable stored) {
        this.stored = stored;
        BlockTable blocks = stored.blocks();
        Kind kind = stored.spec().kind();
        shape = stored.shape().clone();
        if (kind == Kind.LOCAL_VALUE) {
            ndim = 1;
            starts = new long[blocks.size()];
            for (int block = 0; block < starts.length; block++) {
                starts[block] = blocks.writers()[block];
            }
            counts = new long[starts.length];
            Arrays.fill(counts, 1);
        } else {
            ndim = blocks.ndim();
            counts = blocks.counts();
            starts = kind == Kind.GLOBAL_ARRAY ? blocks.starts() : new long[counts.length];
        }
        int joined = stored.joinedDimension();
        if (kind == Kind.JOINED_ARRAY) {
            shape[joined] = 0;
        }
        if (ndim > Box.MAX_DIMENSIONS) {
            throw new UsageException("it has more than " + Box.MAX_DIMENSIONS + " dimensions");
        }
        // Half the range leaves room for rounding up to pages.
        long mostElements = Long.MAX_VALUE / 2 / Math.max(1, stored.spec().elementSize());
        int size = size();
        filled = new int[size];
        for (int block = 0; block < size; block++) {
            add(block, kind == Kind.JOINED_ARRAY ? joined : -1, mostElements);
            if (block == 0
                    && filledCount == 1
                    && ndim > 0
                    && shape.length == ndim
                    && (kind == Kind.GLOBAL_ARRAY || (kind == Kind.JOINED_ARRAY && joined == 0))) {
                block += addStacked(kind == Kind.JOINED_ARRAY, mostElements);
            }
        }
        filled = filledCount == size ? filled : Arrays.copyOf(filled, filledCount);
        Box whole = Box.ofCount(shape);
        elementCount = whole.elementCount();
        if (kind != Kind.LOCAL_ARRAY && whole.ndim() != ndim) {
            throw new UsageException("the shape " + Arrays.toString(shape) + " has not " + ndim + " dimensions");
        }
    }

    /** Returns the layout of a variable, or reports damage if its stored extents are impossible. */
    public static BlockLayout of(StoredVariable stored) {
        try {
            return new BlockLayout(stored);
        } catch (UsageException e) {
            throw new DamagedException("the stored extents are impossible: " + e.getMessage(), e);
        }
    }

    /** Places and checks a block, and makes a {@link Box} of it only if its numbers are suspiciously large or negative. */
    private void add(int block, int joined, long mostElements) {
        int at = block * ndim;
        if (joined >= 0) {
            starts[at + joined] = shape[joined];
            shape[joined] += counts[at + joined];
        }
        long elements = 1;
        long signs = 0;
        long factors = 0;
        for (int i = at; i < at + ndim; i++) {
            signs |= starts[i] | (starts[i] + counts[i]);
            factors |= elements | counts[i];
            elements *= counts[i];
        }
        if (signs < 0 || factors >>> 31 != 0 || elements > mostElements) {
            Box box = box(block);
            elements = box.elementCount();
            if (elements > mostElements) {
                throw new UsageException("the size of a block of " + box + " does not fit in 64 bits");
            }
        }
        if (elements > 0) {
            includeInShape(at);
            ordered = ordered
                    && (filledCount == 0 || BoxIndex.precedes(starts, counts, ndim, filled[filledCount - 1], block));
            filled[filledCount++] = block;
            filledElements += elements;
        }
    }

    /**
     * Does what {@link #add} would for the blocks after the first, for as long as they just follow it along the first dimension,
     * as particles do. Returns their number. Without calls, a new JVM runs this loop in a fraction of the time.
     */
    private int addStacked(boolean joined, long mostElements) {
        long row = filledElements / counts[0];
        long mostRows = mostElements / row;
        long limit = joined ? Long.MAX_VALUE : shape[0];
        long end = starts[0] + counts[0];
        long rows = 0;
        int block = 1;
        for (int at = ndim; block < filled.length; block++, at += ndim) {
            long start = joined ? end : starts[at];
            long count = counts[at];
            int d = 1;
            while (d < ndim && starts[at + d] == starts[d] && counts[at + d] == counts[d]) {
                d++;
            }
            if (d < ndim || start < end || count <= 0 || count > limit - start || count > mostRows) {
                break;
            }
            if (joined) {
                starts[at] = start;
            }
            filled[block] = block;
            end = start + count;
            rows += count;
        }
        shape[0] = joined ? end : shape[0];
        filledCount = block;
        filledElements += rows * row;
        return block - 1;
    }

    /** ADIOS2 lets the ranks of one step give different shapes. The shape grows so that no stored element is out of reach. */
    private void includeInShape(int at) {
        for (int d = 0; d < ndim && shape.length == ndim; d++) {
            if (starts[at + d] + counts[at + d] > shape[d]) {
                shape[d] = starts[at + d] + counts[at + d];
                enlarged = true;
            }
        }
    }

    /** Returns true if the blocks follow each other like the cells of a grid, and so cannot overlap. */
    public boolean isOrdered() {
        return ordered || stored.spec().kind() == Kind.JOINED_ARRAY;
    }

    /** Returns true if the blocks are known to cover a box exactly once, without looking at any. */
    public boolean coversExactly(Box box) {
        return isOrdered() && isWhole(box) && filledElements == elementCount;
    }

    private boolean isWhole(Box box) {
        return box.elementCount() == elementCount && elementCount > 0 && box.fitsIn(shape);
    }

    /** Returns the number of dimensions of a block. */
    public int ndim() {
        return ndim;
    }

    /** Returns the starts of all blocks, one after another. The array is shared and must not be changed. */
    public long[] starts() {
        return starts;
    }

    /** Returns the extents of all blocks, likewise. */
    public long[] counts() {
        return counts;
    }

    /** Returns about how many bytes of heap this layout and its variable hold. */
    public long weight() {
        long weight = 512 + size() * (80L + 24L * ndim);
        if (stored.content() instanceof StoredVariable.Chunks chunks) {
            return weight + chunks.locations().weight();
        }
        for (byte[] element : ((StoredVariable.Values) stored.content()).elements()) {
            weight += element.length;
        }
        return weight;
    }

    /** Returns the variable as it is stored. */
    public StoredVariable stored() {
        return stored;
    }

    /**
     * Returns the shape, where a joined dimension is the sum of the blocks. Empty for a local array or global value.
     */
    public long[] shape() {
        return shape.clone();
    }

    /** Returns whether {@link #shape} is larger than the stored shape, because a block lies outside that. */
    public boolean isEnlarged() {
        return enlarged;
    }

    /** Returns the number of blocks. */
    public int size() {
        return stored.blocks().size();
    }

    /** Returns the box that a block covers. The blocks of a local array all start at 0. */
    public Box box(int block) {
        int from = block * ndim;
        return Box.of(Arrays.copyOfRange(starts, from, from + ndim), Arrays.copyOfRange(counts, from, from + ndim));
    }

    /**
     * Returns the numbers of the blocks that share an element with a box, in rising order. The first search tries every
     * block. The second builds an index, which later ones use. The array must not be changed.
     */
    public int[] find(Box box) {
        if (isWhole(box)) {
            return filled;
        }
        // An index is no help to a box that has a good part of all elements.
        BoxIndex built = box.elementCount() > elementCount / 8 ? null : indexIfWorthwhile();
        return built != null ? built.find(box) : BoxIndex.scan(size(), starts, counts, box);
    }

    private synchronized @Nullable BoxIndex indexIfWorthwhile() {
        if (index == null && searched && size() > FEW_BLOCKS) {
            index = new BoxIndex(size(), ndim, starts, counts);
        }
        searched = true;
        return index;
    }
}
