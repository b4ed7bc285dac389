package org.jadios.bp.bp5.record;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.jadios.DataType;
import org.jadios.core.engine.BlockScan;
import org.jadios.core.engine.PutVariable;
import org.jadios.core.kernel.ElementArray;
import org.jspecify.annotations.Nullable;

/**
 * Collects, while a rank writes a step, where each of its blocks went and its min/max, for {@link RecordWriter} to
 * encode. The tables are reused from step to step.
 */
@SuppressWarnings("ByteBufferBackingArray") // The buffers wrap whole arrays.
public final class BlockLocations {
    /** For each variable, the location in the step's stream and the stored size of each block. */
    private long[][] locations = {};

    private long[][] sizes = {};

    /** For each variable, two elements per block. */
    private @Nullable ByteBuffer[] minMax = {};

    /**
     * The variable and block number of each floating block: one that is staged in memory, so that its location is not
     * final.
     */
    private int[] floating = new int[64];

    private int floatingCount;

    public void clear() {
        floatingCount = 0;
    }

    /** Records a block whose location is final. */
    public void set(PutVariable variable, int block, long location, long size) {
        int id = variable.id();
        if (id >= locations.length) {
            int known = locations.length;
            locations = Arrays.copyOf(locations, 2 * id + 1);
            sizes = Arrays.copyOf(sizes, locations.length);
            Arrays.fill(locations, known, locations.length, new long[0]);
        }
        if (block >= locations[id].length) {
            locations[id] = Arrays.copyOf(locations[id], 2 * block + 1);
            sizes[id] =
                    sizes[id] == null ? new long[locations[id].length] : Arrays.copyOf(sizes[id], locations[id].length);
        }
        locations[id][block] = location;
        sizes[id][block] = size;
    }

    /** Records a block by its offset among the staged bytes, whose location {@link #settle} gives later. */
    public void setFloating(PutVariable variable, int block, long offset, long size) {
        set(variable, block, offset, size);
        if (floatingCount == floating.length) {
            floating = Arrays.copyOf(floating, 2 * floatingCount);
        }
        floating[floatingCount++] = variable.id();
        floating[floatingCount++] = block;
    }

    /** Makes the locations of the staged blocks final, given where the staged bytes were written. */
    public void settle(long location) {
        for (int i = 0; i < floatingCount; i += 2) {
            locations[floating[i]][floating[i + 1]] += location;
        }
        floatingCount = 0;
    }

    /** Records the min/max of a block whose elements have all been read. */
    public void setMinMax(PutVariable variable, int block, BlockScan scan) {
        int id = variable.id();
        DataType<?, ?> type = variable.declaration().type();
        int pair = 2 * type.size();
        if (id >= minMax.length) {
            minMax = Arrays.copyOf(minMax, 2 * id + 1);
        }
        ByteBuffer pairs = minMax[id];
        if (pairs == null || pairs.capacity() <= (long) block * pair) {
            int length = Math.multiplyExact(2 * block + 1, pair);
            pairs = ElementArray.littleEndian(pairs == null ? new byte[length] : Arrays.copyOf(pairs.array(), length));
            minMax[id] = pairs;
        }
        scan.storeMinMax(type, pairs, block * pair);
    }

    byte[] minMax(PutVariable variable) {
        return Objects.requireNonNull(minMax[variable.id()]).array();
    }

    long[] locations(PutVariable variable) {
        return locations[variable.id()];
    }

    long[] sizes(PutVariable variable) {
        return sizes[variable.id()];
    }
}
