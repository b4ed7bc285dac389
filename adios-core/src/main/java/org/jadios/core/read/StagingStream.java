package org.jadios.core.read;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jadios.AdiosException;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.Reduction;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.engine.Staging;
import org.jadios.core.engine.Subscription;
import org.jadios.storage.StoragePath;

/**
 * The implementation of {@link StreamEngine} for a {@link Staging} engine, whose steps are in the writer's memory. Only the
 * current step can be read, and it is released when all ranks are done with it.
 */
public final class StagingStream extends CoreReader implements StreamEngine {
    /** A rank may be closing on account of an exception, so rank 0 waits no longer than this for the others. */
    private static final long CLOSE_WAIT_MILLIS = 5000;

    private static final int CLOSED_TAG = 0;

    private final Subscription subscription;

    /** Tells rank 0 when the others have closed. It outlives the dataset's communicator, which is its duplicate. */
    private final Communicator openRanks;

    private boolean holdsStep;
    private boolean closed;

    private StagingStream(OpenDataset dataset, Subscription subscription, Communicator openRanks) {
        super(dataset);
        this.openRanks = openRanks;
        this.subscription = subscription;
    }

    /** Attaches to a writer, on a communicator that the stream then owns. Collective. */
    public static StreamEngine attach(
            String engine, Staging staging, Path path, StoragePath name, Settings settings, Communicator comm) {
        if (settings.selectedSteps().isPresent()) {
            throw new UnsupportedException("SelectSteps does not apply to the " + engine + " engine");
        }
        Subscription subscription = staging.subscribe(name, settings, comm);
        try {
            OpenDataset dataset = OpenDataset.of(subscription, engine, path, name, settings, comm.duplicate());
            return new DecodingStream(new StagingStream(dataset, subscription, comm));
        } catch (RuntimeException | Error e) {
            subscription.close();
            throw e;
        }
    }

    @Override
    public StepStatus beginStep(Duration timeout) {
        Catalog catalog = dataset.catalog();
        Communicator comm = dataset.comm();
        dataset.lookup().moveTo(-1);
        try {
            if (release(true)) {
                return StepStatus.WRITER_DIED;
            }
            RankMessage.In found = new RankMessage.In(Failures.fromRoot(
                    comm,
                    () -> new RankMessage.Out()
                            .putString(subscription.awaitStep(timeout).name())
                            .putLong(subscription.stepCount())
                            .toArray()));
            StepStatus status = StepStatus.valueOf(found.getString());
            if (status == StepStatus.OK) {
                long step = found.getLong() - 1;
                holdsStep = true;
                catalog.releaseBefore(step);
                catalog.advance(step + 1, null);
                catalog.load(comm, List.of(step));
                dataset.lookup().moveTo(step);
            }
            return status;
        } catch (RuntimeException e) {
            throw dataset.lookup().failed("begin the next step", e);
        }
    }

    @Override
    public void releaseStep() {
        try {
            release(false);
        } catch (RuntimeException e) {
            throw dataset.lookup().failed("release the step", e);
        }
    }

    /** Releases the step once all ranks are here, and returns whether any of them has lost the writer. */
    private boolean release(boolean beginsNext) {
        Catalog catalog = dataset.catalog();
        catalog.checkOpen();
        catalog.releaseBefore(catalog.stepCount());
        int[] mine = {subscription.hasLostWriter() ? 1 : 0, beginsNext ? 1 : 0, beginsNext ? 0 : 1};
        int[] any = dataset.comm().size() == 1 ? mine : dataset.comm().allReduce(DataType.INT32, mine, Reduction.MAX);
        holdsStep = false;
        if (dataset.comm().rank() == 0) {
            subscription.releaseStep();
        }
        if (any[1] == any[2]) {
            throw new UsageException(
                    "some ranks called releaseStep while others called beginStep: both are collective");
        }
        return any[0] == 1;
    }

    @Override
    public long currentStep() {
        return dataset.lookup().attempt(() -> "tell the current step", dataset.lookup()::currentStep);
    }

    /** Rank 0 keeps the step for as long as another rank may still read it. */
    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        if (!holdsStep || dataset.comm().rank() != 0 || dataset.comm().size() == 1) {
            disconnect();
            return;
        }
        dataset.catalog().releaseBefore(Long.MAX_VALUE);
        // A rank that goes on to the next step must fail, and not wait for this one.
        dataset.comm().close();
        Thread closer = new Thread(this::disconnectAfterOtherRanks, "jadios-close");
        closer.setDaemon(true);
        closer.start();
        try {
            closer.join(CLOSE_WAIT_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void disconnectAfterOtherRanks() {
        for (int rank = 1; rank < openRanks.size(); rank++) {
            try {
                openRanks.receive(DataType.INT8, rank, CLOSED_TAG);
            } catch (AdiosException closedOrFailed) {
                // Nothing is ever sent. The wait ends when that rank closes its communicator, or fails.
            }
        }
        disconnect();
    }

    private void disconnect() {
        try (openRanks;
                subscription) {
            super.close();
        }
    }
}
