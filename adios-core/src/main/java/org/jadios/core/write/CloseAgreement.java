package org.jadios.core.write;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jadios.AdiosException;
import org.jadios.Communicator;
import org.jadios.core.engine.Failures;
import org.jadios.core.write.StepProposal.Ground;
import org.jadios.core.write.StepProposal.Objection;
import org.jadios.storage.Interrupts;
import org.jspecify.annotations.Nullable;

/**
 * Tells every rank whether all ranks closed their files, and then frees the writer's communicator.
 *
 * <p>An exception inside try-with-resources passes through {@code close}, which cannot see it, while the other ranks may
 * wait for this one anywhere else. So there are two rounds, on a thread of their own. The first finds that all ranks have
 * called {@code close}, and is waited for only briefly. The second collects the outcomes, and is waited for however long
 * it takes. The steps are safe either way, since {@link BackgroundSync} does not depend on where the other ranks are.
 */
final class CloseAgreement {
    private static final Duration ARRIVAL_WAIT = Duration.ofSeconds(5);

    private final Communicator comm;
    private final CountDownLatch allArrived = new CountDownLatch(1);
    private final CompletableFuture<StepProposal> ownOutcome = new CompletableFuture<>();
    private final BackgroundTask rounds;
    private volatile @Nullable Objection objection;

    /**
     * Announces that this rank is closing.
     *
     * @param onArrival given all ranks' merged proposals, on rank 0
     */
    CloseAgreement(Communicator comm, StepProposal arrival, Consumer<StepProposal> onArrival) {
        this.comm = comm;
        rounds = new BackgroundTask("jadios-close", () -> run(arrival, onArrival));
    }

    private void run(StepProposal arrival, Consumer<StepProposal> onArrival) {
        try (comm) {
            try {
                arrival.reduce(comm);
                if (comm.rank() == 0 && arrival.objection() == null) {
                    onArrival.accept(arrival);
                }
                objection = arrival.verdict(comm);
                allArrived.countDown();
                if (objection == null) {
                    StepProposal outcome = ownOutcome.join();
                    outcome.reduce(comm);
                    objection = outcome.verdict(comm);
                }
            } catch (AdiosException e) {
                // A rank that gave up waiting has left. Its steps are stored, so that is no failure of this rank.
            } finally {
                allArrived.countDown();
                StepProposal unused = ownOutcome.join();
            }
        }
    }

    /** Reports this rank's failure, or null, and returns the ranks' objection if one is heard. Must be called once. */
    @Nullable
    Objection conclude(@Nullable Throwable failure) {
        StepProposal outcome = new StepProposal("close", comm.rank());
        if (failure != null) {
            String reason = "rank %s could not close its files: %s".formatted(comm.rank(), Failures.describe(failure));
            outcome.object(new Objection(Ground.FAILURE, comm.rank(), reason));
        }
        ownOutcome.complete(outcome);
        try {
            if (allArrived.await(ARRIVAL_WAIT.toNanos(), TimeUnit.NANOSECONDS)) {
                rounds.await();
            }
        } catch (InterruptedException e) {
            throw Interrupts.failure(e);
        }
        return objection;
    }
}
