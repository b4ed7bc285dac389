package org.jadios.core.query;

import java.util.List;
import org.jadios.Box;

/**
 * Which rows of a table {@link PlannedCells} cover. A row is an index along the first dimensions of the table's variables, any
 * or all of which may have further ones. Unlike a selection, it fits every shape, and every block of a local array.
 */
public interface RowRange {
    /** Returns the number of dimensions of a row's index. */
    int ndim();

    /** Returns whether a block of a local array may have rows in the range. */
    boolean takesBlock(int block);

    /** Returns the rows within the given extents, as boxes that do not overlap. */
    List<Box> boxesIn(long[] extents);
}
