package org.jadios.core.series;

import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.jadios.Box;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.DraftEngine;
import org.jadios.Memory;
import org.jadios.PieceSource;
import org.jadios.RankFailedException;
import org.jadios.UsageException;
import org.jadios.Value;
import org.jadios.Variable;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.write.WriterOpening.Mode;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/**
 * Writes each step as a dataset of its own. That is a draft until {@code endStep} has it on disk, so a file of the series is whole
 * from the moment that it can be opened. A draft of the whole series keeps its files in a hidden folder until it is published.
 */
public final class SeriesWriter implements DraftEngine {
    /** What a rank tells rank 0 in place of a number. */
    private static final long NEXT = -1;

    private static final long CLOSING = -2;
    private static final long PUBLISHING = -3;

    private final Series series;
    private final Communicator comm;
    private final BiFunction<StoragePath, UnaryOperator<String>, DraftEngine> opener;

    /** On rank 0 alone. */
    private @Nullable SeriesOwner owner;

    /** Where the next file goes: to the series, or to its draft. */
    private Series target;

    private @Nullable DraftEngine step;
    private long number;
    private boolean closed;

    private SeriesWriter(
            Series series,
            Mode mode,
            Communicator comm,
            BiFunction<StoragePath, UnaryOperator<String>, DraftEngine> opener) {
        this.series = series;
        target = mode == Mode.DRAFT ? series.draft() : series;
        this.comm = comm;
        this.opener = opener;
    }

    /**
     * Opens a series on a communicator that the writer then owns. Collective; the caller announces a failure.
     *
     * @param keptFiles the number of files after which an append goes on, if not after all
     * @param opener opens one file as a draft, whose names are stored as the operator translates them. Collective.
     */
    public static DraftEngine open(
            Series series,
            Settings settings,
            Mode mode,
            OptionalLong keptFiles,
            Communicator comm,
            BiFunction<StoragePath, UnaryOperator<String>, DraftEngine> opener) {
        SeriesWriter writer = new SeriesWriter(series, mode, comm, opener);
        Failures.onRoot(comm, () -> writer.owner = new SeriesOwner(series, settings, mode, keptFiles));
        return writer;
    }

    @Override
    public long beginStep() {
        return begin(NEXT);
    }

    @Override
    public long beginStep(long fileNumber) {
        if (fileNumber < 0 || fileNumber > Series.LARGEST_NUMBER) {
            throw failed(
                    "begin a step of",
                    new UsageException("a file's number has 1 to 18 digits and no sign, unlike " + fileNumber));
        }
        return begin(fileNumber);
    }

    private long begin(long asked) {
        try {
            checkBetweenSteps();
            tellRoot(asked);
            number = new RankMessage.In(Failures.fromRoot(
                            comm,
                            () -> new RankMessage.Out()
                                    .putLong(onceAllAgree(asked).admit(asked))
                                    .toArray()))
                    .getLong();
        } catch (RuntimeException e) {
            throw failed("begin a step of", e);
        }
        DraftEngine opened = opener.apply(target.file(number).path(), IterationNames.stored(number));
        try {
            opened.beginStep();
        } catch (RuntimeException | Error e) {
            try (opened) {
                throw e;
            }
        }
        step = opened;
        return number;
    }

    /** Unlike a gather this never waits, so a rank that closes can say so too. */
    private void tellRoot(long call) {
        if (comm.rank() != 0) {
            comm.send(DataType.INT64, new long[] {call}, 0, 0);
        }
    }

    /** Returns the owner, after rank 0 has heard that all ranks make the same call. */
    private SeriesOwner onceAllAgree(long asked) {
        String objection = "";
        for (int rank = 1; rank < comm.size(); rank++) {
            long theirs = comm.receive(DataType.INT64, rank, 0)[0];
            if (theirs == CLOSING) {
                UsageException gone = new UsageException("rank " + rank + " has closed the writer");
                comm.abandon(gone);
                throw gone;
            } else if (theirs != asked && objection.isEmpty()) {
                objection = "rank %s %s, but rank 0 %s".formatted(rank, describe(theirs), describe(asked));
            }
        }
        if (!objection.isEmpty()) {
            throw new UsageException(objection);
        }
        return Objects.requireNonNull(owner);
    }

    private static String describe(long asked) {
        return asked == PUBLISHING ? "publishes" : asked == NEXT ? "gives no number" : "gives the number " + asked;
    }

    @Override
    public <A> void put(Variable<A> variable, Box box, Memory<A> data) {
        step().put(variable, box, data);
    }

    @Override
    public <A> void put(Variable<A> variable, Box box, A data) {
        step().put(variable, box, data);
    }

    @Override
    public <A> void put(Variable<A> variable, Memory<A> data) {
        step().put(variable, data);
    }

    @Override
    public <A> void put(Variable<A> variable, A data) {
        step().put(variable, data);
    }

    @Override
    public <V> void put(Value<V> variable, V value) {
        step().put(variable, value);
    }

    @Override
    public <A> void putDeferred(Variable<A> variable, Box box, Memory<A> data) {
        step().putDeferred(variable, box, data);
    }

    @Override
    public <A> void putDeferred(Variable<A> variable, Box box, A data) {
        step().putDeferred(variable, box, data);
    }

    @Override
    public <A> void putDeferred(Variable<A> variable, Memory<A> data) {
        step().putDeferred(variable, data);
    }

    @Override
    public <A> void putDeferred(Variable<A> variable, A data) {
        step().putDeferred(variable, data);
    }

    @Override
    public void putPieces(Variable<?> variable, Box box, PieceSource source) {
        step().putPieces(variable, box, source);
    }

    @Override
    public void setShape(Variable<?> variable, long... extents) {
        step().setShape(variable, extents);
    }

    @Override
    public void flush() {
        step().flush();
    }

    @Override
    public void endStep() {
        try (DraftEngine ending = step()) {
            step = null;
            ending.endStep();
            ending.publish();
        }
        try {
            Failures.onRoot(comm, () -> Objects.requireNonNull(owner).written(series.file(number)));
        } catch (RuntimeException e) {
            throw failed("remove the files that " + series.file(number).name() + " replaces in", e);
        }
    }

    @Override
    public void publish() {
        try {
            checkBetweenSteps();
            tellRoot(PUBLISHING);
            Failures.onRoot(comm, () -> onceAllAgree(PUBLISHING).publish());
        } catch (RuntimeException e) {
            throw failed("publish", e);
        }
        target = series;
    }

    private DraftEngine step() {
        if (step == null) {
            throw failed(
                    "write",
                    new UsageException(closed ? "the writer is closed" : "no step is open: call beginStep first"));
        }
        return step;
    }

    private void checkBetweenSteps() {
        if (closed) {
            throw new UsageException("the writer is closed");
        } else if (step != null) {
            throw new UsageException(series.file(number).name() + " is open already: call endStep first");
        }
    }

    private RuntimeException failed(String action, RuntimeException failure) {
        return Failures.within("Cannot " + action + " " + series.pattern() + Failures.onRank(comm), failure);
    }

    /** Waits for no rank, since every finished step is on disk already. */
    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        DraftEngine unfinished = step;
        step = null;
        try (comm) {
            try {
                if (unfinished != null) {
                    unfinished.close();
                }
            } finally {
                release();
            }
        }
    }

    private void release() {
        if (owner != null) {
            comm.abandon(new UsageException("it has closed the writer"));
            owner.close();
            return;
        }
        try {
            tellRoot(CLOSING);
        } catch (RankFailedException rootHasClosed) {
            // Then it waits for no word from this rank.
        }
    }
}
