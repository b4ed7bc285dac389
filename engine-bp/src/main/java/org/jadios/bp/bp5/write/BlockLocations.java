package org.jadios.bp.bp5.write;

import java.util.Arrays;
import org.jadios.core.engine.PutVariable;

/** Where this rank's blocks of the current step are stored. The tables are reused from step to step. */
final class BlockLocations {
    /** For each variable, the location in the step's stream and the stored size of each block. */
    private long[][] locations = {};

    private long[][] sizes = {};

    /** The variable and block of each location that still counts from the start of the staged bytes. */
    private int[] floating = new int[64];

    private int floatingCount;

    void clear() {
        floatingCount = 0;
    }

    /** Records a block whose location is final. */
    void set(PutVariable variable, int block, long location, long size) {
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

    /** Records a block at an offset from a place that {@link #settle} will give. */
    void setFloating(PutVariable variable, int block, long offset, long size) {
        set(variable, block, offset, size);
        if (floatingCount == floating.length) {
            floating = Arrays.copyOf(floating, 2 * floatingCount);
        }
        floating[floatingCount++] = variable.id();
        floating[floatingCount++] = block;
    }

    /** Fixes the floating blocks, whose offsets count from the given location. */
    void settle(long location) {
        for (int i = 0; i < floatingCount; i += 2) {
            locations[floating[i]][floating[i + 1]] += location;
        }
        floatingCount = 0;
    }

    long[] locations(PutVariable variable) {
        return locations[variable.id()];
    }

    long[] sizes(PutVariable variable) {
        return sizes[variable.id()];
    }
}
