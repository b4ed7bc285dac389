package org.jadios.core.write;

import java.time.Duration;
import java.util.List;
import org.jadios.AdiosException;
import org.jadios.Attribute;
import org.jadios.Communicator;
import org.jadios.RankFailedException;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.StepSink;
import org.jadios.core.write.StepProposal.Ground;
import org.jadios.core.write.StepProposal.Objection;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/**
 * The collective calls of a writer, and how they fail together.
 *
 * <p>Each call starts with an agreement: proposals merge on rank 0, whose verdict comes back. An objection refuses the
 * call on all ranks and harms nothing. Any other failure abandons the writer's communicator, which ends every wait of
 * every rank; the writer is then broken and can only be closed.
 */
final class StepProtocol {
    /**
     * An exception inside try-with-resources passes through close, which cannot see it, while the other ranks may wait
     * anywhere else. So close gives up waiting, and the exception reaches the code that announces it.
     */
    private static final Duration CLOSE_PATIENCE = Duration.ofSeconds(5);

    private final StoragePath dataset;
    private final Communicator comm;
    private final StepSink sink;
    private final boolean async;
    private final boolean durable;
    private final @Nullable SchemaRegistry register;
    private long step;
    private boolean inStep;
    private boolean closed;
    private @Nullable Throwable doom;
    private @Nullable Throwable broken;
    private @Nullable BackgroundTask commit;

    StepProtocol(StoragePath dataset, Communicator comm, StepSink sink, Settings settings) {
        this.dataset = dataset;
        this.comm = comm;
        this.sink = sink;
        async = settings.asyncWrite();
        durable = settings.durability() == Settings.Durability.CLOSE;
        register = comm.rank() == 0 ? new SchemaRegistry(sink) : null;
        step = sink.keptSteps();
    }

    /** Fails unless puts are allowed now. */
    void checkInStep() {
        checkUsable();
        if (!inStep) {
            throw new UsageException("no step is open: call beginStep first");
        }
    }

    private void checkUsable() {
        if (closed) {
            throw new UsageException("the writer is closed");
        }
        if (broken != null) {
            throw new UsageException(
                    "the writer can only be closed after its failure: " + Failures.describe(broken), broken);
        }
    }

    /** Dooms the open step, if there is one. */
    void doom(Throwable failure) {
        if (inStep && doom == null) {
            doom = failure;
        }
    }

    /** Returns the failure of an action such as {@code put 'T' in}, with the step, dataset and rank. */
    RuntimeException failed(String action, RuntimeException failure) {
        return Failures.within(
                "Cannot %s step %s of %s%s".formatted(action, step, dataset, Failures.onRank(comm)), failure);
    }

    long beginStep(StepContents contents) {
        try {
            checkUsable();
            if (inStep) {
                throw new UsageException("it is open already: call endStep first");
            }
            together(() -> {
                awaitCommit();
                sink.beginStep();
            });
            agree(new StepProposal("beginStep", comm.rank()));
        } catch (RuntimeException e) {
            throw failed("begin", e);
        }
        contents.clear();
        doom = null;
        inStep = true;
        return step;
    }

    void flush(List<StepSink.Deferred> deferred) {
        try {
            checkInStep();
            agree(propose("flush"));
            together(() -> sink.flush(deferred));
        } catch (RuntimeException e) {
            throw failed("flush", e);
        }
    }

    void endStep(StepContents contents, List<StepSink.Deferred> deferred) {
        try {
            checkInStep();
            inStep = false;
            StepProposal proposal = propose("endStep");
            contents.propose(proposal, comm.size() == 1);
            List<Attribute> attributes = agree(proposal);
            together(() -> commit(new StepSink.Step(
                    step, contents.accept(comm.rank() == 0 ? proposal.claims() : List.of()), deferred, attributes)));
        } catch (RuntimeException e) {
            throw failed("end", e);
        }
        step++;
    }

    private void commit(StepSink.Step agreed) {
        if (!async) {
            sink.commit(agreed);
            return;
        }
        commit = new BackgroundTask("jadios-commit", () -> {
            try {
                sink.commit(agreed);
            } catch (RuntimeException e) {
                comm.abandon(e);
                throw Failures.within("step " + agreed.number() + " failed in the background", e);
            } catch (Error e) {
                comm.abandon(e);
                throw e;
            }
        });
    }

    private void awaitCommit() {
        if (commit != null) {
            commit.await(Duration.ZERO);
            commit = null;
        }
    }

