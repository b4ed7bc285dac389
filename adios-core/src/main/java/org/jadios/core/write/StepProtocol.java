package org.jadios.core.write;

import java.util.List;
import org.jadios.Attribute;
import org.jadios.Communicator;
import org.jadios.RankFailedException;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.StepSink;
import org.jadios.core.write.StepProposal.Ground;
import org.jadios.core.write.StepProposal.Objection;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/**
 * Carries out a writer's collective calls ({@code beginStep}, {@code flush}, {@code endStep}, {@code close}), so that each
 * succeeds or fails on all ranks together.
 *
 * <p>Each call starts with an agreement: proposals merge on rank 0, whose verdict comes back. An objection refuses the
 * call on all ranks and harms nothing. Any other failure abandons the writer's communicator, which ends every wait of
 * every rank; the writer is then broken and can only be closed.
 */
final class StepProtocol {

    private final StoragePath dataset;
    private final Communicator comm;
    private final WriterSession session;
    private final StepSink sink;
    private final UnusedOperations unusedOperations;
    private final boolean async;

    private final @Nullable SchemaRegistry registry;
    private long step;
    private boolean inStep;
    private boolean closed;
    private @Nullable Throwable putFailure;
    private @Nullable Throwable broken;
    private @Nullable BackgroundTask commit;

    StepProtocol(WriterOpening opening, Communicator comm, WriterSession session) {
        this.dataset = opening.dataset();
        this.comm = comm;
        this.session = session;
        sink = session.sink();
        unusedOperations = new UnusedOperations(opening);
        async = opening.settings().asyncWrite();
        registry = comm.rank() == 0 ? new SchemaRegistry(opening, sink) : null;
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

    /** Records that a put failed, so that the open step, if there is one, is dropped at its end. */
    void failStep(Throwable failure) {
        if (inStep && putFailure == null) {
            putFailure = failure;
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
            try {
                awaitCommit();
                sink.beginStep();
            } catch (RuntimeException | Error e) {
                breakDown(e);
                throw e;
            }
            agree(new StepProposal("beginStep", comm.rank()));
        } catch (RuntimeException e) {
            throw failed("begin", e);
        }
        contents.clear();
        putFailure = null;
        inStep = true;
        return step;
    }

    void flush(List<StepSink.Deferred> deferred) {
        try {
            checkInStep();
            agree(propose("flush"));
            try {
                sink.flush(deferred);
            } catch (RuntimeException | Error e) {
                breakDown(e);
                throw e;
            }
        } catch (RuntimeException e) {
            throw failed("flush", e);
        }
    }

    void endStep(StepContents contents, List<StepSink.Deferred> deferred) {
        try {
            checkInStep();
            inStep = false;
            StepProposal proposal = propose("endStep");
            contents.propose(proposal, comm);
            boolean first = step == sink.keptSteps();
            if (first) {
                unusedOperations.propose(proposal);
            }
            List<Attribute> attributes = agree(proposal);
            if (first && comm.rank() == 0) {
                unusedOperations.report(proposal, false);
            }
            contents.addAgreedBlocks(proposal, sink, deferred);
            try {
                commit(new StepSink.Step(
                        step, contents.accept(comm.rank() == 0 ? proposal.claims() : List.of()), deferred, attributes));
            } catch (RuntimeException | Error e) {
                breakDown(e);
                throw e;
            }
        } catch (RuntimeException e) {
            throw failed("end", e);
        }
        step++;
    }

    void publish() {
        try {
            checkUsable();
            if (inStep) {
                throw new UsageException("step " + step + " is open: call endStep first");
            }
            awaitCommitOrBreakDown();
            agree(new StepProposal("publish", comm.rank()));
            try {
                session.publish();
            } catch (RuntimeException | Error e) {
                breakDown(e);
                throw e;
            }
        } catch (RuntimeException e) {
            throw Failures.within("Cannot publish " + dataset + Failures.onRank(comm), e);
        }
    }

    private void commit(StepSink.Step agreed) {
        if (!async) {
            session.commit(agreed);
            return;
        }
        commit = new BackgroundTask("jadios-commit", () -> {
            try {
                session.commit(agreed);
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
            commit.await();
            commit = null;
        }
    }

    private StepProposal propose(String call) {
        StepProposal proposal = new StepProposal(call, comm.rank());
        if (putFailure != null) {
            proposal.object(new Objection(
                    Ground.FAILURE,
                    comm.rank(),
                    "a put failed" + Failures.onRank(comm) + ", so the step is dropped: "
                            + Failures.describe(putFailure)));
        }
        return proposal;
    }

    /** Throws the ranks' objection, or returns on rank 0 the attributes that the proposal adds or changes. */
    private List<Attribute> agree(StepProposal proposal) {
        List<Attribute> attributes = List.of();
        Objection objection;
        try {
            session.checkSyncs();
            long askedAt = System.nanoTime();
            proposal.reduce(comm);
            if (comm.rank() == 0) {
                session.checkLease();
            }
            if (registry != null && proposal.objection() == null) {
                attributes = registry.admit(proposal);
            }
            objection = proposal.verdict(comm);
            if (comm.rank() != 0) {
                session.renewLease(askedAt);
            }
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
                        ? new UsageException(objection.reason(), putFailure)
                        : new RankFailedException(
                                Communicator.Internal.inRun(comm, objection.rank()), objection.reason(), null);
        };
    }

    private void awaitCommitOrBreakDown() {
        try {
            awaitCommit();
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

    boolean isClosed() {
        return closed;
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
            session.close();
        }
    }

    private void dropStep() {
        UsageException dropped = new UsageException(
                "the writer was closed inside step %s%s, which is dropped%s"
                        .formatted(
                                step,
                                Failures.onRank(comm),
                                putFailure == null ? "" : ": " + Failures.describe(putFailure)),
                putFailure);
        breakDown(dropped);
        throw releasing(dropped);
    }

    private RuntimeException releasing(RuntimeException failure) {
        try (comm) {
            return session.closeAfter(failure);
        }
    }

    private void finish() {
        try {
            awaitCommitOrBreakDown();
        } catch (RuntimeException e) {
            throw releasing(e);
        }
        StepProposal arrival = new StepProposal("close", comm.rank());
        unusedOperations.propose(arrival);
        if (comm.size() == 1) {
            try (comm) {
                unusedOperations.report(arrival, true);
                syncAndClose();
            }
            return;
        }
        CloseAgreement agreement = new CloseAgreement(comm, arrival, all -> unusedOperations.report(all, true));
        try {
            syncAndClose();
        } catch (RuntimeException | Error e) {
            agreement.conclude(e);
            throw e;
        }
        Objection objection = agreement.conclude(null);
        if (objection != null) {
            throw refusal(objection);
        }
    }

    private void syncAndClose() {
        try {
            session.awaitSyncs();
            sink.drain();
        } catch (RuntimeException e) {
            throw session.closeAfter(e);
        }
        session.close();
    }
}
