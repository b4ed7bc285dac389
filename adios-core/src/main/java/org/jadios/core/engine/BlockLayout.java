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
    private @Nullable BoxIndex index;
    private boolean searched;
    private boolean enlarged;

    private BlockLayout(StoredVariable stored) {
        this.stored = stored;
        BlockTable blocks = stored.blocks();
        Kind kind = stored.spec().kind();
        shape = stored.shape().clone();
        if (kind == Kind.LOCAL_VALUE) {
            ndim = 1;
            starts = Arrays.stream(blocks.writers()).asLongStream().toArray();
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
        for (int block = 0; block < size(); block++) {
            if (kind == Kind.JOINED_ARRAY) {
                starts[block * ndim + joined] = shape[joined];
                shape[joined] += counts[block * ndim + joined];
            }
            Box box = box(block);
            checkBytes(box);
            includeInShape(box);
        }
        Box whole = Box.ofCount(shape);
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

    /** ADIOS2 lets the ranks of one step give different shapes. The shape grows so that no stored element is out of reach. */
    private void includeInShape(Box box) {
        for (int d = 0; d < ndim && shape.length == ndim; d++) {
            if (box.end(d) > shape[d] && box.elementCount() > 0) {
                shape[d] = box.end(d);
                enlarged = true;
            }
        }
    }

    private void checkBytes(Box box) {
        // Half the range leaves room for rounding up to pages.
        if (box.elementCount() > Long.MAX_VALUE / 2 / Math.max(1, stored.spec().elementSize())) {
            throw new UsageException("the size of a block of " + box + " does not fit in 64 bits");
        }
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
     * block. The second builds an index, which later ones use.
     */
    public int[] find(Box box) {
        BoxIndex built = indexIfWorthwhile();
        if (built != null) {
            return built.find(box);
        }
        int[] blocks = new int[size()];
        int found = 0;
        for (int block = 0; block < blocks.length; block++) {
            if (BoxIndex.meets(starts, counts, block, box)) {
                blocks[found++] = block;
            }
        }
        return Arrays.copyOf(blocks, found);
    }

    private synchronized @Nullable BoxIndex indexIfWorthwhile() {
        if (index == null && searched && size() > FEW_BLOCKS) {
            index = new BoxIndex(size(), ndim, starts, counts);
        }
        searched = true;
        return index;
    }
}
