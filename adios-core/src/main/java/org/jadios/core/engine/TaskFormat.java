package org.jadios.core.engine;

import java.util.List;
import org.jadios.storage.SequentialOutput;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/**
 * How a {@link Format} is written by tasks that exchange no messages, and of which any may run several times. Each
 * attempt writes a file of its own and returns a record. A driver chooses one attempt of each task, and commits those.
 */
public interface TaskFormat {
    /** Creates or continues a dataset on the driver, which is the request's only rank. */
    Committer openCommitter(WriteRequest request);

    /** Starts an attempt of a task, given what {@link Committer#ticket} returned. */
    Part openPart(StoragePath dataset, byte[] ticket, int task, SequentialOutput file);

    /**
     * What an attempt has left.
     *
     * @param file null if it has no blocks
     * @param record what {@link Part#finish} returned
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Finished(@Nullable StoragePath file, byte[] record) {}

    /** The driver's sink. It takes no puts, and commits one step, which consists of the parts that it has adopted. */
    interface Committer extends StepSink {
        /** Returns what each of that many tasks needs to know. */
        byte[] ticket(int tasks);

        /** Moves the files of one attempt of each task, in the tasks' order, into the dataset. At least one has a file. */
        void adopt(List<Finished> parts);

        @Override
        default void beginStep() {}

        @Override
        default void put(PutVariable variable, int block, PutData data) {
            throw new IllegalStateException("only tasks put blocks");
        }
    }

    /** The sink of one attempt. */
    interface Part {
        /** The most bytes that a block may have. */
        long LARGEST_BLOCK = 256L << 20;

        /** Appends a block, which may be empty, to the file. */
        void put(PutVariable variable, int block, PutData data);

        /** Returns the record of the given variables' blocks. */
        byte[] finish(List<PutVariable> variables);
    }
}
