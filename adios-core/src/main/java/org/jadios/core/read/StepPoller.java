package org.jadios.core.read;

import org.jadios.AdiosException;
import org.jadios.core.engine.MetadataSource;
import org.jadios.core.engine.MetadataSource.Writer;
import org.jadios.storage.Host;
import org.jspecify.annotations.Nullable;

/**
 * Asks a stream's metadata for new steps, on rank 0, and allows for a writer on another host. While this host may only be
 * showing old bytes, a failure or the writer's end is not believed, and the writer counts as running.
 */
final class StepPoller {
    private final LateWrites late;
    private final boolean onSeveralNodes;
    private boolean writerSeen;

    /** The steps as of the last poll that succeeded, or -1 before the first question. */
    private long stepCount = -1;

    /** The {@link System#nanoTime} since which every poll has failed, or null. */
    private @Nullable Long failingSince;

    /** The same for polls that have found the writer ended. */
    private @Nullable Long endedSince;

    /**
     * Starts to follow a dataset that has just been opened.
     *
     * @param onSeveralNodes whether the stream has ranks on other hosts, which may see late even what was written here
     * @param unclosed whether the dataset had a writer at the open
     */
    StepPoller(LateWrites late, boolean onSeveralNodes, boolean unclosed) {
        this.late = late;
        this.onSeveralNodes = onSeveralNodes;
        writerSeen = unclosed;
    }

    /** Returns the number of steps that can be shown. */
    long stepCount(MetadataSource source) {
        if (stepCount < 0) {
            noteSteps(source);
        }
        return stepCount;
    }

    /** Polls for new steps, and returns what the writer is doing. */
    Writer refresh(MetadataSource source) {
        late.dataset().expire();
        if (source.isWrittenElsewhere()) {
            late.revalidate();
        }
        long now = System.nanoTime();
        Writer writer;
        try {
            writer = source.refresh();
        } catch (AdiosException e) {
            failingSince = failingSince == null ? now : failingSince;
            if (source.isWrittenElsewhere() && late.mayPass(e, failingSince)) {
                return Writer.RUNNING;
            }
            throw e;
        }
        failingSince = null;
        writerSeen |= writer == Writer.RUNNING;
        noteSteps(source);
        if (writer == Writer.RUNNING || !source.isWrittenElsewhere()) {
            endedSince = null;
            return writer;
        }
        // The mark that closes a dataset can show before its last steps do.
        endedSince = endedSince == null ? now : endedSince;
        return now - endedSince < Host.of(late.dataset()).cacheDelay().toNanos() ? Writer.RUNNING : writer;
    }

    private void noteSteps(MetadataSource source) {
        if (source.stepCount() > stepCount && (source.isWrittenElsewhere() || (onSeveralNodes && writerSeen))) {
            late.expectWithin(Host.of(late.dataset()).writeDelay().toNanos());
        }
        stepCount = source.stepCount();
    }
}
