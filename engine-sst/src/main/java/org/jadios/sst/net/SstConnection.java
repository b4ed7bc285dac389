package org.jadios.sst.net;

import java.io.EOFException;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import jdk.net.ExtendedSocketOptions;
import org.jadios.AdiosException;
import org.jadios.sst.wire.ControlMessages;
import org.jadios.sst.wire.FrameDecoder;
import org.jadios.sst.wire.Frames;
import org.jadios.sst.wire.MessageType;
import org.jadios.sst.wire.OutgoingMessage;
import org.jadios.sst.wire.ReceivedStruct;
import org.jadios.storage.MemoryBudget;
import org.jspecify.annotations.Nullable;

/**
 * One TCP connection between two SST ranks. Any thread may send, and never waits for the peer: what the socket does not
 * take at once is queued. Only its node's thread receives, and calls the {@link Handler}.
 */
public final class SstConnection {
    /** What a stranger may send at once. It needs only a query or a read request to show that it knows a handle. */
    private static final int STRANGER_MESSAGE_LIMIT = 1024;

    /** A peer that lets this many buffers pile up asks for data without taking it. */
    private static final int MOST_QUEUED_BUFFERS = 1 << 20;

    private static final long BURST_NANOS = 100_000;
    private static final int BUFFERS_PER_WRITE = 32;
    private static final int READS_PER_TURN = 16;

    /** One side's part in the protocol. Its methods must not wait, and one that throws ends the connection. */
    public interface Handler {
        /** Takes a message. */
        void onMessage(SstConnection connection, MessageType type, ReceivedStruct message);

        /** Returns a buffer with exactly {@code length} bytes left for a reply's data. */
        default ByteBuffer replyBuffer(ReceivedStruct reply, long length) {
            throw reply.damaged("nothing was asked for");
        }

        /** Says that the last {@link #replyBuffer} is full. */
        default void onReply() {}

        /** Is called several times within the peer timeout, to look for a peer that is frozen. */
        default void onTick(SstConnection connection) {}

        /** Says that nothing more will be received, and why if the peer did not just close the connection. */
        void onEnd(@Nullable Throwable failure);
    }

    /** Bytes to send, and what to run when they are no longer needed. */
    private record Queued(ByteBuffer bytes, @Nullable Runnable whenDone) {}

    private final SstNode node;
    private final SocketChannel channel;
    private final String peer;
    private final boolean accepted;
    private final boolean quickAck;
    private final Handler handler;
    private final FrameDecoder decoder;
    private final CompletableFuture<Integer> peerNodeId = new CompletableFuture<>();

    private final Deque<Queued> outbox = new ArrayDeque<>();
    private final Set<MessageType> described = EnumSet.noneOf(MessageType.class);
    private @Nullable SelectionKey key;
    private long lastSentSoon = System.nanoTime() - BURST_NANOS;
    private boolean flushPlanned;
    private boolean awaitsRoom;
    private boolean finishing;
    private boolean outputEnded;

    private final AtomicLong silentNanos = new AtomicLong();
    private volatile boolean trusted;
    private volatile @Nullable Throwable abortedFor;
    private long ageNanos;
    private long probedAt;

    SstConnection(SstNode node, SocketChannel channel, String peer, boolean accepted, Handler handler) {
        this.node = node;
        this.channel = channel;
        this.peer = peer;
        this.accepted = accepted;
        this.handler = handler;
        trusted = !accepted;
        quickAck = channel.supportedOptions().contains(ExtendedSocketOptions.TCP_QUICKACK);
        decoder = new FrameDecoder(peer, accepted, new Frame());
    }

    synchronized void register(Selector selector) throws IOException {
        channel.configureBlocking(false);
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
        channel.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
        key = channel.register(selector, SelectionKey.OP_READ, this);
        if (!accepted) {
            outbox.add(new Queued(Frames.greeting(node.id()), null));
            flush();
        }
    }