    private StepProposal propose(String call) {
        StepProposal proposal = new StepProposal(call, comm.rank());
        if (doom != null) {
            proposal.object(new Objection(
                    Ground.FAILURE,
                    comm.rank(),
                    "a put failed" + Failures.onRank(comm) + ", so the step is dropped: " + Failures.describe(doom)));
        }
        return proposal;
    }

    /** Throws the ranks' objection, or returns on rank 0 the attributes that the proposal adds or changes. */
    private List<Attribute> agree(StepProposal proposal) {
        List<Attribute> attributes = List.of();
        Objection objection;
        try {
            proposal.reduce(comm);
            if (register != null && proposal.objection() == null) {
                attributes = register.admit(proposal);
            }
            objection = proposal.verdict(comm);
        } catch (RuntimeException | Error e) {
            breakDown(e);
            throw e;
        }
        if (objection == null) {
            return attributes;
        }
        RuntimeException refusal = refusal(objection);
        if (objection.ground() == Ground.OUT_OF_STEP) {
            broken = refusal;
            inStep = false;
        }
        throw refusal;
    }

    private RuntimeException refusal(Objection objection) {
        return switch (objection.ground()) {
            case DISAGREEMENT -> new UsageException(objection.reason());
            case UNSUPPORTED -> new UnsupportedException(objection.reason());
            case FAILURE, OUT_OF_STEP ->
                objection.rank() == comm.rank()
                        ? new UsageException(objection.reason(), doom)
                        : new RankFailedException(
                                Communicator.Internal.inRun(comm, objection.rank()), objection.reason(), null);
        };
    }

    private void together(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException | Error e) {
            breakDown(e);
            throw e;
        }
    }

    private void breakDown(Throwable cause) {
        broken = cause;
        inStep = false;
        comm.abandon(cause);
        if (commit != null) {
            commit.drain();
            commit = null;
        }
    }

    /** Returns whether all is well so far, and the writer is between steps. */
    boolean isAtRest() {
        return !closed && !inStep && broken == null;
    }

    void close() {
        if (closed) {
            return;
        }
        closed = true;
        try {
            if (broken != null) {
                release();
            } else if (inStep) {
                dropStep();
            } else {
                finish();
            }
        } catch (RuntimeException e) {
            throw Failures.within("Cannot close " + dataset + " cleanly" + Failures.onRank(comm), e);
        }
    }

    private void release() {
        try (comm) {
            sink.close();
        }
    }

    private void dropStep() {
        UsageException dropped = new UsageException(
                "the writer was closed inside step %s%s, which is dropped%s"
                        .formatted(step, Failures.onRank(comm), doom == null ? "" : ": " + Failures.describe(doom)),
                doom);
        breakDown(dropped);
        throw releasing(dropped);
    }

    private <T extends Throwable> T releasing(T failure) {
        try {
            release();
        } catch (RuntimeException e) {
            failure.addSuppressed(e);
        }
        return failure;
    }

    private void finish() {
        try {
            together(this::awaitCommit);
            if (durable) {
                // Rank 0 closes last, so that the mark of a clean close reaches the disk after every rank's data.
                together(comm.rank() == 0 ? () -> {} : sink::close);
                agree(new StepProposal("close", comm.rank()));
                together(sink::close);
                agree(new StepProposal("close", comm.rank()));
            }
        } catch (RuntimeException e) {
            throw releasing(e);
        }
        if (durable || comm.size() == 1) {
            release();
        } else {
            closeAndConfirm();
        }
    }

    private void closeAndConfirm() {
        StepProposal proposal = new StepProposal("close", comm.rank());
        try {
            sink.close();
        } catch (RuntimeException e) {
            String reason = "rank %s could not close its files: %s".formatted(comm.rank(), Failures.describe(e));
            proposal.object(new Objection(Ground.FAILURE, comm.rank(), reason));
            new BackgroundTask("jadios-close", () -> verdictOn(proposal)).await(CLOSE_PATIENCE);
            throw e;
        }
        new BackgroundTask("jadios-close", () -> {
                    Objection objection = verdictOn(proposal);
                    if (objection != null) {
                        throw refusal(objection);
                    }
                })
                .await(CLOSE_PATIENCE);
    }

    /**
     * Returns the objection to a close, and frees the communicator. A rank that gave up waiting may have left by now.
     * That harms nothing, since every step is committed, so only an objection counts, and no failure to hear of one.
     */
    private @Nullable Objection verdictOn(StepProposal close) {
        try (comm) {
            close.reduce(comm);
            return close.verdict(comm);
        } catch (AdiosException e) {
            return null;
        }
    }
}
