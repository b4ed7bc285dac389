package org.jadios.core.engine;

import java.nio.file.Path;
import org.jadios.Communicator;
import org.jadios.aggregation.RankGroups;
import org.jadios.aggregation.StagingBuffer;
import org.jadios.core.config.Settings;
import org.jadios.storage.MemoryBudget;
import org.jadios.storage.StoragePath;
import org.jadios.storage.Workers;
import org.jspecify.annotations.Nullable;

/**
 * What an engine is given to open a dataset for writing. The core holds the writer's lock, and has created the folder.
 *
 * @param dataset where to write. Unless this is an append, it holds no finished step: it may be a draft, which the core
 *     moves to its final name later. Changes through this path fail once another writer has taken the dataset over.
 * @param draft null, except for a draft in an object store, where nothing can be moved. Then {@code dataset} is the final path and
 *     may hold an old dataset, which must stay whole until {@link StepSink#publish}. Before it stores anything there, the sink
 *     makes this folder a dataset without steps, whose index has the identity that the published one will have.
 * @param name the last part of the dataset's final path
 * @param append whether existing steps stay
 * @param comm the engine's own communicator, which the core closes with all that were made from it
 * @param groups the nodes of those ranks
 * @param folder one that stays for the life of the writer, on the dataset's storage
 * @param token tells this writer from all others
 * @param predecessorMayReturn whether the last writer may only be frozen or cut off, so that writes which it had begun can
 *     still arrive in the files that it had open
 */
public record WriteRequest(
        StoragePath dataset,
        @Nullable StoragePath draft,
        String name,
        boolean append,
        Settings settings,
        Communicator comm,
        RankGroups groups,
        Workers workers,
        StoragePath folder,
        String token,
        boolean predecessorMayReturn,
        Advice advice) {
    private static final long DEFAULT_BUFFER = 32L << 20;

    /** Returns the number of aggregators: the user's, or the default. */
    public int aggregators() {
        int asked = settings.aggregators(comm.size());
        return asked > 0 ? asked : groups.defaultCount();
    }

    /**
     * Returns a staging buffer for this rank that spills beside the data, unless the user named another. By default the
     * node's ranks together stage at most a quarter of one heap, since thread ranks share theirs.
     */
    public StagingBuffer newStaging() {
        long share = MemoryBudget.STAGING.bytes() / groups.ranksOnNode();
        long limit = settings.maxBufferSize().orElse(settings.asyncWrite() ? share : Math.min(share, DEFAULT_BUFFER));
        Path spillDirectory = folder.storage().isObjectStore()
                ? settings.localDirectory()
                : settings.spillDirectory().orElse(null);
        return new StagingBuffer(limit, spillDirectory == null ? folder : StoragePath.of(spillDirectory));
    }
}
