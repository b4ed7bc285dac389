package org.jadios;

import java.util.Locale;

/** The kind of a variable: a single value, or an array that the ranks' blocks make up in one of three ways. */
public enum Kind {
    /** One value per step. Any rank may put it, and the lowest rank wins. */
    GLOBAL_VALUE,
    /** One value per rank, read as a 1-D array that is indexed by rank. */
    LOCAL_VALUE,
    /** An array of a stated shape, in which each block has a stated position. */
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
