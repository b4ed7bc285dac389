package org.jadios.core.engine;

import java.util.Objects;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jspecify.annotations.Nullable;

/**
 * The properties of a variable that must be the same on all ranks and in all steps: its type, kind, number of dimensions,
 * and whether it is compressed.
 *
 * @param ndim the number of dimensions, 0 for a value
 * @param joinedDimension that of a joined array, otherwise -1
 */
public record Declaration(
        String name, DataType<?, ?> type, Kind kind, int ndim, int joinedDimension, boolean compressed) {
    /** Returns the declaration of something stored. */
    public static Declaration of(StoredVariable stored) {
        return new Declaration(
                stored.spec().name(),
                stored.spec().declaredType(),
                stored.spec().kind(),
                stored.blocks().ndim(),
                stored.joinedDimension(),
                stored.content() instanceof StoredVariable.Chunks chunks && chunks.compressed());
    }

    /** Returns everything but the name in words, such as {@code a compressed 2-D global array of double}. */
    public String describe() {
        return "a " + (compressed ? "compressed " : "") + (kind.isValue() ? "" : ndim + "-D ") + kind + " of " + type
                + (joinedDimension > 0 ? " along dimension " + joinedDimension : "");
    }

    // The generated equals and hashCode of a record class are linked at first use, which would slow the first steps.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Declaration that
                && name.equals(that.name)
                && type == that.type
                && kind == that.kind
                && ndim == that.ndim
                && joinedDimension == that.joinedDimension
                && compressed == that.compressed;
    }

    @Override
    public int hashCode() {
        return Objects.hash(name, type, kind, ndim, joinedDimension, compressed);
    }
}
