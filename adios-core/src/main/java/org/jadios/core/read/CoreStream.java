package org.jadios.core.read;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jadios.Communicator;
import org.jadios.DamagedException;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.Format;
import org.jadios.core.engine.MetadataSource;
import org.jadios.core.engine.RankMessage;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/**
 * The implementation of {@link StreamEngine} for all formats: a reader that goes from step to step while a writer may
 * still add some. Rank 0 polls for each step and tells the other ranks.
 */
public final class CoreStream extends CoreReader implements StreamEngine {
    private final Format format;
    private final @Nullable Duration pollInterval;
    private final LateWrites late;
    private final StepPoller poller;
    private final boolean flattened;

    /** The step that the last call waited for, and the {@link System#nanoTime} of the first such call. */
    private long awaitedStep = -1;

    private long awaitedSince;

    private CoreStream(Format format, OpenDataset dataset, Settings settings, LateWrites late, boolean onSeveralNodes) {
        super(dataset);
        this.format = format;
        this.late = late;
        pollInterval = settings.pollInterval().orElse(null);
        flattened = dataset.info().flattened() && !settings.ignoreFlatten();
        poller = new StepPoller(late, onSeveralNodes, dataset.info().unclosed());
    }

    /** Opens a dataset to follow, on a communicator that the stream then owns. Collective. */
    public static StreamEngine follow(
            Format format, Path path, StoragePath dataset, Settings settings, Communicator comm) {
        boolean onSeveralNodes;
        try (Communicator node = comm.splitByNode()) {
            onSeveralNodes = node.size() < comm.size();
        }
        LateWrites late = new LateWrites(dataset);
        return new DecodingStream(new CoreStream(
                format,
                OpenDataset.open(format, path, late.dataset(), settings, comm, late),
                settings,
                late,
                onSeveralNodes));
    }

    @Override
    public StepStatus beginStep(Duration timeout) {
        Catalog catalog = dataset.catalog();
        long next = catalog.stepCount();
        dataset.lookup().moveTo(-1);
        try {
            catalog.checkOpen();
            dataset.comm().barrier();
            RankMessage.In found = new RankMessage.In(Failures.fromRoot(dataset.comm(), () -> poll(next, timeout)));
            StepStatus status = StepStatus.valueOf(found.getString());
            if (status == StepStatus.OK) {
                format.shareSteps(dataset.comm());
                long fingerprint = found.getLong();
                late.expectWithin(found.getLong());
                if (late.areExpected()) {
                    late.revalidate();
                }
                enter(new Catalog.StepFingerprint(next, fingerprint));
            }
            return status;
        } catch (RuntimeException e) {
            throw dataset.lookup().failed("begin step " + next, e);
        }
    }

    /**
     * Loads a step and makes it the current one. If the step is damaged, this fails and the next call goes on to the
     * step after it. After any other failure, the next call tries the same step again.
     */
    private void enter(Catalog.StepFingerprint step) {
        Catalog catalog = dataset.catalog();

        if (dataset.comm().rank() != 0) {
            // Rank 0 has done so when it looked for the step.
            late.dataset().expire();
        }
        catalog.advance(step.step() + 1, step);
        try {
            catalog.load(dataset.comm(), List.of(step.step()));
        } catch (RuntimeException e) {
            if (!(e instanceof DamagedException)) {
                catalog.advance(step.step(), step);
            }
            throw e;
        }
        dataset.lookup().moveTo(step.step());
    }

    private byte[] poll(long next, Duration timeout) {
        if (awaitedStep != next) {
            awaitedStep = next;
            awaitedSince = System.nanoTime();
        }
        PollDeadline deadline = new PollDeadline(timeout, pollInterval, awaitedSince);
        byte[] answer = pollOnce(next, deadline.hasPassed());
        while (answer.length == 0) {
            answer = pollOnce(next, !deadline.pause() || deadline.hasPassed());
        }
        return answer;
    }

    /**
     * Returns a message with the status and, for a new step, its fingerprint and how long its bytes may take to arrive. It is empty if the caller should poll
     * again.
     */
    private byte[] pollOnce(long next, boolean last) {
        Catalog catalog = dataset.catalog();
        synchronized (catalog) {
            MetadataSource source = catalog.source();
            boolean known = next < poller.stepCount(source) && !flattened;
            MetadataSource.Writer writer = known ? MetadataSource.Writer.RUNNING : poller.refresh(source);
            // Flattened steps are shown as one step, which is complete only when the writer has ended.
            boolean ready = next < poller.stepCount(source) && !(flattened && writer == MetadataSource.Writer.RUNNING);
            if (ready) {
                long fingerprint = late.await(() -> source.fingerprint(next));
                late.awaitCheck(catalog::checkUnchanged);
                return new RankMessage.Out()
                        .putString(StepStatus.OK.name())
                        .putLong(fingerprint)
                        .putLong(late.timeLeft())
                        .toArray();
            }
            if (writer == MetadataSource.Writer.RUNNING && !last) {
                return new byte[0];
            }
            late.awaitCheck(catalog::checkUnchanged);
            StepStatus status = switch (writer) {
                case RUNNING -> StepStatus.NOT_READY;
                case CLOSED -> StepStatus.END_OF_STREAM;
                case DIED -> StepStatus.WRITER_DIED;
            };
            return new RankMessage.Out().putString(status.name()).toArray();
        }
    }

    @Override
    public long currentStep() {
        return dataset.lookup().attempt(() -> "tell the current step", dataset.lookup()::currentStep);
    }
}
