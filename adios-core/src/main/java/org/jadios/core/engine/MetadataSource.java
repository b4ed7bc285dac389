package org.jadios.core.engine;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jadios.Attribute;
import org.jadios.DamagedException;
import org.jspecify.annotations.Nullable;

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
     * @param damage faults through which steps are missing, such as a truncated index. The core refuses to open such a
     *     dataset unless the user asks for salvage.
     */
    record Summary(
            String formatVersion,
            String producer,
            boolean columnMajor,
            boolean flattened,
            boolean unclosed,
            List<String> notices,
            List<String> damage) {}

    /** The file that holds one step of a series: its name beside the pattern, and the number in that name. */
    record StepFile(String name, long number) {}

    /** Returns the file of a step, or null unless the dataset has one for each step. */
    default @Nullable StepFile fileOf(long step) {
        return null;
    }

    /** Returns the facts as of the open. */
    Summary summary();

    /** Returns {@link org.jadios.DatasetInfo#layout}. */
    default String layout() {
        return "";
    }

    /** Returns faults that the open found and that hide no step from a reader, which only verification calls damage. */
    default List<String> harmlessDamage() {
        return List.of();
    }

    /** Returns the number of finished steps as of the open or the last {@link #refresh}. */
    long stepCount();

    /** Reads and verifies one step's metadata. Damage in it fails this step and no other. */
    StoredStep step(long step);

    /** Returns the attributes in force at a step. Step -1 is asked for where a dataset has no steps. */
    Map<String, Attribute> attributes(long step);

    /** Like {@link #attributes}, but leaves out those that are damaged or cannot be verified, and reports why. */
    default Map<String, Attribute> salvageAttributes(long step, Consumer<DamagedException> report) {
        try {
            return attributes(step);
        } catch (DamagedException e) {
            report.accept(e);
            return Map.of();
        }
    }

    /**
     * Returns the attributes that the steps after {@code earlier}, up to and including {@code step}, define or change, at a cost
     * that does not grow with the older ones. It may include some that were defined again unchanged. Returns null if the engine
     * cannot tell, or if an attribute has gone: the core then asks for {@link #attributes}.
     */
    default @Nullable Map<String, Attribute> attributesAfter(long earlier, long step) {
        return null;
    }

    /** Returns false if the engine can tell cheaply that no step has the variable, and otherwise true. */
    default boolean mayHave(String name) {
        return true;
    }

    /**
     * Polls for new steps. After any answer but {@code RUNNING}, {@link #stepCount} is final. Fails if the dataset was
     * replaced, or if its writer is still running and the format cannot be read meanwhile.
     */
    Writer refresh();

    /** Returns whether a writer has been seen with ranks on another host, whose bytes can show here late. Makes no request. */
    default boolean isWrittenElsewhere() {
        return false;
    }

    /**
     * Reads a step again and returns a digest of how it is stored <em>now</em>. The core compares two digests of one
     * step to notice that the dataset was overwritten under a stream, or between one rank's open and another's.
     */
    long fingerprint(long step);

    @Override
    void close();
}
