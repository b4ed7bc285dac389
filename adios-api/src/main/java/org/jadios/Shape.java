package org.jadios;

import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** The kind of an array variable, with whatever is known of its extents when it is defined. Immutable. */
public final class Shape {
    private static final Shape GLOBAL_PER_STEP = new Shape(Kind.GLOBAL_ARRAY, null, -1);
    private static final Shape LOCAL = new Shape(Kind.LOCAL_ARRAY, null, -1);

    private final Kind kind;
    private final long @Nullable [] extents;
    private final int joinedDimension;

    private Shape(Kind kind, long @Nullable [] extents, int joinedDimension) {
        this.kind = kind;
        this.extents = extents;
        this.joinedDimension = joinedDimension;
    }

    /**
     * Returns a global array of the given extents. {@link WriteEngine#setShape} can replace them for a step. The
     * extents are copied.
     */
    public static Shape global(long... extents) {
        if (extents.length == 0) {
            throw new UsageException("A global array needs at least one extent. For a single value use defineValue,"
                    + " and for a shape that is not known yet use Shape.globalPerStep()");
        }
        return new Shape(Kind.GLOBAL_ARRAY, Box.ofCount(extents).count(), -1);
    }

    /** Returns a global array whose extents {@link WriteEngine#setShape} gives in each step. */
    public static Shape globalPerStep() {
        return GLOBAL_PER_STEP;
    }

    /** Returns a local array: independent blocks, each of its own size. */
    public static Shape local() {
        return LOCAL;
    }

    /**
     * Returns an array joined along its first dimension: {@code joinedRows(3)} is [n, 3], {@code joinedRows()} [n]. The
     * extents are copied.
     */
    public static Shape joinedRows(long... rowExtents) {
        return joinedAlong(0, rowExtents);
    }

    /**
     * Returns an array joined along the given dimension: {@code joinedAlong(1, 3)} is [3, n]. The extents are copied.
     */
    public static Shape joinedAlong(int dimension, long... otherExtents) {
        if (dimension < 0 || dimension > otherExtents.length) {
            throw new UsageException(
                    "Cannot join along dimension " + dimension + ": the valid range is 0 to " + otherExtents.length);
        }
        long[] extents = new long[otherExtents.length + 1];
        System.arraycopy(otherExtents, 0, extents, 0, dimension);
        System.arraycopy(otherExtents, dimension, extents, dimension + 1, otherExtents.length - dimension);
        return new Shape(Kind.JOINED_ARRAY, Box.ofCount(extents).count(), dimension);
    }

    /** Returns the kind of array. */
    public Kind kind() {
        return kind;
    }

    /** Returns a copy of the extents, where they are fixed. That of a joined dimension is 0. */
    public Optional<long[]> extents() {
        return extents == null ? Optional.empty() : Optional.of(extents.clone());
    }

    /** Returns the dimension along which a joined array grows. */
    public OptionalInt joinedDimension() {
        return joinedDimension < 0 ? OptionalInt.empty() : OptionalInt.of(joinedDimension);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Shape shape
                && kind == shape.kind
                && joinedDimension == shape.joinedDimension
                && Arrays.equals(extents, shape.extents);
    }

    @Override
    public int hashCode() {
        return 31 * (31 * kind.name().hashCode() + joinedDimension) + Arrays.hashCode(extents);
    }

    @Override
    public String toString() {
        if (extents == null) {
            return kind.toString();
        }
        String[] words = new String[extents.length];
        for (int d = 0; d < words.length; d++) {
            words[d] = d == joinedDimension ? "n" : Long.toString(extents[d]);
        }
        return kind + " " + Arrays.toString(words);
    }
}
