package org.jadios.sst.read;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import org.jadios.AdiosException;
import org.jadios.sst.net.SstConnection;
import org.jadios.sst.wire.ControlMessages;
import org.jadios.sst.wire.MessageType;
import org.jadios.sst.wire.ReadRequest;
import org.jadios.sst.wire.ReceivedStruct;
import org.jspecify.annotations.Nullable;

/** A reading rank's connection to one writing rank, over which any of its threads fetches ranges of array data. */
class WriterLink implements SstConnection.Handler {
    private final Map<Integer, Read> reads = new HashMap<>();
    private @Nullable Read receiving;
    private int lastCondition;
    private volatile boolean ended;
    private volatile @Nullable Throwable failure;

    private static final class Read {
        final ByteBuffer into;
        final Thread waiter = Thread.currentThread();
        int condition;
        volatile boolean done;

        Read(ByteBuffer into) {
            this.into = into;
        }
    }

    /**
     * Fills a buffer with the reply to a request. It waits through interrupts, since the node's thread writes into the
     * buffer. The peer timeout bounds the wait.
     *
     * @param request makes the request for a condition
     */
    final void read(SstConnection connection, ByteBuffer into, IntFunction<ReadRequest> request) {
        Read read = new Read(into);
        synchronized (this) {
            if (reads.isEmpty()) {
                connection.resetSilence();
            }
            read.condition = lastCondition = (lastCondition + 1) & Integer.MAX_VALUE;
            reads.put(read.condition, read);
        }
        connection.send(request.apply(read.condition).encode());

        boolean interrupted = false;
        while (!read.done && !ended) {
            LockSupport.park(this);
            interrupted |= Thread.interrupted();
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        if (!read.done) {
            Throwable cause = failure;
            throw new AdiosException(
                    connection + " was lost" + (cause == null ? "" : ": " + cause.getMessage()), cause);
        }
    }

    @Override
    public void onMessage(SstConnection connection, MessageType type, ReceivedStruct message) {
        if (type != MessageType.QUERY) {
            throw message.damaged("it was not expected");
        }
        connection.send(ControlMessages.queryResponse(message));
    }

    @Override
    public final synchronized ByteBuffer replyBuffer(ReceivedStruct reply, long length) {
        Read read = reads.get((int) reply.integer("NotifyCondition"));
        if (read == null || read.into.remaining() != length) {
            throw reply.damaged("it answers no request");
        }
        receiving = read;
        return read.into;
    }

    @Override
    public final void onReply() {
        Read read = Objects.requireNonNull(receiving);
        receiving = null;
        synchronized (this) {
            reads.remove(read.condition);
        }
        read.done = true;
        LockSupport.unpark(read.waiter);
    }

    @Override
    public void onTick(SstConnection connection) {
        synchronized (this) {
            if (!reads.isEmpty()) {
                connection.checkSilence();
            }
        }
    }

    @Override
    public void onEnd(@Nullable Throwable reason) {
        failure = reason;
        ended = true;
        synchronized (this) {
            reads.values().forEach(read -> LockSupport.unpark(read.waiter));
        }
    }
}
