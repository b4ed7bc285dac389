package org.jadios.core.engine;

import java.util.List;
import java.util.Map;
import org.jadios.Attribute;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/**
 * The writing side of an engine: it stores one rank's part of each step, after the core has checked the step. Called by one
 * thread at a time, though with {@code AsyncWrite} {@link #commit} runs on another.
 *
 * <p>A rank that fails in a collective call just throws. The core then abandons the communicator, which ends the other
 * ranks' waits, and makes no further call but {@link #close}. A failure in a local call only fails that step.
 */
public interface StepSink extends AutoCloseable {
    /** A block whose elements stay valid until the call that is given it returns. */
    record Deferred(PutVariable variable, int block, PutData data) {}

    /**
     * A step on which the ranks have agreed.
     *
     * @param variables the arrays and local values that this rank put; on rank 0 also the winning global values of all
     * @param deferred this rank's blocks that were not given to {@link #put} or {@link #flush}
     * @param attributes on rank 0, those of all ranks that are new or changed; empty elsewhere
     */
    record Step(long number, List<PutVariable> variables, List<Deferred> deferred, List<Attribute> attributes) {}

    /** Returns the number of steps that the dataset kept at the open. */
    long keptSteps();

    /** On rank 0: returns how the kept steps declare a variable, or null if they lack it. */
    @Nullable
    Declaration keptDeclaration(String name);

    /** On rank 0: returns the attributes in force after the kept steps. */
    Map<String, Attribute> keptAttributes();

    /** On rank 0: throws if the format cannot hold these variables, which are new to it, or attributes. */
    default void admit(List<Declaration> variables, List<Attribute> attributes) {}

    /** Returns whether the format has arrays of strings. If not, it is given them as {@link StringsAsChars}. */
    default boolean hasStringArrays() {
        return false;
    }

    /**
     * On rank 0: returns the bytes that each string of an array takes in the step that is being ended, or throws if the format
     * cannot hold the longest.
     */
    default int stringWidth(String name, int longest) {
        return Math.max(1, longest);
    }

    /** Forgets any step that was not committed, and prepares for the next. Local; no rank puts before all return. */
    void beginStep();

    /** Stores or stages a block, which may be empty, and is done with its elements on return. Local. */
    void put(PutVariable variable, int block, PutData data);

    /** Stores or stages the given blocks, and commits nothing. Collective. */
    default void flush(List<Deferred> deferred) {
        for (Deferred block : deferred) {
            put(block.variable, block.block, block.data);
        }
    }

    /** Stores the step and makes it visible. Returns on no rank before it is committed. Collective. */
    void commit(Step step);

    /**
     * Returns when all that this rank has written would survive a power cut. Local. Unlike the other methods, this and
     * {@link #markSynced} may run on a thread of their own while a later step is written, though never during {@link #close}.
     */
    void sync();

    /** Returns a number that grows with the bytes of the committed steps in this rank's files. Large steps are synced sooner. */
    default long storedBytes() {
        return 0;
    }

    /** On rank 0: notes that every rank has synced the given number of steps, for a reader after a power cut. */
    default void markSynced(long steps) {}

    /**
     * Tells the sink, just before {@link #close}, that a sync has failed on some rank. It must then leave the dataset as a crash
     * would, so that readers test the steps after the last {@link #markSynced}. Another sync would succeed, and prove nothing.
     */
    default void syncFailed() {}

    /**
     * Tells the sink of a {@link Staging} engine, just before {@link #close}, that the writer ends in good order. Returns
     * when the readers no longer need this call to wait. Without it, they take the close for the writer's death. Local.
     */
    default void drain() {}

    /** On rank 0 of a sink that has a {@link WriteRequest#draft}: puts its steps in place of the old dataset, at one stroke, and deletes the draft. */
    default void publish() {}

    /** Tells the sink that its dataset was a draft, and has just been moved to the given path. Open files stay open. */
    default void moved(StoragePath dataset) {}

    /**
     * Releases this rank's files, after syncing them if the settings ask for it; rank 0 marks the dataset as closed. Local:
     * it never waits for another rank, and it follows failures too. A second call does nothing.
     */
    @Override
    void close();
}
