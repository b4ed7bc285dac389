package org.jadios.sst.write;

import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicInteger;
import org.jadios.core.config.Settings;
import org.jadios.storage.MemoryBudget;

/** The memory that one writing rank has for the steps that readers hold. All SST writers of a process share one budget. */
final class QueueMemory implements AutoCloseable {
    private static final AtomicInteger OPEN = new AtomicInteger();

    private final OptionalLong given;
    private final int ranksOnHost;

    QueueMemory(Settings settings, int ranksOnHost) {
        given = settings.maxBufferSize();
        this.ranksOnHost = ranksOnHost;
        OPEN.incrementAndGet();
    }

    /**
     * Returns the share of this memory that a step takes. Any one step that the process can afford counts as fitting, so that
     * the writer can prepare the next while it is read. Two jobs that stream to each other need that.
     */
    double load(long bytes) {
        int writers = Math.max(1, OPEN.get());
        long budget = MemoryBudget.STAGING.bytes();
        double share = (double) bytes / Math.max(1, given.orElse(budget / Math.max(ranksOnHost, writers)));
        return bytes <= budget / writers ? Math.min(1, share) : share;
    }

    /** Leaves the budget to the other writers. Call it once. */
    @Override
    public void close() {
        OPEN.decrementAndGet();
    }
}
