package org.jadios.sst.net;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jadios.AdiosException;
import org.jadios.sst.wire.NodeAddress;
import org.jadios.storage.Interrupts;
import org.jadios.storage.Uninterruptible;
import org.jspecify.annotations.Nullable;

/**
 * One rank's end of all its SST connections: a thread that receives on them without ever waiting for a peer or for the
 * program, and for a writer the port on which it listens. A <em>stranger</em> is a caller that has not yet shown a handle.
 * Strangers are limited in number, time and memory.
 */
public final class SstNode implements AutoCloseable {
    private static final Duration HANDSHAKE_LIMIT = Duration.ofSeconds(10);
    private static final int MOST_CONNECTIONS = 16_384;
    private static final int MOST_STRANGERS = 128;

    /** Once the strangers are too many, one of this age makes room for a new caller. */
    private static final long STRANGER_GRACE_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** How long a close waits for the peers to take the last messages and close their sides. */
    private static final long LINGER_NANOS = TimeUnit.SECONDS.toNanos(2);

    private static final long POLLING_NANOS = TimeUnit.MILLISECONDS.toNanos(5);
    private static final long LONGEST_TICK_MILLIS = 250;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final int id = 1 + RANDOM.nextInt(Integer.MAX_VALUE);
    private final Duration peerTimeout;
    private final long tickMillis;
    private final Selector selector;
    private final Thread thread = new Thread(this::run, "jadios-sst");
    private final ByteBuffer scratch = ByteBuffer.allocateDirect(16 * 1024);
    private final Set<SstConnection> connections = ConcurrentHashMap.newKeySet();
    private final Queue<SstConnection> unflushed = new ConcurrentLinkedQueue<>();
    private final Queue<SstConnection> aborted = new ConcurrentLinkedQueue<>();

    /** Oldest first. Only the node's thread uses it. */
    private final Set<SstConnection> strangers = new LinkedHashSet<>();

    private volatile @Nullable SelectionKey listener;
    private volatile @Nullable Supplier<SstConnection.Handler> handlers;
    private volatile boolean closing;

    /** Whether the node's thread wakes every millisecond, so that a planned flush need not wake it. */
    private volatile boolean polling;

    private long lastFlush = System.nanoTime() - POLLING_NANOS;

    /** Starts a node that has no connections, and does not listen. */
    public SstNode(Duration peerTimeout) {
        this.peerTimeout = peerTimeout;
        tickMillis = Math.min(LONGEST_TICK_MILLIS, peerTimeout.toMillis() / 10);
        try {
            selector = Selector.open();
        } catch (IOException e) {
            throw new AdiosException("cannot use the network: " + e.getMessage(), e);
        }
        thread.setDaemon(true);
        thread.start();
    }

    /** Returns a number that nobody can guess, for use as a handle. */
    public static long newHandle() {
        return RANDOM.nextLong();
    }

    /** Returns the random number by which peers tell this node from others. */
    public int id() {
        return id;
    }

    Duration peerTimeout() {
        return peerTimeout;
    }

    Duration handshakeLimit() {
        return peerTimeout.compareTo(HANDSHAKE_LIMIT) < 0 ? peerTimeout : HANDSHAKE_LIMIT;
    }

    /** Listens on a free port of one address, and returns this node's {@linkplain NodeAddress contact string}. */
    public String listen(InetAddress address, Supplier<SstConnection.Handler> newHandler) {
        handlers = newHandler;
        ServerSocketChannel server = null;
        try {
            server = ServerSocketChannel.open(StandardProtocolFamily.INET);
            server.bind(new InetSocketAddress(address, 0), MOST_CONNECTIONS).configureBlocking(false);
            listener = server.register(selector, SelectionKey.OP_ACCEPT);
            wake();
            return NodeAddress.contactString((InetSocketAddress) server.getLocalAddress(), id);
        } catch (IOException e) {
            closeQuietly(server);
            throw new AdiosException("cannot listen on " + address.getHostAddress() + ": " + e.getMessage(), e);
        }
    }

    /**
     * Connects to a node and shakes hands, within a time limit.
     *
     * @param role what the node is, such as {@code the writer}
     * @throws IOException if nothing answers there, or another node does
     */
    public SstConnection connect(NodeAddress address, String role, Duration limit, SstConnection.Handler handler)
            throws IOException {
        long start = System.nanoTime();
        SocketChannel channel = SocketChannel.open(StandardProtocolFamily.INET);
        SstConnection connection = new SstConnection(this, channel, role + " at " + address, false, handler);
        try {
            channel.socket().connect(new InetSocketAddress(address.host(), address.port()), (int)
                    Math.min(Integer.MAX_VALUE, limit.toMillis()));
            adopt(connection);
        } catch (IOException | RuntimeException e) {
            closeQuietly(channel);
            throw new IOException(e.getMessage(), e);
        }

        try {
            int answered =
                    connection.peerNodeId().get(limit.toNanos() - (System.nanoTime() - start), TimeUnit.NANOSECONDS);
            if (address.nodeId() != 0 && answered != address.nodeId()) {
                throw new IOException("another program listens there");
            }
            return connection;
        } catch (IOException | ExecutionException | TimeoutException e) {
            connection.abort(e);
            throw new IOException(e instanceof IOException ? e.getMessage() : "no SST handshake came", e);
        } catch (InterruptedException e) {
            connection.abort(e);
            throw Interrupts.failure(e);
        }
    }

