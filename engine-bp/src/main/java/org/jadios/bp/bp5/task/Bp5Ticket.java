package org.jadios.bp.bp5.task;

import org.jadios.bp.bp5.write.InheritedFields;
import org.jadios.core.engine.RankMessage;

/** What a task needs to write its page checksums and its record as the writer of its number would. */
record Bp5Ticket(long salt, long step, InheritedFields fields) {
    byte[] encode() {
        return fields.write(new RankMessage.Out().putLong(salt).putLong(step)).toArray();
    }

    static Bp5Ticket decode(byte[] message) {
        RankMessage.In in = new RankMessage.In(message);
        return new Bp5Ticket(in.getLong(), in.getLong(), InheritedFields.read(in));
    }
}
