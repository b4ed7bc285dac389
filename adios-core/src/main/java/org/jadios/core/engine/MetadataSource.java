package org.jadios.core.engine;

import java.util.List;
import java.util.Map;
import org.jadios.Attribute;

/** A dataset's steps, each decoded on demand. The core calls it, and its steps, from one thread at a time. */
public interface MetadataSource extends AutoCloseable {
    /** Whether more steps can come. */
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

    /** Reads and checks one step's metadata. Damage fails this step alone. */
    StoredStep step(long step);

    /** Returns the attributes in force at a step. Step -1 is asked for where a dataset has no steps. */
    Map<String, Attribute> attributes(long step);

    /** Returns false if it is cheap to tell that no step has the variable. */
    default boolean mayHave(String name) {
        return true;
    }

    /**
     * Looks for new steps. After any answer but {@code RUNNING}, {@link #stepCount} is final. Fails if the dataset was
     * replaced, or if the format cannot follow a live writer and has one.
     */
    Writer refresh();

    /**
     * Returns a digest of a step as it is stored <em>now</em>, read afresh. The core compares two of them to notice
     * that the dataset was overwritten between one rank's open and another's, or under a stream.
     */
    long fingerprint(long step);

    @Override
    void close();
}
