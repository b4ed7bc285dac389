package org.jadios.core.query;

import java.util.List;
import java.util.function.Supplier;
import org.jadios.ReadBatch;
import org.jadios.ReadEngine;
import org.jadios.Variable;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.kernel.ChunkGrid;
import org.jadios.storage.Workers;
import org.jspecify.annotations.Nullable;

/** What a query needs of a reader beyond its public methods. Thread-safe. */
public interface QuerySource {
    /** Returns the reader. */
    ReadEngine reader();

    /** Returns the threads that read pieces. */
    Workers workers();

    /**
     * Returns a maker of batches for one pass over some variables. Each batch runs on the calling thread alone, since the other
     * threads have pieces of their own. Together they keep the chunks that the pass is in the middle of.
     */
    Supplier<ReadBatch> batches(int variables);

    /** Returns the grid that an array is stored in, or null if each block is stored by itself or must be decoded. */
    @Nullable
    ChunkGrid grid(Variable<?> variable, long step);

    /** Returns whether an array is stored through an operator or a filter. */
    boolean isCompressed(Variable<?> variable, long step);

    /** Adds to a message all that another process needs to read some cells of one step. */
    void export(List<Variable<?>> variables, List<Cell> cells, RankMessage.Out message);

    /** Returns the number by which the reader knows a block. That of a {@link SentPart} has only the blocks that it needs. */
    default int blockNumber(Variable<?> variable, int block) {
        return block;
    }
}
