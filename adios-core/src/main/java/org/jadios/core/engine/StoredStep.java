package org.jadios.core.engine;

import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** One step's metadata, decoded variable by variable. */
public interface StoredStep {
    /** Returns the variables that the step has, in any order. */
    Collection<VariableSpec<?>> variables();

    /** Returns one variable, or null if the step lacks it. */
    @Nullable
    VariableSpec<?> spec(String name);

    /** Decodes a variable that the step has. One that is unreadable may come without blocks. */
    StoredVariable variable(String name);

    /** Returns whether checksums covered this metadata. */
    boolean checked();
}
