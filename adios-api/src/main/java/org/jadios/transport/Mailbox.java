package org.jadios.transport;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The part of one rank's communicator that other threads reach: messages not yet received, and whether it was abandoned
 * or closed. Both states hold for descendants too, which look them up, so that a parent need not know its children of
 * one rank. No lock is held while a message is sent.
 */
final class Mailbox {
    /** A collective call: its place in the communicator's order, and what all ranks must agree on. */
    record Call(long number, String name) {}

    private static final Call NONE = new Call(0, "");

    final long context;
    final @Nullable Mailbox parent;

    volatile Call call = NONE;
    volatile @Nullable Thread waiter;
    volatile long awaitedKey;
    volatile @Nullable Message answer;

    private final Map<Long, Deque<Message>> queues = new HashMap<>();
    private final Set<Mailbox> children = new HashSet<>();
    private volatile @Nullable Failure failure;
    private volatile boolean abandonedHere;
    private volatile boolean closed;

    Mailbox(long context, @Nullable Mailbox parent) {
        this.context = context;
        this.parent = parent;
    }

    static long key(int source, int tag) {
        // An odd multiplier keeps the keys distinct, and spreads their hashes.
        return ((long) source << 32 | Integer.toUnsignedLong(tag)) * 0x9E3779B97F4A7C15L;
    }

    /** Queues a message, or returns false if this mailbox is closed. */
    boolean add(Message message) {
        long key = key(message.source(), message.tag());
        synchronized (this) {
            if (closed) {
                return false;
            }
            queues.computeIfAbsent(key, k -> new ArrayDeque<>(2)).add(message);
        }
        if (awaitedKey == key) {
            wake();
        }
        return true;
    }

    synchronized @Nullable Message take(long key) {
        Deque<Message> queue = queues.get(key);
        if (queue == null) {
            return null;
        }
        if (queue.size() == 1) {
            queues.remove(key);
        }
        return queue.remove();
    }

    /** Undoes {@link #take}. */
    void putBack(Message message) {
        synchronized (this) {
            if (!closed) {
                queues.computeIfAbsent(key(message.source(), message.tag()), k -> new ArrayDeque<>(2))
                        .addFirst(message);
                return;
            }
        }
        message.discard();
    }

    void wake() {
        LockSupport.unpark(waiter);
    }

    /** Adds a child that must be woken and closed with this mailbox, or returns false if this one is closed. */
    synchronized boolean adopt(Mailbox child) {
        return !closed && children.add(child);
    }

    synchronized void forget(Mailbox child) {
        children.remove(child);
    }

    /** Returns this mailbox and its adopted descendants. */
    private List<Mailbox> family() {
        List<Mailbox> family = new ArrayList<>(List.of(this));
        for (int i = 0; i < family.size(); i++) {
            Mailbox member = family.get(i);
            synchronized (member) {
                family.addAll(member.children);
            }
        }
        return family;
    }

    /** Records a failure, and returns whether it is the first that applies here. */
    boolean fail(Failure first) {
        synchronized (this) {
            if (failure() != null) {
                return false;
            }
            failure = first;
        }
        family().forEach(Mailbox::wake);
        return true;
    }

    @Nullable
    Failure failure() {
        for (Mailbox box = this; box != null; box = box.parent) {
            if (box.failure != null) {
                return box.failure;
            }
        }
        return null;
    }

    void markAbandonedHere() {
        abandonedHere = true;
    }

    /** Returns whether this rank itself has given up, and so joins no further collective call. */
    boolean isAbandonedHere() {
        for (Mailbox box = this; box != null; box = box.parent) {
            if (box.abandonedHere) {
                return true;
            }
        }
        return false;
    }

    boolean isClosed() {
        for (Mailbox box = this; box != null; box = box.parent) {
            if (box.closed) {
                return true;
            }
        }
        return false;
    }

    /** Closes this mailbox alone, drops its messages and returns its children. */
    List<Mailbox> close() {
        List<Message> dropped = new ArrayList<>();
        List<Mailbox> orphans;
        synchronized (this) {
            closed = true;
            queues.values().forEach(dropped::addAll);
            queues.clear();
            orphans = List.copyOf(children);
            children.clear();
        }
        wake();
        dropped.forEach(Message::discard);
        return orphans;
    }
}
