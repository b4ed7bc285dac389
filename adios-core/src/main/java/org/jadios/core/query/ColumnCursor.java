package org.jadios.core.query;

import org.jadios.PieceCursor;

/** What every cursor also offers to a caller that takes whole columns, without a copy. The arrays are valid until the next piece. */
public interface ColumnCursor extends PieceCursor {
    /** Returns whether the query of the current piece delivers a variable. */
    boolean delivers(String variable);

    /** Returns an array of the variable's type that begins with its elements at the matches. It must not be changed. */
    Object elements(String variable);

    /** Returns the extents of the dimensions that a variable has beyond those of the piece. */
    long[] furtherExtents(String variable);

    /** Writes the index of each match along one dimension to the start of an array. */
    void indices(int dimension, long[] into);
}
