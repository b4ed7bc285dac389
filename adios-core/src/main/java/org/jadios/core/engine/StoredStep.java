package org.jadios.core.engine;

import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The metadata of one step, as an engine gives it to the core. Each variable is decoded when it is asked for. */
public interface StoredStep {
    /** Returns the variables that the step has, in any order. */
    Collection<VariableSpec<?>> variables();

    /** Returns the name, type and kind of one variable, or null if the step lacks it. */
    @Nullable
    VariableSpec<?> spec(String name);

    /** Decodes the blocks of a variable that the step has. An unreadable variable may have no blocks. */
    StoredVariable variable(String name);

    /** Returns whether this metadata was verified against a checksum. */
    boolean checked();

    /** Returns a line for each damaged object that costs the step nothing else, and that the open did not report. */
    default List<String> isolatedDamage() {
        return List.of();
    }

    /** Returns about how many bytes of heap this object holds now, by which the core bounds its cache of steps. Must be cheap. */
    default long weight() {
        return 16 * 1024;
    }

    /** Drops what was kept of single variables, when the core's cache is full. */
    default void forgetDecoded() {}

    /** Returns whether the format records which rank wrote each block of an array. If not, all count as rank 0's. */
    default boolean knowsWriters() {
        return true;
    }
}
