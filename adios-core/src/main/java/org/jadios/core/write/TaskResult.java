package org.jadios.core.write;

import java.util.List;
import org.jadios.core.engine.RankMessage;

/**
 * What an attempt of a task tells the driver.
 *
 * @param folder that of its ticket, which tells its step from all others
 * @param file the name of its file in that folder, or empty if it has no blocks
 * @param rowExtents those of each array, or nothing if it has no blocks
 * @param record the engine's
 */
@SuppressWarnings("ArrayRecordComponent")
record TaskResult(String folder, int task, String file, long fileSize, List<long[]> rowExtents, byte[] record) {
    byte[] encode() {
        RankMessage.Out out = new RankMessage.Out().putString(folder).putInt(task);
        return out.putString(file)
                .putLong(fileSize)
                .putList(rowExtents, out::putLongs)
                .putBytes(record)
                .toArray();
    }

    static TaskResult decode(byte[] message) {
        RankMessage.In in = new RankMessage.In(message);
        return new TaskResult(
                in.getString(), in.getInt(), in.getString(), in.getLong(), in.getList(in::getLongs), in.getBytes());
    }
}
