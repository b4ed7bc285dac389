package org.jadios.core.engine;

import org.jadios.codec.Encoder;
import org.jspecify.annotations.Nullable;

/**
 * What one rank has put of one variable in the current step. The object and its arrays are reused from step to step,
 * so the arrays may be longer than the blocks need, and an engine keeps none of them.
 */
public interface PutVariable {
    /** Returns a small number that is this variable's for the life of this rank's writer. */
    int id();

    /** Returns the name, type and kind. */
    Declaration declaration();

    /** Returns the variable as a reader will find it. For an array of strings, that says how long each is in this step. */
    default VariableSpec<?> spec() {
        return VariableSpec.of(
                declaration().name(), declaration().type(), declaration().kind());
    }

    /** Returns the operation, or null for a plain variable. */
    @Nullable
    Encoder compression();

    /** Returns the shape in the form of {@link StoredVariable#shape}, but empty for a local value. */
    long[] shape();

    /** Returns the number of blocks so far: 1 for a value. */
    int blockCount();

    /** Returns {@code ndim} starts per block, which are 0 unless the array is global. */
    long[] starts();

    /** Returns {@code ndim} counts per block. */
    long[] counts();

    /** Returns a value as one little-endian element, or a string's UTF-8 bytes. */
    byte[] value();
}
