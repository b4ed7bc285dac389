package org.jadios.core.engine;

import java.util.Arrays;
import java.util.List;
import org.jadios.UnsupportedException;

/**
 * Where the chunks of one array are stored in one step. Each engine has its own type, which its {@link MetadataSource}
 * makes and its {@link DataSource} reads by. The core only keeps it and sends it on. It is immutable and refers to no open
 * file, so another rank or process can use it without opening the metadata.
 */
public interface ChunkLocations {
    /** The locations of an array that has nothing stored, or that cannot be read. */
    ChunkLocations NONE = new ChunkLocations() {
        @Override
        public void writeTo(RankMessage.Out message) {}

        @Override
        public ChunkLocations join(List<ChunkLocations> parts) {
            return this;
        }
    };

    /** Returns about how many bytes of heap these locations hold beyond a few numbers for each block, such as a table of chunks. */
    default long weight() {
        return 0;
    }

    /** Returns the locations of just some blocks, given by rising number, of an array that has a chunk for each block. */
    default ChunkLocations ofBlocks(int[] blocks) {
        throw new UnsupportedException("this format cannot be read in parts");
    }

    /** Returns locations that need to serve only some chunks of an array's grid, given by rising number. */
    default ChunkLocations ofChunks(long[] chunks) {
        return this;
    }

    /**
     * Returns the first block after the given one, up to a limit, that {@link DataSource#locate} may treat otherwise. Those before
     * it lie in the same file at their {@link #positions}, and any checksums have the same key and follow the elements directly.
     */
    default int endOfAlike(int block, int limit) {
        return block + 1;
    }

    /** Returns where each block begins in its file, unchecked. Needed only if {@link #endOfAlike} finds any blocks. */
    default long[] positions() {
        return new long[0];
    }

    /** Returns the entries of some blocks in a table that has one for each. */
    static long[] pick(long[] table, int[] blocks) {
        long[] picked = new long[blocks.length];
        Arrays.setAll(picked, i -> table[blocks[i]]);
        return picked;
    }

    /** Adds these locations to a message, from which {@link DataSource#readLocations} takes them. */
    void writeTo(RankMessage.Out message);

    /**
     * Returns the locations of all blocks of several parts of one array, in order. The parts are of this type, and this is
     * the first of them. Only an engine whose steps can be flattened into one needs it.
     */
    default ChunkLocations join(List<ChunkLocations> parts) {
        throw new UnsupportedException("this format cannot show several steps as one");
    }
}
