package org.jadios.core.write;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jadios.AdiosException;
import org.jadios.Box;
import org.jadios.UsageException;
import org.jadios.codec.Encoder;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.PutVariable;
import org.jadios.core.engine.TaskFormat;
import org.jadios.core.engine.WholeArray;
import org.jadios.storage.Host;
import org.jadios.storage.Interrupts;
import org.jadios.storage.SequentialOutput;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/**
 * One attempt of a task of a {@link TaskStep}. It writes a file that no other attempt knows, outside the dataset's own, so it
 * can do no harm by failing, running twice or running late. It keeps no elements in memory. Used by one thread.
 */
public final class TaskWriter implements AutoCloseable {
    private final StoragePath dataset;
    private final TaskTicket ticket;
    private final int task;
    private final @Nullable Encoder compression;
    private final AttemptFile file;
    private final TaskFormat.Part part;
    private final List<PendingVariable> variables = new ArrayList<>();
    private final List<long[]> rowExtents = new ArrayList<>();
    private boolean usable = true;

    /** Starts an attempt. It creates no file before it has a block. */
    public TaskWriter(TaskFormat format, StoragePath dataset, TaskTicket ticket, int task) {
        this.dataset = dataset;
        this.ticket = ticket;
        this.task = Objects.checkIndex(task, ticket.tasks());
        compression = TaskTicket.encoder(ticket.compression());
        file = new AttemptFile(dataset.resolve(ticket.folder()), "task-" + task + "-" + UUID.randomUUID());
        part = format.openPart(dataset, ticket.ofEngine(), task, file);
    }

    /**
     * Adds a block of some rows to every array, and is done with the elements on return.
     *
     * @param elements for each array, a Java array that begins with the block's elements
     * @param extents for each array, the extents of a row, which must be the same in all blocks
     */
    public void put(int rows, List<?> elements, List<long[]> extents) {
        checkUsable();
        usable = false;
        for (int id = 0; id < ticket.arrays().size(); id++) {
            TaskArray array = ticket.arrays().get(id);
            try {
                put(id, array, rows, elements.get(id), extents.get(id));
            } catch (RuntimeException e) {
                throw Failures.within("Cannot put '%s' in task %s of %s".formatted(array.name(), task, dataset), e);
            }
        }
        usable = true;
    }

    private void put(int id, TaskArray array, int rows, Object elements, long[] extents) {
        if (extents.length != array.rowExtents().length) {
            throw new UsageException(
                    "its rows have %s dimensions, not %s".formatted(array.rowExtents().length, extents.length));
        }
        Box box = TaskArray.box(rows, extents);
        long size = Math.multiplyExact(box.elementCount(), array.type().size());
        if (size > TaskFormat.Part.LARGEST_BLOCK) {
            throw new UsageException("a task's block has at most %s bytes, but %s has %s"
                    .formatted(TaskFormat.Part.LARGEST_BLOCK, box, size));
        }
        long entries = box.elementCount() * (array.type().isComplex() ? 2 : 1);
        if (elements.getClass() != array.type().arrayClass() || Array.getLength(elements) < entries) {
            throw new UsageException("%s needs a %s of at least %s entries"
                    .formatted(box, array.type().arrayClass().getSimpleName(), entries));
        }
        if (id == variables.size()) {
            variables.add(array.start(id, extents, compression));
            rowExtents.add(extents.clone());
        }
        PendingVariable variable = variables.get(id);
        part.put(variable, variable.add(box), new WholeArray(array.type(), elements, size, true));
    }

    /** Brings the file to disk, and returns what {@link TaskStep#commit} needs of this attempt. */
    public byte[] finish() {
        checkUsable();
        usable = false;
        try {
            byte[] record = part.finish(List.<PutVariable>copyOf(variables));
            if (!variables.isEmpty()) {
                file.commit();
            }
            return new TaskResult(
                            ticket.folder(), task, variables.isEmpty() ? "" : file.name, file.size, rowExtents, record)
                    .encode();
        } catch (RuntimeException e) {
            throw Failures.within("Cannot finish task %s of %s".formatted(task, dataset), e);
        }
    }

    private void checkUsable() {
        if (!usable) {
            throw new UsageException("task %s of %s has failed or ended".formatted(task, dataset));
        }
    }

    /** Discards the file, unless the attempt has finished. */
    @Override
    public void close() {
        usable = false;
        file.close();
    }

    /** A file that is created when it is first needed. */
    private static final class AttemptFile implements SequentialOutput {
        private final StoragePath folder;
        private final String name;
        private @Nullable SequentialOutput output;
        private long size;

        AttemptFile(StoragePath folder, String name) {
            this.folder = folder;
            this.name = name;
        }

        private SequentialOutput output() {
            if (output == null) {
                awaitFolder();
                output = folder.resolve(name).create();
            }
            return output;
        }

        /** A network file system remembers for a while that a name was missing. */
        private void awaitFolder() {
            long start = System.nanoTime();
            while (!folder.isFolder()) {
                if (System.nanoTime() - start > Host.of(folder).nameDelay().toNanos()) {
                    throw new AdiosException(("this task does not see the folder %s, which its driver has created."
                                    + " Either the job has ended, or the task's host does not share that folder")
                            .formatted(folder));
                }
                try {
                    Thread.sleep(250);
                } catch (InterruptedException e) {
                    throw Interrupts.failure(e);
                }
            }
        }

        @Override
        public void write(ByteBuffer bytes) {
            size += bytes.remaining();
            output().write(bytes);
        }

        @Override
        public void commit() {
            output().commit();
        }

        @Override
        public void close() {
            if (output != null) {
                output.close();
            }
        }
    }
}