    private synchronized void adopt(SstConnection connection) throws IOException {
        if (closing) {
            throw new IOException("this side is closed");
        }
        connections.add(connection);
        try {
            connection.register(selector);
        } catch (IOException e) {
            connections.remove(connection);
            throw e;
        }
        wake();
    }

    /** Makes the node's thread see a change that another thread has made. */
    void wake() {
        if (!Thread.currentThread().equals(thread)) {
            selector.wakeup();
        }
    }

    void flushSoon(SstConnection connection) {
        unflushed.add(connection);
        if (!polling) {
            wake();
        }
    }

    void endSoon(SstConnection connection) {
        aborted.add(connection);
        wake();
    }

    void noLongerStranger(SstConnection connection) {
        strangers.remove(connection);
    }

    private void run() {
        Throwable failure = null;
        try {
            long lastTick = System.nanoTime();
            while (!closing) {
                lastTick = turn(lastTick);
            }
            stopListening();
            List.copyOf(strangers).forEach(stranger -> end(stranger, null));
            synchronized (this) {
                connections.forEach(SstConnection::finish);
            }
            for (long since = System.nanoTime(); !connections.isEmpty() && System.nanoTime() - since < LINGER_NANOS; ) {
                lastTick = turn(lastTick);
            }
        } catch (IOException | RuntimeException | Error e) {
            failure = e;
        }
        synchronized (this) {
            closing = true;
        }
        stopListening();
        for (SstConnection connection : connections) {
            end(connection, failure);
        }
        closeQuietly(selector);
    }

    /** Serves what is ready, and returns the {@link System#nanoTime} of the last tick. */
    private long turn(long lastTick) throws IOException {
        polling = System.nanoTime() - lastFlush < POLLING_NANOS;
        selector.select(this::serve, polling || !unflushed.isEmpty() ? 1 : tickMillis);
        long now = System.nanoTime();
        for (int left = unflushed.size(); left > 0; left--) {
            unflushed.remove().flushAsPlanned();
            lastFlush = now;
        }
        long tick = TimeUnit.MILLISECONDS.toNanos(tickMillis);
        boolean due = now - lastTick >= tick;
        if (due) {
            // If this process was stopped itself, that time does not count against its peers.
            tick(Math.min(now - lastTick, 2 * tick));
        }
        for (SstConnection connection = aborted.poll(); connection != null; connection = aborted.poll()) {
            end(connection, null);
        }
        SelectionKey port = listener;
        if (port != null
                && (due || strangers.isEmpty())
                && port.interestOps() == 0
                && connections.size() < MOST_CONNECTIONS) {
            port.interestOps(SelectionKey.OP_ACCEPT);
        }
        return due ? now : lastTick;
    }

    private void tick(long nanos) {
        for (SstConnection connection : connections) {
            try {
                connection.onTick(nanos);
            } catch (AdiosException e) {
                end(connection, e);
            }
        }
    }

    private void serve(SelectionKey key) {
        if (!(key.attachment() instanceof SstConnection connection)) {
            accept(key);
            return;
        }
        try {
            if (key.isValid() && key.isWritable()) {
                connection.onWritable();
            }
            if (key.isValid() && key.isReadable() && !connection.onReadable(scratch)) {
                end(connection, null);
            }
        } catch (IOException | RuntimeException e) {
            end(connection, e);
        }
    }

    /** Takes one caller. While there is no room, callers wait in the kernel's queue. */
    private void accept(SelectionKey port) {
        if (strangers.size() >= MOST_STRANGERS && strangers.iterator().next().ageNanos() >= STRANGER_GRACE_NANOS) {
            end(strangers.iterator().next(), null);
        }
        if (strangers.size() >= MOST_STRANGERS || connections.size() >= MOST_CONNECTIONS) {
            port.interestOps(0);
            return;
        }
        SocketChannel channel = null;
        try {
            channel = ((ServerSocketChannel) port.channel()).accept();
            if (channel != null) {
                InetSocketAddress from = (InetSocketAddress) channel.getRemoteAddress();
                String peer = "the reader at " + from.getAddress().getHostAddress() + ":" + from.getPort();
                SstConnection connection = new SstConnection(
                        this,
                        channel,
                        peer,
                        true,
                        Objects.requireNonNull(handlers).get());
                adopt(connection);
                strangers.add(connection);
            }
        } catch (IOException callerLeftOrNoDescriptors) {
            closeQuietly(channel);
            port.interestOps(0);
        }
    }

    private void end(SstConnection connection, @Nullable Throwable failure) {
        if (connections.remove(connection)) {
            strangers.remove(connection);
            connection.end(failure);
        }
    }

    private void stopListening() {
        SelectionKey port = listener;
        listener = null;
        if (port != null) {
            closeQuietly(port.channel());
        }
    }

    static void closeQuietly(@Nullable Closeable socket) {
        try {
            if (socket != null) {
                socket.close();
            }
        } catch (IOException nothingIsLost) {
            // A socket holds nothing that a failed close could lose.
        }
    }

    /** Stops listening, delivers what was sent, and ends all connections. From a handler, it returns before that. */
    @Override
    public void close() {
        closing = true;
        selector.wakeup();
        if (!Thread.currentThread().equals(thread)) {
            Uninterruptible.waitWhile(thread::isAlive, thread::join);
        }
    }
}
