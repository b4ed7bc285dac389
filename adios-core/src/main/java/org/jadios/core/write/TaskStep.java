package org.jadios.core.write;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jadios.AdiosException;
import org.jadios.Attribute;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.Shape;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.codec.Encoder;
import org.jadios.core.engine.Declaration;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.StepSink;
import org.jadios.core.engine.TaskFormat;
import org.jadios.core.publish.DatasetPaths;
import org.jadios.core.write.StepProposal.Ground;
import org.jadios.core.write.StepProposal.Objection;
import org.jadios.storage.FileStatus;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/**
 * The driver's side of one step of joined arrays, whose blocks are written by {@linkplain TaskWriter tasks} that exchange no
 * messages. To the rest of the core it is a writer with one rank, and it holds the dataset from its open to its close.
 *
 * <p>The calls are {@link #declare}, {@link #ticket} and {@link #commit}. Until the last the attempts' files lie in a folder
 * that is named like a draft, so the next writer removes them if the driver dies. Used by one thread.
 */
public final class TaskStep implements AutoCloseable {
    /** How often the attempts' folder is emptied, while attempts that are being killed still add files. */
    private static final int MOST_SWEEPS = 20;

    private final WriterOpening opening;
    private final TaskFormat format;
    private final WriterSession session;
    private final TaskFormat.Committer sink;
    private final StoragePath attempts;
    private List<TaskArray> arrays = List.of();
    private List<Attribute> changedAttributes = List.of();
    private String compression = "none";
    private @Nullable TaskTicket ticket;
    private boolean committed;
    private boolean closed;