    CompletableFuture<Integer> peerNodeId() {
        return peerNodeId;
    }

    /** Notes that the peer has shown a handle, which lifts the limits on strangers. Only its handler calls this. */
    public void trust() {
        if (!trusted) {
            trusted = true;
            node.noLongerStranger(this);
        }
    }

    /** Returns whether this side opened the connection, or the peer has shown a handle. */
    public boolean isTrusted() {
        return trusted;
    }

    /** Returns whether the peer has yet to make room for what was sent. */
    public synchronized boolean isBackedUp() {
        return awaitsRoom;
    }

    /** Sends a message. On a connection that has ended it does nothing. */
    public synchronized void send(OutgoingMessage message) {
        queue(message);
        flush();
    }

    /**
     * Like {@link #send}, but messages that follow each other closely share a system call. Such a message waits for a
     * millisecond at most, or until the next {@link #flush}.
     */
    public synchronized void sendSoon(OutgoingMessage message) {
        queue(message);
        long now = System.nanoTime();
        if (now - lastSentSoon > BURST_NANOS) {
            flush();
        } else if (!flushPlanned) {
            flushPlanned = true;
            node.flushSoon(this);
        }
        lastSentSoon = now;
    }

    synchronized void flushAsPlanned() {
        flushPlanned = false;
        flush();
    }

    /** Sends a message that the given bytes complete, and then runs an action, also if the connection has ended. */
    public synchronized void send(OutgoingMessage header, List<ByteBuffer> data, Runnable whenDone) {
        queue(header);
        for (ByteBuffer bytes : data) {
            outbox.add(new Queued(bytes, null));
        }
        outbox.add(new Queued(ByteBuffer.allocate(0), whenDone));
        flush();
    }

    private void queue(OutgoingMessage message) {
        if (described.add(message.type())) {
            outbox.add(new Queued(Frames.format(message.type().recordFormat()), null));
        }
        outbox.add(new Queued(message.frame(), null));
        if (outbox.size() > MOST_QUEUED_BUFFERS) {
            abort(new AdiosException(peer + " does not take what it is sent"));
        }
    }

    /** Writes as much of what is queued as the socket takes. */
    public synchronized void flush() {
        try {
            while (!outputEnded && !awaitsRoom && !outbox.isEmpty()) {
                writeSome();
            }
            if (finishing && !outputEnded && outbox.isEmpty()) {
                outputEnded = true;
                channel.shutdownOutput();
            }
        } catch (IOException | CancelledKeyException e) {
            // What the peer sent before it left may still be unread, so the receiving side ends the connection.
            outputEnded = true;
        }
        while (outputEnded && !outbox.isEmpty()) {
            dequeue();
        }
    }

    private void writeSome() throws IOException {
        ByteBuffer[] buffers = new ByteBuffer[Math.min(outbox.size(), BUFFERS_PER_WRITE)];
        Iterator<Queued> queued = outbox.iterator();
        for (int i = 0; i < buffers.length; i++) {
            buffers[i] = queued.next().bytes;
        }
        channel.write(buffers);
        for (ByteBuffer buffer : buffers) {
            if (buffer.hasRemaining()) {
                awaitsRoom = true;
                Objects.requireNonNull(key).interestOps(SelectionKey.OP_READ | SelectionKey.OP_WRITE);
                node.wake();
                return;
            }
            dequeue();
        }
    }

    private void dequeue() {
        Runnable whenDone = outbox.remove().whenDone;
        if (whenDone != null) {
            whenDone.run();
        }
    }

    synchronized void onWritable() {
        // A peer that takes a long reply is alive, although its answer to a probe has to wait behind that reply.
        silentNanos.set(0);
        awaitsRoom = false;
        Objects.requireNonNull(key).interestOps(SelectionKey.OP_READ);
        flush();
    }

