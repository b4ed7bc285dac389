package org.jadios.bp.bp5.record;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jadios.DataType;
import org.jadios.core.engine.BlockScan;
import org.jadios.core.engine.PutVariable;
import org.jadios.core.kernel.ElementArray;
import org.jadios.core.kernel.MinMaxScanner;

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
    private ByteBuffer[] minMax = {};

    /** For each variable, the {@link org.jadios.core.engine.BlockFlags} of each block. */
    private byte[][] flags = {};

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
        if (id >= locations.length || block >= locations[id].length) {
            makeRoom(variable, block);
        }
        locations[id][block] = location;
        sizes[id][block] = size;
    }

    private void makeRoom(PutVariable variable, int block) {
        int id = variable.id();
        if (id >= locations.length) {
            int known = locations.length;
            locations = Arrays.copyOf(locations, 2 * id + 1);
            sizes = Arrays.copyOf(sizes, locations.length);
            minMax = Arrays.copyOf(minMax, locations.length);
            flags = Arrays.copyOf(flags, locations.length);
            Arrays.fill(flags, known, flags.length, new byte[0]);
            Arrays.fill(locations, known, locations.length, new long[0]);
            Arrays.fill(sizes, known, sizes.length, new long[0]);
            Arrays.fill(minMax, known, minMax.length, ByteBuffer.allocate(0));
        }
        int blocks = 2 * block + 1;
        locations[id] = Arrays.copyOf(locations[id], blocks);
        sizes[id] = Arrays.copyOf(sizes[id], blocks);
        flags[id] = Arrays.copyOf(flags[id], blocks);
        int pairBytes =
                Math.multiplyExact(blocks, 2 * variable.declaration().type().size());
        minMax[id] = ElementArray.littleEndian(Arrays.copyOf(minMax[id].array(), pairBytes));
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

    /**
     * Records the min/max of a block whose location is set, and whose elements have all been read. Several threads may do
     * so at once, for different blocks.
     */
    public void setMinMax(PutVariable variable, int block, BlockScan scan) {
        DataType<?, ?> type = variable.declaration().type();
        flags[variable.id()][block] = scan.storeMinMax(type, minMax[variable.id()], 2 * type.size() * block);
    }

    /** Like {@link #setMinMax(PutVariable, int, BlockScan)}, for a real type. */
    public void setMinMax(PutVariable variable, int block, MinMaxScanner scanner) {
        int at = 2 * variable.declaration().type().size() * block;
        flags[variable.id()][block] = BlockScan.storeMinMax(scanner, minMax[variable.id()], at);
    }

    byte[] flags(PutVariable variable) {
        return flags[variable.id()];
    }

    byte[] minMax(PutVariable variable) {
        return minMax[variable.id()].array();
    }

    long[] locations(PutVariable variable) {
        return locations[variable.id()];
    }

    long[] sizes(PutVariable variable) {
        return sizes[variable.id()];
    }
}
