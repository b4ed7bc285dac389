package org.jadios;

import java.util.Optional;

/** Describes one stored block: what one rank put of one array in one put. Immutable. */
public interface Block {
    /** Returns the number that {@link Selection#block(int)} takes. */
    int number();

    /** Returns the rank that put the block, or 0 where the format does not record it. */
    int writer();

    /**
     * Returns the block's position and extents. The box of a local array starts at 0, and that of a global value has no
     * dimensions.
     */
    Box box();

    /** Returns the least and greatest element, if the block has any and the dataset records them. */
    Optional<MinMax> minMax();

    /**
     * Returns whether jadios computed the {@link #minMax} from the elements as they are read, so that a program may skip the
     * block by it. An exact block without min/max has nothing but NaN. Those of ADIOS2 are wrong for some blocks, and are
     * never called exact.
     */
    default boolean isMinMaxExact() {
        return false;
    }

    /** Returns false if it is sure that no element is NaN: they are integers, or jadios saw none when it wrote them. */
    default boolean mayHaveNaN() {
        return true;
    }
}
