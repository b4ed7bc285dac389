package org.jadios.sst.write;

import org.jadios.sst.net.SstConnection;
import org.jadios.sst.wire.ControlMessages;
import org.jadios.sst.wire.MessageType;
import org.jadios.sst.wire.ReceivedStruct;
import org.jspecify.annotations.Nullable;

/** The handler of a connection that a writer opens only to learn whether, or for how long, another writer is there. */
record EndWatcher(Runnable atEnd) implements SstConnection.Handler {
    @Override
    public void onMessage(SstConnection connection, MessageType type, ReceivedStruct message) {
        if (type == MessageType.QUERY) {
            connection.send(ControlMessages.queryResponse(message));
        }
    }

    @Override
    public void onEnd(@Nullable Throwable failure) {
        atEnd.run();
    }
}
