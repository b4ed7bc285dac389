package org.jadios.core.write;

import java.util.List;
import java.util.Map;
import org.jadios.UsageException;
import org.jadios.codec.Encoder;
import org.jadios.core.config.IoConfig;
import org.jadios.core.engine.RankMessage;
import org.jspecify.annotations.Nullable;

/**
 * What the driver of a {@link TaskStep} tells all tasks.
 *
 * @param format the engine's name
 * @param folder the name of the folder, inside the dataset's, that takes the attempts' files
 * @param compression the name of a lossless operator, or {@code none}
 * @param ofEngine the engine's own ticket
 */
@SuppressWarnings("ArrayRecordComponent")
public record TaskTicket(
        String format, String folder, int tasks, List<TaskArray> arrays, String compression, byte[] ofEngine) {
    byte[] encode() {
        RankMessage.Out out =
                new RankMessage.Out().putString(format).putString(folder).putInt(tasks);
        TaskArray.writeAll(arrays, out);
        return out.putString(compression).putBytes(ofEngine).toArray();
    }

    /** Decodes what {@link TaskStep#ticket} returned. */
    public static TaskTicket decode(byte[] message) {
        RankMessage.In in = new RankMessage.In(message);
        return new TaskTicket(
                in.getString(), in.getString(), in.getInt(), TaskArray.readAll(in), in.getString(), in.getBytes());
    }

    /** Returns the encoder of an operator, or null for {@code none}. */
    static @Nullable Encoder encoder(String compression) {
        IoConfig config = new IoConfig("tasks", 0, List.of());
        config.addOperation("*", compression, Map.of());
        Encoder encoder = config.operations().get("*");
        if (encoder != null && encoder.isLossy()) {
            throw new UsageException("tasks compress only without loss, so not with " + compression);
        }
        return encoder;
    }
}
