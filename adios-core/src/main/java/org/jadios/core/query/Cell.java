package org.jadios.core.query;

import java.util.Arrays;
import java.util.BitSet;
import org.jadios.Box;
import org.jadios.core.engine.RankMessage;

/**
 * A box of one step that may hold matches, and in which each variable of a query is all written or all holes.
 *
 * @param block the block that the box is a part of and counts from, or {@link #WHOLE}
 * @param box with strides, it begins and ends at elements that they take
 * @param holes the numbers of the columns that are holes here. It is not changed.
 * @param allMatch whether the condition is known to be true throughout
 * @param chunkShape that of the chunks which pieces should not straddle, or empty
 */
@SuppressWarnings("ArrayRecordComponent")
public record Cell(long step, int block, Box box, BitSet holes, boolean allMatch, long[] chunkShape) {
    /** The block of a cell whose box lies in the whole array. */
    public static final int WHOLE = -1;

    Cell with(Box part) {
        return new Cell(step, block, part, holes, allMatch, chunkShape);
    }

    /** Returns the box, with all of the further dimensions that a variable of the given extents has. */
    public Box boxIn(long[] extents) {
        return extended(box, extents);
    }

    static Box extended(Box box, long[] extents) {
        if (extents.length == box.ndim()) {
            return box;
        }
        long[] count = extents.clone();
        System.arraycopy(box.count(), 0, count, 0, box.ndim());
        return Box.of(Arrays.copyOf(box.start(), count.length), count);
    }

    void writeTo(RankMessage.Out out) {
        out.putLong(step).putInt(block).putLongs(box.start()).putLongs(box.count());
        out.putLongs(holes.toLongArray()).putBoolean(allMatch).putLongs(chunkShape);
    }

    static Cell readFrom(RankMessage.In in) {
        return new Cell(
                in.getLong(),
                in.getInt(),
                Box.of(in.getLongs(), in.getLongs()),
                BitSet.valueOf(in.getLongs()),
                in.getBoolean(),
                in.getLongs());
    }
}
