package org.jadios.transport;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Ranks that are threads of this process. A sender puts its message into the receiver's mailbox itself. */
public final class ThreadNetwork {
    /** How long the other ranks get to end after one has failed. */
    private static final long PATIENCE = TimeUnit.SECONDS.toNanos(5);

    private final Endpoint[] endpoints;
    private final LongAdder messages = new LongAdder();

    private record Ending(@Nullable Throwable failure) {}

    /** Creates ranks that claim to lie on the given nodes, so that tests can have several. */
    public ThreadNetwork(int size, IntUnaryOperator nodeOfRank) {
        endpoints = new Endpoint[size];
        Arrays.setAll(endpoints, rank -> new Endpoint(new Link(rank, nodeOfRank.applyAsInt(rank))));
    }

    /** Returns one rank. */
    public Endpoint endpoint(int rank) {
        return endpoints[rank];
    }

    /** Returns the number of messages that all ranks have sent, leaving out those with which waits check on peers. */
    public long messageCount() {
        return messages.sum();
    }

    /**
     * Runs each rank on a daemon thread, and returns what they threw, earliest first. Ranks that do not end soon after a
     * failure are interrupted and left behind.
     */
    public List<Throwable> run(Consumer<Endpoint> body) throws InterruptedException {
        BlockingQueue<Ending> endings = new LinkedBlockingQueue<>();
        List<Thread> threads = new ArrayList<>();
        try {
            for (Endpoint endpoint : endpoints) {
                Thread thread = new Thread(() -> endings.add(runRank(body, endpoint)), "jadios-rank-" + threads.size());
                thread.setDaemon(true);
                thread.start();
                threads.add(thread);
            }
            return collect(endings);
        } finally {
            Arrays.stream(endpoints).forEach(Endpoint::close);
            threads.forEach(Thread::interrupt);
        }
    }

    private static Ending runRank(Consumer<Endpoint> body, Endpoint endpoint) {
        try {
            body.accept(endpoint);
            return new Ending(null);
        } catch (Throwable e) {
            return new Ending(e);
        }
    }

    private List<Throwable> collect(BlockingQueue<Ending> endings) throws InterruptedException {
        List<Throwable> failures = new ArrayList<>();
        for (int ended = 0; ended < endpoints.length; ended++) {
            Ending ending = failures.isEmpty() ? endings.take() : endings.poll(PATIENCE, TimeUnit.NANOSECONDS);
            if (ending == null) {
                break;
            }
            if (ending.failure() != null) {
                failures.add(ending.failure());
            }
        }
        return failures;
    }

    private final class Link implements Transport {
        private final int rank;
        private final int node;

        Link(int rank, int node) {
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
        public void post(int destination, Message message) {
            if (message.payload() != null) {
                messages.increment();
            }
            endpoints[destination].deliver(message);
        }

        @Override
        public Loan lend(int destination, Message message, ByteBuffer bytes) {
            SharedPiece piece = new SharedPiece(bytes);
            post(destination, message.carrying(piece));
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
    private static final class SharedPiece implements Transport.Piece, Transport.Loan {
        private final Thread lender = Thread.currentThread();
        private final ByteBuffer bytes;
        private final int start;
        private final int length;
        private volatile boolean taken;
        private boolean recalled;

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
            if (!recalled) {
                into.put(into.position(), bytes, start, length).position(into.position() + length);
                taken = true;
                LockSupport.unpark(lender);
            }
            return taken;
        }

        @Override
        public void discard() {
            // The lender finds out that the receiver has closed when it asks.
        }

        @Override
        public boolean taken() {
            return taken;
        }

        @Override
        public synchronized void recall() {
            recalled = true;
        }
    }
}
