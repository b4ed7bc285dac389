package org.jadios;

import java.util.Locale;

/** How the ranks' puts of a variable relate to each other. */
public enum Kind {
    /** One value per step. Any rank may put it, and the lowest wins. */
    GLOBAL_VALUE,
    /** One value per rank, read as a 1-D array that is indexed by rank. */
    LOCAL_VALUE,
    /** An array of a stated shape, in which each block has a stated place. */
    GLOBAL_ARRAY,
    /** Independent blocks, read by their number. */
    LOCAL_ARRAY,
    /** Blocks laid end to end along one dimension, by rank and then by put, and read as one array. */
    JOINED_ARRAY;

    /** Returns whether this is a global or a local value. */
    public boolean isValue() {
        return this == GLOBAL_VALUE || this == LOCAL_VALUE;
    }

    /** Returns the kind in words, such as {@code global array}. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
