package org.jadios.core.engine;

import org.jadios.Communicator;
import org.jadios.aggregation.RankGroups;
import org.jadios.aggregation.StagingBuffer;
import org.jadios.core.config.Settings;
import org.jadios.storage.MemoryBudget;
import org.jadios.storage.StoragePath;
import org.jadios.storage.Workers;

/**
 * What an engine is given to open a dataset for writing. Rank 0 has checked that the path is free or holds a dataset of
 * this format.
 *
 * @param append whether existing steps stay
 * @param comm the engine's own communicator, which the core closes with all that were made from it
 * @param groups the nodes of those ranks
 */
public record WriteRequest(
        StoragePath dataset, boolean append, Settings settings, Communicator comm, RankGroups groups, Workers workers) {
    private static final long DEFAULT_BUFFER = 32L << 20;

    /** Returns the number of aggregators: the user's, or the default. */
    public int aggregators() {
        int asked = settings.aggregators(comm.size());
        return asked > 0 ? asked : groups.defaultCount();
    }

    /**
     * Returns a stage for this rank that spills into the given folder, unless the user named another. By default the
     * node's ranks together stage at most a quarter of one heap, since thread ranks share theirs.
     */
    public StagingBuffer newStaging(StoragePath folder) {
        long share = MemoryBudget.STAGING.bytes() / groups.ranksOnNode();
        long limit = settings.maxBufferSize().orElse(settings.asyncWrite() ? share : Math.min(share, DEFAULT_BUFFER));
        return new StagingBuffer(
                limit, settings.spillDirectory().map(StoragePath::of).orElse(folder));
    }
}
