package org.jadios.core;

import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jadios.UnsupportedException;
import org.jadios.core.config.IoConfig;
import org.jadios.core.engine.Advice;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.Format;
import org.jadios.core.engine.LockFiles;
import org.jadios.core.publish.DatasetView;
import org.jadios.core.publish.ObjectLeftovers;
import org.jadios.core.series.Series;
import org.jadios.core.write.Definitions;
import org.jadios.core.write.TaskStep;
import org.jadios.core.write.TaskTicket;
import org.jadios.core.write.TaskWriter;
import org.jadios.core.write.WriterOpening;
import org.jadios.core.write.WriterOpening.Mode;
import org.jadios.storage.FileStatus;
import org.jadios.storage.Storage;
import org.jadios.storage.StoragePath;

/** Opens the driver's and the tasks' sides of a {@link TaskStep}, for engines such as Spark whose tasks are not ranks. */
public final class TaskWriting {
    private TaskWriting() {}

    /** Opens a step that becomes the only one of the dataset, when it is committed. */
    public static TaskStep replace(StoragePath dataset) {
        return open(dataset, Mode.DRAFT);
    }

    /** Opens the first step of a new dataset, or returns nothing if the path is taken. */
    public static Optional<TaskStep> create(StoragePath dataset) {
        return isTaken(dataset) ? Optional.empty() : first(dataset);
    }

    /** Opens the next step of a dataset, or the first if there is none. */
    public static TaskStep append(StoragePath dataset) {
        Optional<TaskStep> first = holdsDataset(dataset) ? Optional.empty() : first(dataset);
        return first.isPresent() ? first.get() : open(dataset, Mode.APPEND);
    }

    /** Starts an attempt of a task, given what {@link TaskStep#ticket} returned. */
    public static TaskWriter attempt(StoragePath dataset, byte[] ticket, int task) {
        TaskTicket decoded = TaskTicket.decode(ticket);
        return new TaskWriter(
                Objects.requireNonNull(Formats.named(decoded.format()).tasks()), dataset, decoded, task);
    }

    /** Opens a draft, unless another writer has created the dataset before this one had the lock. */
    private static Optional<TaskStep> first(StoragePath dataset) {
        TaskStep step = open(dataset, Mode.DRAFT);
        boolean free = false;
        try {
            free = !holdsDataset(dataset);
            return free ? Optional.of(step) : Optional.empty();
        } finally {
            if (!free) {
                step.close();
            }
        }
    }

    private static boolean holdsDataset(StoragePath dataset) {
        return Formats.find(DatasetView.published(dataset).path(dataset)).isPresent();
    }

    /** A folder is free if it has nothing but the lock and drafts of a writer that has not published. */
    private static boolean isTaken(StoragePath dataset) {
        FileStatus status = dataset.status();
        return status != null
                && !ObjectLeftovers.areUnpublished(dataset, Formats.all())
                && (status.type() != FileStatus.Type.FOLDER
                        || holdsDataset(dataset)
                        || !dataset.list().stream()
                                .allMatch(entry -> entry.name().startsWith(LockFiles.PREFIX)));
    }

    private static TaskStep open(StoragePath dataset, Mode mode) {
        try {
            if (Series.at(dataset, Formats.all()) != null) {
                throw new UnsupportedException("tasks write one dataset, not a series");
            }
            StoragePath present = DatasetView.published(dataset).path(dataset);
            Format format = Formats.toWrite(present, Optional.empty(), mode == Mode.APPEND);
            if (format.tasks() == null) {
                throw new UnsupportedException(
                        "tasks write only BP5, not %s. `jadios convert` copies between them".formatted(format.name()));
            }
            dataset.require(Storage.Capability.RENAME);
            IoConfig config = new IoConfig("tasks", 0, Formats.all());
            config.setParameter("Durability", "Step");
            return new TaskStep(new WriterOpening(
                    format,
                    dataset,
                    mode,
                    0,
                    config.settings(),
                    new Definitions("tasks"),
                    Map.of(),
                    null,
                    new Advice()));
        } catch (RuntimeException e) {
            throw Failures.within((mode == Mode.APPEND ? "Cannot append to " : "Cannot write ") + dataset, e);
        }
    }
}
