package org.jadios.core.write;

import java.util.List;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.zip.CRC32C;
import org.jadios.aggregation.StagingBuffer;
import org.jadios.core.engine.BlockScan;
import org.jadios.core.engine.ClassPreloader;
import org.jadios.core.engine.Declaration;
import org.jadios.core.engine.DeferredBlocks;
import org.jadios.core.engine.Format;
import org.jadios.core.engine.StepSink;
import org.jadios.core.engine.WholeArray;
import org.jadios.core.engine.WriteRequest;
import org.jadios.core.kernel.ElementArray;
import org.jadios.core.kernel.MinMaxScanner;
import org.jadios.storage.BufferPool;
import org.jadios.storage.ByteBuilder;
import org.jadios.storage.MemoryBudget;
import org.jadios.storage.Workers;

/** Loads the classes that a step needs, while a process's first writer takes its lock. */
public final class WritePreloader extends ClassPreloader {
    private final Format format;

    private WritePreloader(Format format) {
        this.format = format;
    }

    /** Starts to load, unless the format has had a writer before. */
    public static void prepareStep(Format format) {
        new WritePreloader(format).start(format);
    }

    @Override
    protected void loadAll() {
        load(List.of(
                CutBack.class,
                WriteRequest.class,
                Workers.class,
                ByteBuilder.class,
                MemoryBudget.class,
                StagingBuffer.class,
                ElementArray.class));
        // Its tables take milliseconds to compute.
        new CRC32C().reset();
        load(format.classesOfFirstStep());
        load(List.of(
                StepProtocol.class,
                UnusedOperations.class,
                SchemaRegistry.class,
                StepContents.class,
                PendingVariable.class,
                DeferredBlocks.class,
                StepProposal.class,
                StepProposal.Claim.class,
                Declaration.class,
                StepSink.Step.class,
                BlockScan.class,
                WholeArray.class,
                MinMaxScanner.class,
                ThreadPoolExecutor.class,
                LinkedBlockingQueue.class));
        BufferPool.give(BufferPool.take());
    }
}