    /** Takes the dataset's lock, and opens it or a draft. The opening's format has {@link org.jadios.core.engine.Format#tasks}. */
    public TaskStep(WriterOpening opening) {
        this.opening = opening;
        format = Objects.requireNonNull(opening.format().tasks());
        StoragePath folder = DatasetPaths.of(opening.format(), opening.dataset())
                .draft(HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong() ^ System.nanoTime()));
        session = WriterSession.open(opening, Communicator.self(), format);
        sink = (TaskFormat.Committer) session.sink();
        attempts = session.guard(folder);
    }

    /** Returns the type that the dataset's earlier steps give a variable, or null if they lack it. */
    public @Nullable DataType<?, ?> storedType(String name) {
        Declaration kept = sink.keptDeclaration(name);
        return kept == null ? null : kept.type();
    }

    /** Returns the attributes that are in force after the dataset's earlier steps. */
    public Map<String, Attribute> storedAttributes() {
        return sink.keptAttributes();
    }

    /**
     * Says what the step holds, and fails if that contradicts earlier steps.
     *
     * @param compression the name of a lossless operator for all arrays, or {@code none}
     */
    public void declare(List<TaskArray> arrays, List<Attribute> attributes, String compression) {
        try {
            if (arrays.isEmpty() || !this.arrays.isEmpty()) {
                throw new UsageException("a step of tasks is declared once, with at least one array");
            }
            StepProposal proposal = propose(arrays, attributes, TaskTicket.encoder(compression));
            changedAttributes = new SchemaRegistry(opening, sink).admit(proposal);
            Objection objection = proposal.objection();
            if (objection != null) {
                String reason = objection.reason().replaceFirst("^rank 0 has", "the new step has");
                throw objection.ground() == Ground.UNSUPPORTED
                        ? new UnsupportedException(reason)
                        : new UsageException(reason);
            }
            this.arrays = List.copyOf(arrays);
            this.compression = compression;
        } catch (RuntimeException e) {
            throw failed("begin", e);
        }
    }

    private StepProposal propose(List<TaskArray> declared, List<Attribute> attributes, @Nullable Encoder encoder) {
        Definitions definitions = opening.definitions();
        StepProposal proposal = new StepProposal("endStep", 0);
        for (TaskArray array : declared) {
            if (array.type().size() == 0 || array.type() == DataType.LONG_DOUBLE) {
                throw new UnsupportedException("tasks cannot write '%s' as %s".formatted(array.name(), array.type()));
            }
            var unused = definitions.defineArray(array.name(), array.type(), Shape.joinedRows(array.rowExtents()));
            PendingVariable variable = array.start(0, array.rowExtents(), encoder);
            variable.add(TaskArray.box(0, array.rowExtents()));
            proposal.claim(variable);
        }
        for (Attribute attribute : attributes) {
            definitions.define(attribute);
            proposal.claim(attribute);
        }
        return proposal;
    }

    /** Fixes the number of tasks, and returns what each attempt needs. */
    public byte[] ticket(int tasks) {
        try {
            if (tasks < 1 || arrays.isEmpty() || ticket != null || closed) {
                throw new UsageException("a step that is declared and open gives one ticket, for at least one task");
            }
            attempts.createFolder();
            ticket = new TaskTicket(
                    opening.format().name(), attempts.name(), tasks, arrays, compression, sink.ticket(tasks));
            return ticket.encode();
        } catch (RuntimeException e) {
            throw failed("begin", e);
        }
    }

    /**
     * Makes the step visible and durable, and with a draft replaces the old dataset.
     *
     * @param results what {@link TaskWriter#finish} returned for one attempt of each task, in the tasks' order
     */
    public void commit(List<byte[]> results) {
        try {
            TaskTicket issued = ticket;
            ticket = null;
            if (issued == null || closed) {
                throw new UsageException("no ticket is open");
            }
            List<TaskResult> winners = decode(issued, results);
            session.checkLease();
            if (winners.stream().allMatch(result -> result.file().isEmpty())) {
                winners.set(0, putEmptyBlocks(issued));
            }
            checkExtents(winners);
            sink.adopt(winners.stream().map(this::find).toList());
            session.commit(new StepSink.Step(sink.keptSteps(), List.of(), List.of(), changedAttributes));
            session.publish();
            committed = true;
        } catch (RuntimeException e) {
            throw failed("end", e);
        }
    }

    private static List<TaskResult> decode(TaskTicket issued, List<byte[]> results) {
        if (results.size() != issued.tasks()) {
            throw new UsageException("it has %s tasks, but %s results".formatted(issued.tasks(), results.size()));
        }
        List<TaskResult> decoded = new ArrayList<>();
        for (byte[] message : results) {
            TaskResult result = TaskResult.decode(message);
            if (result.task() != decoded.size() || !result.folder().equals(issued.folder())) {
                throw new UsageException("result %s is not one of its task %1$s".formatted(decoded.size()));
            }
            decoded.add(result);
        }
        return decoded;
    }

    /** A step has an array only if it has a block of it. */
    private TaskResult putEmptyBlocks(TaskTicket issued) {
        try (TaskWriter writer = new TaskWriter(format, opening.dataset(), issued, 0)) {
            writer.put(
                    0,
                    arrays.stream()
                            .map(array ->
                                    Array.newInstance(array.type().arrayClass().getComponentType(), 0))
                            .toList(),
                    arrays.stream().map(TaskArray::rowExtents).toList());
            return TaskResult.decode(writer.finish());
        }
    }

    private void checkExtents(List<TaskResult> winners) {
        TaskResult first = null;
        for (TaskResult result : winners) {
            first = first == null || first.rowExtents().isEmpty() ? result : first;
            for (int id = 0; id < result.rowExtents().size(); id++) {
                long[] its = result.rowExtents().get(id);
                long[] others = first.rowExtents().get(id);
                if (!Arrays.equals(its, others)) {
                    throw new UsageException("the rows of '%s' have the extents %s in task %s, but %s in task %s"
                            .formatted(
                                    arrays.get(id).name(),
                                    Arrays.toString(its),
                                    result.task(),
                                    Arrays.toString(others),
                                    first.task()));
                }
            }
        }
    }

    private TaskFormat.Finished find(TaskResult result) {
        if (result.file().isEmpty()) {
            return new TaskFormat.Finished(null, result.record());
        }
        StoragePath file = attempts.resolve(result.file());
        FileStatus status = file.status();
        if (status == null || status.size() != result.fileSize()) {
            throw new AdiosException("task %s wrote %s bytes to %s, but the driver finds %s"
                    .formatted(
                            result.task(), result.fileSize(), file, status == null ? "no such file" : status.size()));
        }
        return new TaskFormat.Finished(file, result.record());
    }

    private RuntimeException failed(String action, RuntimeException failure) {
        return Failures.within(
                "Cannot %s step %s of %s".formatted(action, sink.keptSteps(), opening.dataset()), failure);
    }

    /**
     * Removes the files of all attempts that were not committed, and gives the dataset up. After a commit it only warns of a
     * failure, since a caller who took the step for lost would append it again.
     */
    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        // A job is often ended by an interrupt, which would fail every call below.
        boolean interrupted = Thread.interrupted();
        try {
            removeAttempts();
            session.close();
        } catch (RuntimeException e) {
            if (!committed) {
                throw Failures.within("Cannot close " + opening.dataset() + " cleanly", e);
            }
            Failures.warn("%s has its new step, but was not closed cleanly: %s"
                    .formatted(opening.dataset(), Failures.describe(e)));
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void removeAttempts() {
        RuntimeException failure = null;
        for (int sweep = 0; sweep < MOST_SWEEPS; sweep++) {
            try {
                if (attempts.exists()) {
                    attempts.list().forEach(StoragePath::delete);
                    attempts.delete();
                }
                return;
            } catch (RuntimeException e) {
                failure = e;
            }
        }
        Failures.warn("%s is left for the next writer to remove: %s"
                .formatted(attempts, Failures.describe(Objects.requireNonNull(failure))));
    }
}
