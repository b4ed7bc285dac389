package org.jadios.core.read;

import java.util.List;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.zip.CRC32C;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.Memory;
import org.jadios.Selection;
import org.jadios.core.engine.BlockLayout;
import org.jadios.core.engine.BlockTable;
import org.jadios.core.engine.ClassPreloader;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.Format;
import org.jadios.core.engine.StoredRange;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;
import org.jadios.core.kernel.BoxWalk;
import org.jadios.core.kernel.ElementArray;
import org.jadios.core.kernel.MemoryPlacement;
import org.jadios.core.kernel.RunCopier;
import org.jadios.storage.BufferPool;
import org.jadios.storage.FilePool;
import org.jadios.storage.RecentChunks;
import org.jadios.storage.Workers;
import org.jadios.storage.WriterWatch;
import org.jspecify.annotations.Nullable;

/** Loads the classes that a reader needs, while a process opens its first dataset. */
public final class ReadPreloader extends ClassPreloader {
    private final @Nullable Format format;

    private ReadPreloader(@Nullable Format format) {
        this.format = format;
    }

    /** Starts to load what any open needs once it has found the dataset's format. */
    public static void prepareOpen() {
        new ReadPreloader(null).start("open");
    }

    /** Starts to load what a get needs. */
    static void prepareGet(Format format) {
        new ReadPreloader(format).start(format);
    }

    @Override
    protected void loadAll() {
        if (format == null) {
            load(List.of(
                    CoreReader.class,
                    DecodingReader.class,
                    OpenDataset.class,
                    Workers.class,
                    FilePool.class,
                    Catalog.class,
                    StepCache.class,
                    WriterWatch.class,
                    ElementArray.class));
            return;
        }
        load(List.of(
                CatalogLookup.class,
                Failures.class,
                ChunkCache.class,
                RecentChunks.class,
                GetBatch.class,
                DataType.class,
                VariableSpec.class));
        // Its tables take milliseconds to compute.
        new CRC32C().reset();
        load(format.classesOfFirstGet());
        load(List.of(
                Box.class,
                Selection.class,
                Selection.Internal.class,
                Memory.class,
                Memory.Internal.class,
                GetRequest.class,
                ChunkFetcher.class,
                RangeTable.class,
                RangeTable.Source.class,
                StoredRange.class,
                BlockTable.class,
                StoredVariable.class,
                StoredVariable.Chunks.class,
                BlockLayout.class));
        load(List.of(
                ResolvedSelection.class,
                MemoryPlacement.class,
                ReadPlanner.class,
                BoxWalk.class,
                FetchRound.class,
                RequestReader.class,
                PageVerifier.class,
                RunCopier.class,
                ThreadPoolExecutor.class,
                LinkedBlockingQueue.class));
        BufferPool.give(BufferPool.take());
    }
}
