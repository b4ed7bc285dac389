package org.jadios.transport;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/** A network whose messages stay in transit until the test delivers them. Each pair of ranks keeps its order. */
final class QueuedNetwork {
    /** The direction from one rank to another. */
    record Route(int source, int destination) {}

    private final RankEndpoint[] endpoints;
    private final Map<Route, Deque<Message>> queues = new HashMap<>();
    private final List<Route> inTransit = new ArrayList<>();
    private int sent;

    QueuedNetwork(int size) {
        endpoints = new RankEndpoint[size];
        Arrays.setAll(endpoints, rank -> new RankEndpoint(new QueuedTransport(rank)));
    }

    RankEndpoint endpoint(int rank) {
        return endpoints[rank];
    }

    synchronized int messageCount() {
        return sent;
    }

    /** Delivers the next message of a random route, and returns false if none is in transit. */
    synchronized boolean deliverAny(Random random) {
        if (inTransit.isEmpty()) {
            return false;
        }
        deliver(random.nextInt(inTransit.size()));
        return true;
    }

    /** Delivers all messages of the routes that the test lets through, and those that they cause. */
    synchronized void deliverAll(Predicate<Route> passable) {
        int next = 0;
        while (next < inTransit.size()) {
            if (passable.test(inTransit.get(next))) {
                deliver(next);
            } else {
                next++;
            }
        }
    }

    private void deliver(int index) {
        Route route = inTransit.remove(index);
        endpoints[route.destination()].deliver(queues.get(route).remove());
    }

    private final class QueuedTransport implements Transport {
        private final int rank;

        QueuedTransport(int rank) {
            this.rank = rank;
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
            return rank;
        }

        @Override
        public boolean sharesMemory() {
            return false;
        }

        @Override
        public void send(int destination, Message message) {
            synchronized (QueuedNetwork.this) {
                Route route = new Route(rank, destination);
                queues.computeIfAbsent(route, first -> new ArrayDeque<>()).add(message);
                inTransit.add(route);
                sent++;
            }
        }

        @Override
        public OutgoingPiece sendPiece(int destination, Message message, ByteBuffer bytes) {
            throw new UnsupportedOperationException("These tests send no buffers");
        }

        @Override
        public boolean poll() {
            return false;
        }

        @Override
        public void pause(long waitedNanos, long limitNanos) {
            LockSupport.parkNanos(Math.min(limitNanos, 1_000_000));
        }
    }
}
