package org.jadios.sst.write;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jadios.AdiosException;
import org.jadios.sst.net.SstConnection;
import org.jadios.sst.net.SstNode;
import org.jadios.sst.wire.ControlMessages;
import org.jadios.sst.wire.MessageType;
import org.jadios.sst.wire.NodeAddress;
import org.jspecify.annotations.Nullable;

/** Another writing rank's connection to rank 0, over which each of the two learns when the other is gone. */
final class RootLink {
    private final SstNode node;
    private final NodeAddress root;
    private final long rankHandle;
    private final Duration limit;
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private @Nullable SstConnection connection;

    /** Does not connect yet. The handle is {@link StepPublisher#rankHandle}. */
    RootLink(SstNode node, NodeAddress root, long rankHandle, Duration limit) {
        this.node = node;
        this.root = root;
        this.rankHandle = rankHandle;
        this.limit = limit;
    }

    /** Has rank 0 watch this rank, and give up the readers if it freezes or dies. */
    void startWatch() {
        try {
            connect();
        } catch (IOException e) {
            throw new AdiosException(
                    "cannot reach rank 0 at %s (%s): set NetworkInterface to a network that joins all hosts"
                            .formatted(root, e.getMessage()),
                    e);
        }
    }

    private SstConnection connect() throws IOException {
        if (connection == null) {
            connection = node.connect(root, "rank 0", limit, new EndWatcher(() -> ended.complete(true)));
            connection.send(ControlMessages.toWriter(MessageType.READER_ACTIVATE, rankHandle));
        }
        return connection;
    }

    /** Ends the watch in good order, if there is one. */
    void endWatch() {
        if (connection != null) {
            connection.send(ControlMessages.toWriter(MessageType.READER_CLOSE, rankHandle));
        }
    }

    /** Runs an action when rank 0 has closed or died, which may be now. */
    void whenRootHasLeft(Runnable action) {
        try {
            connect();
            endWatch();
            CompletableFuture<Void> unused = ended.thenRun(action);
        } catch (IOException rootHasLeft) {
            action.run();
        }
    }
}
