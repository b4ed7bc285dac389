package org.jadios.benchmarks.remote;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * Passes bytes between clients and a server on loopback, and holds each request back. A request begins where a client sends after
 * the server has. The proxy also counts round trips: the longest chain of requests of which each began after the last one's reply.
 */
final class DelayingProxy implements AutoCloseable {
    private static final int BUFFER = 256 * 1024;

    private final ServerSocketChannel listener;
    private final InetSocketAddress server;
    private final Duration delay;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicInteger roundTrips = new AtomicInteger();
    private final AtomicInteger requests = new AtomicInteger();

    DelayingProxy(int serverPort, Duration delay) throws IOException {
        this.delay = delay;
        server = new InetSocketAddress(InetAddress.getLoopbackAddress(), serverPort);
        listener = ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 512);
        threads.execute(() -> {
            try {
                while (true) {
                    connect(listener.accept());
                }
            } catch (IOException closed) {
                threads.shutdownNow();
            }
        });
    }

    URI endpoint() {
        return URI.create("http://127.0.0.1:" + listener.socket().getLocalPort());
    }

    int takeRoundTrips() {
        return roundTrips.getAndSet(0);
    }

    int takeRequests() {
        return requests.getAndSet(0);
    }

    private void connect(SocketChannel client) throws IOException {
        SocketChannel upstream = SocketChannel.open(server);
        // The place in its chain of the request that awaits its reply, or 0.
        AtomicInteger pending = new AtomicInteger();
        threads.execute(() -> pump(client, upstream, () -> {
            if (pending.compareAndSet(0, roundTrips.get() + 1)) {
                requests.incrementAndGet();
                LockSupport.parkNanos(delay.toNanos());
            }
        }));
        threads.execute(
                () -> pump(upstream, client, () -> roundTrips.accumulateAndGet(pending.getAndSet(0), Math::max)));
    }

    private static void pump(SocketChannel from, SocketChannel to, Runnable beforePassing) {
        ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER);
        try (from;
                to) {
            to.setOption(StandardSocketOptions.TCP_NODELAY, true);
            while (from.read(buffer.clear()) >= 0) {
                beforePassing.run();
                to.write(buffer.flip());
            }
        } catch (IOException ended) {
            // One side has closed its connection, and so the other is closed too.
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
