package org.jadios.transport;

import org.jspecify.annotations.Nullable;

/** A communicator's ranks in the whole run: a stretch of a table that thread ranks share, or without one all ranks. */
final class Members {
    final int rank;
    final int size;

    private final int @Nullable [] table;
    private final int start;

    Members(int @Nullable [] table, int start, int size, int rank) {
        this.table = table;
        this.start = start;
        this.size = size;
        this.rank = rank;
    }

    int inRun(int member) {
        return table == null ? member : table[start + member];
    }
}
