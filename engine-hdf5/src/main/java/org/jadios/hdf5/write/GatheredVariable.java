package org.jadios.hdf5.write;

import java.util.List;
import org.jadios.codec.Encoder;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.engine.StoredVariable;
import org.jspecify.annotations.Nullable;

/**
 * A variable of the step that is being written, with the blocks of one or all ranks and the filters that its dataset gets.
 *
 * @param level the deflate level, or -1 for no compression
 * @param replacedCodec the codec that the user asked for and deflate stands in for, or empty
 */
record GatheredVariable(StoredVariable variable, int level, boolean shuffle, String replacedCodec) {
    static GatheredVariable of(StoredVariable variable, @Nullable Encoder compression) {
        if (compression == null) {
            return new GatheredVariable(variable, -1, false, "");
        }
        Encoder.DeflateSettings deflate = compression.asDeflate();
        return new GatheredVariable(variable, deflate.level(), deflate.shuffle(), deflate.replaced());
    }

    /** Joins the parts of several ranks. The first one's filters count. */
    static GatheredVariable join(List<GatheredVariable> parts) {
        GatheredVariable first = parts.get(0);
        StoredVariable joined = StoredVariable.join(
                parts.stream().map(GatheredVariable::variable).toList());
        return new GatheredVariable(joined, first.level, first.shuffle, first.replacedCodec);
    }

    static GatheredVariable readFrom(RankMessage.In message) {
        return new GatheredVariable(message.getVariable(), message.getInt(), message.getBoolean(), message.getString());
    }

    RankMessage.Out writeTo(RankMessage.Out message) {
        return message.putVariable(variable).putInt(level).putBoolean(shuffle).putString(replacedCodec);
    }
}
