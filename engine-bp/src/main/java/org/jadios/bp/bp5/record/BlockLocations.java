package org.jadios.bp.bp5.record;

import java.util.Arrays;
import org.jadios.DataType;
import org.jadios.core.engine.BlockScan;
import org.jadios.core.engine.PutVariable;
import org.jadios.core.kernel.MinMaxScanner;

/**
 * Collects, while a rank writes a step, where each of its blocks went and its min/max, for {@link RecordWriter} to
 * encode. The tables are reused from step to step.
 */
public final class BlockLocations {
    /** The tables of one variable, with room for at least its blocks. */
    static final class Blocks {
        /** The bytes of a block's min and max together, and the numbers of 64 bits that hold them. */
        final int pairBytes;

        final int pairWords;

        /** The location in the step's stream, and the stored size. */
        long[] locations = {};

        long[] sizes = {};
        long[] minMax = {};

        /** The {@link org.jadios.core.engine.BlockFlags}. */
        byte[] flags = {};

        private Blocks(int elementSize) {
            pairBytes = 2 * elementSize;
            pairWords = Math.max(1, pairBytes / Long.BYTES);
        }

        private void grow(int blocks) {
            locations = Arrays.copyOf(locations, blocks);
            sizes = Arrays.copyOf(sizes, blocks);
            flags = Arrays.copyOf(flags, blocks);
            minMax = Arrays.copyOf(minMax, Math.multiplyExact(blocks, pairWords));
        }
    }

    private Blocks[] byVariable = {};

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
        if (id >= byVariable.length) {
            byVariable = Arrays.copyOf(byVariable, 2 * id + 1);
        }
        Blocks blocks = byVariable[id];
        if (blocks == null) {
            blocks = new Blocks(variable.declaration().type().size());
            byVariable[id] = blocks;
        }
        if (block >= blocks.sizes.length) {
            blocks.grow(Math.max(2 * block + 1, variable.blockCount()));
        }
        blocks.locations[block] = location;
        blocks.sizes[block] = size;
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
        // Most steps have one batch, at their start.
        if (location != 0) {
            for (int i = 0; i < floatingCount; i += 2) {
                byVariable[floating[i]].locations[floating[i + 1]] += location;
            }
        }
        floatingCount = 0;
    }

    /**
     * Records the min/max of a block whose location is set, and whose elements have all been read. Several threads may do
     * so at once, for different blocks.
     */
    public void setMinMax(PutVariable variable, int block, BlockScan scan) {
        DataType<?, ?> type = variable.declaration().type();
        if (type.isReal()) {
            setMinMax(variable, block, scan.minMax(type));
        }
    }

    /** Like {@link #setMinMax(PutVariable, int, BlockScan)}, for a real type. */
    public void setMinMax(PutVariable variable, int block, MinMaxScanner scanner) {
        Blocks blocks = of(variable);
        scanner.store(blocks.minMax, block * blocks.pairWords);
        blocks.flags[block] = BlockScan.flagsOf(scanner);
    }

    /** Returns the tables of a variable that has had a block. */
    Blocks of(PutVariable variable) {
        return byVariable[variable.id()];
    }
}
