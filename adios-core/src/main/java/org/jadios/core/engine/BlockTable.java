package org.jadios.core.engine;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The list of one variable's blocks in one step, as primitive arrays: who wrote each block, its start and count, and
 * its min/max. Blocks are ordered by writer and then by put, and dimensions are row-major. The arrays are shared and
 * must not be changed. A value has no dimensions, and one block for each writer that stored it.
 *
 * @param ndim the number of dimensions
 * @param writers each block's rank
 * @param starts {@code ndim} numbers per block, meaningful only for global arrays
 * @param counts {@code ndim} numbers per block
 * @param minMax two little-endian elements per block, or null if they are not known. A block that is empty or all
 *     NaN has a minimum above its maximum.
 * @param flags the {@link BlockFlags} of each block, or null if all are 0
 */
@SuppressWarnings("ArrayRecordComponent")
public record BlockTable(
        int ndim, int[] writers, long[] starts, long[] counts, byte @Nullable [] minMax, byte @Nullable [] flags) {
    /** Describes blocks for whose min/max jadios cannot vouch. */
    public BlockTable(int ndim, int[] writers, long[] starts, long[] counts, byte @Nullable [] minMax) {
        this(ndim, writers, starts, counts, minMax, null);
    }

    /** Returns the table of a value that the given writers stored. */
    public static BlockTable ofValues(int[] writers) {
        return new BlockTable(0, writers, new long[0], new long[0], null);
    }

    /**
     * Joins tables of one variable, such as those of several writers or steps, into one that has their blocks in order. It
     * has min/max only if every block does.
     */
    public static BlockTable join(List<BlockTable> parts) {
        if (parts.size() == 1) {
            return parts.get(0);
        }
        int blocks = 0;
        int ndim = parts.get(0).ndim;
        boolean hasStarts = true;
        boolean hasMinMax = true;
        int pairSize = 0;
        for (BlockTable part : parts) {
            blocks = Math.addExact(blocks, part.size());
            hasStarts &= part.starts.length == part.counts.length;
            if (part.size() > 0) {
                hasMinMax &= part.minMax != null;
                pairSize = part.minMax == null ? 0 : part.minMax.length / part.size();
            }
        }
        int[] writers = new int[blocks];
        long[] counts = new long[Math.multiplyExact(blocks, ndim)];
        long[] starts = new long[hasStarts ? counts.length : 0];
        byte[] minMax = hasMinMax ? new byte[Math.multiplyExact(blocks, pairSize)] : null;
        byte[] flags = hasMinMax ? new byte[blocks] : null;
        int next = 0;
        for (BlockTable part : parts) {
            System.arraycopy(part.writers, 0, writers, next, part.size());
            System.arraycopy(part.counts, 0, counts, next * ndim, part.counts.length);
            if (hasStarts) {
                System.arraycopy(part.starts, 0, starts, next * ndim, part.starts.length);
            }
            if (minMax != null && part.minMax != null) {
                System.arraycopy(part.minMax, 0, minMax, next * pairSize, part.minMax.length);
            }
            if (flags != null && part.flags != null) {
                System.arraycopy(part.flags, 0, flags, next, part.size());
            }
            next += part.size();
        }
        return new BlockTable(ndim, writers, starts, counts, minMax, flags);
    }

    /** Returns the number of blocks. */
    public int size() {
        return writers.length;
    }
}
