package org.jadios.core.engine;

import org.jspecify.annotations.Nullable;

/**
 * The blocks of one variable in one step, by writer and then by put, in row-major dimension order. The arrays are
 * shared and never changed. A value has one block per writer that stored it, and no dimensions.
 *
 * @param ndim the number of dimensions
 * @param writers each block's rank
 * @param starts {@code ndim} numbers per block, used for global arrays alone
 * @param counts {@code ndim} numbers per block
 * @param minMax two little-endian elements per block, or null if they are not known. A block with nothing to count has
 *     a minimum above its maximum.
 */
@SuppressWarnings("ArrayRecordComponent")
public record BlockTable(int ndim, int[] writers, long[] starts, long[] counts, byte @Nullable [] minMax) {
    /** Returns the table of a value that the given writers stored. */
    public static BlockTable ofValues(int[] writers) {
        return new BlockTable(0, writers, new long[0], new long[0], null);
    }

    /** Returns the number of blocks. */
    public int size() {
        return writers.length;
    }
}
