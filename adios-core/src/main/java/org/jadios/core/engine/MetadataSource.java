package org.jadios.core.engine;

import java.util.List;
import java.util.Map;
import org.jadios.Attribute;

/**
 * An engine's access to the metadata of one dataset, for the core's readers: how many steps there are, and each step's
 * variables and attributes, decoded on demand. The core calls it, and the steps it returns, from one thread at a time.
 */
public interface MetadataSource extends AutoCloseable {
    /** The state of the dataset's writer, which tells whether more steps can come. */
    enum Writer {
        RUNNING,
        CLOSED,
        DIED
    }

    /**
     * Facts about the whole dataset, as {@link org.jadios.DatasetInfo} describes them.
     *
     * @param damage faults that belong to no step, such as an unreadable part of the index; shown as notices too
     */
    record Summary(
            String formatVersion,
            String producer,
            boolean columnMajor,
            boolean flattened,
            boolean unclosed,
            List<String> notices,
            List<String> damage) {}

    /** Returns the facts as of the open. */
    Summary summary();

    /** Returns the number of finished steps as of the open or the last {@link #refresh}. */
    long stepCount();

    /** Reads and verifies one step's metadata. Damage in it fails this step and no other. */
    StoredStep step(long step);

    /** Returns the attributes in force at a step. Step -1 is asked for where a dataset has no steps. */
    Map<String, Attribute> attributes(long step);

    /** Returns false if the engine can tell cheaply that no step has the variable, and otherwise true. */
    default boolean mayHave(String name) {
        return true;
    }

    /**
     * Polls for new steps. After any answer but {@code RUNNING}, {@link #stepCount} is final. Fails if the dataset was
     * replaced, or if its writer is still running and the format cannot be read meanwhile.
     */
    Writer refresh();

    /**
     * Reads a step again and returns a digest of how it is stored <em>now</em>. The core compares two digests of one
     * step to notice that the dataset was overwritten under a stream, or between one rank's open and another's.
     */
    long fingerprint(long step);

    @Override
    void close();
}
