package org.jadios.transport;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Runs ranks as threads of this process, and carries their messages: a sender puts each directly into the receiver's
 * mailbox.
 */
public final class ThreadNetwork {
    /** How long the other ranks get to end after one has failed. */
    private static final long WAIT_AFTER_FAILURE = TimeUnit.SECONDS.toNanos(5);

    private final RankEndpoint[] endpoints;
    private final AtomicLong messages = new AtomicLong();

    private record Outcome(@Nullable Throwable failure) {}

    /** Creates ranks that are all on one node. */
    public ThreadNetwork(int size) {
        endpoints = new RankEndpoint[size];
        for (int rank = 0; rank < size; rank++) {
            endpoints[rank] = new RankEndpoint(new ThreadTransport(rank, 0));
        }
    }

    /** Creates ranks that report the given node numbers, so that tests can simulate several nodes. */
    public ThreadNetwork(int size, IntUnaryOperator nodeOfRank) {
        endpoints = new RankEndpoint[size];
        Arrays.setAll(endpoints, rank -> new RankEndpoint(new ThreadTransport(rank, nodeOfRank.applyAsInt(rank))));
    }

    /** Returns the endpoint of one rank. */
    public RankEndpoint endpoint(int rank) {
        return endpoints[rank];
    }

    /** Returns the number of messages that all ranks have sent, not counting probes and their answers. */
    public long messageCount() {
        return messages.get();
    }

    /**
     * Runs each rank on a daemon thread, and returns what they threw, earliest first. Ranks that do not end soon after
     * a failure are interrupted, and not waited for.
     */
    public List<Throwable> run(Consumer<RankEndpoint> body) throws InterruptedException {
        BlockingQueue<Outcome> outcomes = new LinkedBlockingQueue<>();
        List<Thread> threads = new ArrayList<>();
        try {
            for (RankEndpoint endpoint : endpoints) {
                Thread thread =
                        new Thread(() -> outcomes.add(runRank(body, endpoint)), "jadios-rank-" + threads.size());
                thread.setDaemon(true);
                thread.start();
                threads.add(thread);
            }
            return collect(outcomes);
        } finally {
            Arrays.stream(endpoints).forEach(RankEndpoint::close);
            threads.forEach(Thread::interrupt);
        }
    }

    private static Outcome runRank(Consumer<RankEndpoint> body, RankEndpoint endpoint) {
        try {
            body.accept(endpoint);
            return new Outcome(null);
        } catch (Throwable e) {
            return new Outcome(e);
        }
    }

    private List<Throwable> collect(BlockingQueue<Outcome> outcomes) throws InterruptedException {
        List<Throwable> failures = new ArrayList<>();
        for (int ended = 0; ended < endpoints.length; ended++) {
            Outcome outcome =
                    failures.isEmpty() ? outcomes.take() : outcomes.poll(WAIT_AFTER_FAILURE, TimeUnit.NANOSECONDS);
            if (outcome == null) {
                break;
            }
            if (outcome.failure() != null) {
                failures.add(outcome.failure());
            }
        }
        return failures;
    }

    private final class ThreadTransport implements Transport {
        private final int rank;
        private final int node;

        ThreadTransport(int rank, int node) {
            this.rank = rank;
            this.node = node;
        }

        @Override
        public int rank() {
            return rank;
        }

        @Override
        public int size() {
            return endpoints.length;
        }

        @Override
        public int node() {
            return node;
        }

        @Override
        public boolean sharesMemory() {
            return true;
        }

        @Override
        public void send(int destination, Message message) {
            if (message.payload() != null || message.kind().spreadsFailure()) {
                messages.incrementAndGet();
            }
            endpoints[destination].deliver(message);
        }

        @Override
        public OutgoingPiece sendPiece(int destination, Message message, ByteBuffer bytes) {
            SharedPiece piece = new SharedPiece(bytes);
            send(destination, message.carrying(piece));
            return piece;
        }

        @Override
        public boolean poll() {
            return false;
        }

        @Override
        public void pause(long waitedNanos, long limitNanos) {
            LockSupport.parkNanos(this, limitNanos);
        }
    }

    /** The sender's own buffer, from which the receiver copies while the sender waits. */
    private static final class SharedPiece implements Transport.IncomingPiece, Transport.OutgoingPiece {
        private final Thread sender = Thread.currentThread();
        private final ByteBuffer bytes;
        private final int start;
        private final int length;
        private volatile boolean received;
        private boolean cancelled;

        SharedPiece(ByteBuffer bytes) {
            this.bytes = bytes;
            this.start = bytes.position();
            this.length = bytes.remaining();
            bytes.position(bytes.limit());
        }

        @Override
        public int length() {
            return length;
        }

        @Override
        public synchronized boolean moveTo(ByteBuffer into) {
            if (!cancelled) {
                into.put(into.position(), bytes, start, length).position(into.position() + length);
                received = true;
                LockSupport.unpark(sender);
            }
            return received;
        }

        @Override
        public void discard() {
            // The sender learns from its next probe that the receiver has closed the communicator.
        }

        @Override
        public boolean received() {
            return received;
        }

        @Override
        public synchronized void cancel() {
            cancelled = true;
        }
    }
}
