package org.jadios.transport;

import org.jspecify.annotations.Nullable;

/**
 * Maps the ranks of a communicator to their numbers in the whole run. The numbers are a range of a table, which thread
 * ranks share. Without a table, the communicator has all ranks of the run in their own order.
 */
final class RankMapping {
    final int rank;
    final int size;

    private final int @Nullable [] table;
    private final int start;

    RankMapping(int @Nullable [] table, int start, int size, int rank) {
        this.table = table;
        this.start = start;
        this.size = size;
        this.rank = rank;
    }

    int inRun(int member) {
        return table == null ? member : table[start + member];
    }
}
