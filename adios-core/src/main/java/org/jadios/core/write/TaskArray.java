package org.jadios.core.write;

import java.util.List;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.Shape;
import org.jadios.codec.Encoder;
import org.jadios.core.engine.RankMessage;
import org.jspecify.annotations.Nullable;

/**
 * An array of a {@link TaskStep}, which is joined along its first dimension.
 *
 * @param rowExtents the other dimensions that it gets if no task has a row. Otherwise the tasks' blocks give their extents.
 */
@SuppressWarnings("ArrayRecordComponent")
public record TaskArray(String name, DataType<?, ?> type, long... rowExtents) {
    /** Returns the box of a block that has some rows of the given extents. */
    static Box box(long rows, long[] rowExtents) {
        long[] count = new long[rowExtents.length + 1];
        count[0] = rows;
        System.arraycopy(rowExtents, 0, count, 1, rowExtents.length);
        return Box.ofCount(count);
    }

    PendingVariable start(int id, long[] extents, @Nullable Encoder compression) {
        return new PendingVariable(id, name, type, Shape.joinedRows(extents), compression);
    }

    static void writeAll(List<TaskArray> arrays, RankMessage.Out out) {
        out.putList(
                arrays,
                array -> out.putString(array.name)
                        .putInt(DataType.all().indexOf(array.type))
                        .putLongs(array.rowExtents));
    }

    static List<TaskArray> readAll(RankMessage.In in) {
        return in.getList(() -> new TaskArray(in.getString(), DataType.all().get(in.getInt()), in.getLongs()));
    }
}
