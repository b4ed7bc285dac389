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
}