    /** Receives what has arrived, and returns false if the peer has closed the connection. */
    boolean onReadable(ByteBuffer scratch) throws IOException {
        silentNanos.set(0);
        for (int turn = 0; turn < READS_PER_TURN; turn++) {
            ByteBuffer reply = decoder.replyInProgress();
            ByteBuffer into = reply != null && reply.isDirect() ? reply : scratch.clear();
            if (channel.read(into) < 0) {
                return false;
            }
            boolean drained = into.hasRemaining();
            if (reply != null && reply.isDirect()) {
                decoder.advance();
            } else {
                decoder.feed(scratch.flip());
            }
            if (drained) {
                break;
            }
        }
        if (quickAck) {
            // ADIOS2 sends a small message only once its last is acknowledged, which the kernel delays by 40 ms.
            channel.setOption(ExtendedSocketOptions.TCP_QUICKACK, true);
        }
        return true;
    }

    /** Lets time pass, and fails if the connection is to end. */
    void onTick(long nanos) {
        ageNanos += nanos;
        silentNanos.addAndGet(nanos);
        if (!trusted && ageNanos > node.handshakeLimit().toNanos()) {
            throw new AdiosException(peer + " showed no handle in time");
        }
        handler.onTick(this);
    }

    long ageNanos() {
        return ageNanos;
    }

    /** Starts the peer timeout anew, for a connection on which nothing was expected until now. */
    public void resetSilence() {
        silentNanos.set(0);
    }

    /** Fails if nothing has come for the peer timeout. For {@link Handler#onTick}. */
    public void checkSilence() {
        if (silentNanos.get() >= node.peerTimeout().toNanos()) {
            throw new AdiosException("%s has not answered for %s s (PeerTimeoutSecs)"
                    .formatted(peer, node.peerTimeout().toMillis() / 1000.0));
        }
    }

    /** Like {@link #checkSilence}, and first asks a quiet peer for a sign of life, with a handle that it gave out. */
    public void probe(long peerHandle) {
        checkSilence();
        long pause = node.peerTimeout().toNanos() / 4;
        if (silentNanos.get() >= pause && ageNanos - probedAt >= pause) {
            probedAt = ageNanos;
            send(ControlMessages.query(peerHandle));
        }
    }

    /** Sends what is queued and then nothing more. The connection ends when the peer has closed its side too. */
    synchronized void finish() {
        finishing = true;
        flush();
    }

    /** Has the node's thread end the connection soon. */
    public void abort(Throwable reason) {
        abortedFor = reason;
        node.endSoon(this);
    }

    /** Closes the socket and tells the handler. Only the node's thread calls this, once. */
    void end(@Nullable Throwable failure) {
        synchronized (this) {
            outputEnded = true;
            flush();
            SstNode.closeQuietly(channel);
        }
        Throwable reason = failure != null ? failure : abortedFor;
        peerNodeId.completeExceptionally(reason != null ? reason : new EOFException("the connection was closed"));
        handler.onEnd(reason);
    }

    @Override
    public String toString() {
        return peer;
    }

    /** Passes the decoder's results on. */
    private final class Frame implements FrameDecoder.Listener {
        @Override
        public void onHandshake(int nodeId) {
            peerNodeId.complete(nodeId);
            if (accepted) {
                synchronized (SstConnection.this) {
                    outbox.add(new Queued(Frames.answer(node.id()), null));
                    flush();
                }
            }
        }

        @Override
        public long messageLimit() {
            return trusted ? MemoryBudget.ONE_ALLOCATION.bytes() : STRANGER_MESSAGE_LIMIT;
        }

        @Override
        public void onMessage(MessageType type, ReceivedStruct message) {
            handler.onMessage(SstConnection.this, type, message);
        }

        @Override
        public ByteBuffer replyBuffer(ReceivedStruct reply, long length) {
            return handler.replyBuffer(reply, length);
        }

        @Override
        public void onReply() {
            handler.onReply();
        }
    }
}
