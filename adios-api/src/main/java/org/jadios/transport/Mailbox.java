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
 * Queues the messages that one rank has yet to receive on one communicator, and records whether that communicator was
 * abandoned or closed. Safe for several threads.
 *
 * <p>Both states also apply to the communicators derived from it. Those check their ancestors, so a parent need not
 * keep track of its single-rank children. No lock is held while a message is sent.
 */
final class Mailbox {
    /**
     * Identifies a collective call: its sequence number on the communicator, and a name on which all ranks must agree.
     */
    record Call(long number, String name) {}

    private static final Call NONE = new Call(0, "");

    final long context;
    final @Nullable Mailbox parent;

    /** Null while the collective call that creates the communicator is still running. */
    volatile @Nullable RankMapping members;

    volatile Call call = NONE;
    volatile @Nullable Thread waiter;
    volatile long awaitedKey;
    volatile @Nullable Message answer;

    private final Map<Long, Deque<Message>> queues = new HashMap<>();
    private final Set<Mailbox> children = new HashSet<>();
    private volatile @Nullable FailureNotice failure;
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
    synchronized boolean addChild(Mailbox child) {
        return !closed && children.add(child);
    }

    synchronized void removeChild(Mailbox child) {
        children.remove(child);
    }

    /** Returns this mailbox and the descendants that were added with {@link #addChild}. */
    private List<Mailbox> withDescendants() {
        List<Mailbox> withDescendants = new ArrayList<>(List.of(this));
        for (int i = 0; i < withDescendants.size(); i++) {
            Mailbox member = withDescendants.get(i);
            synchronized (member) {
                withDescendants.addAll(member.children);
            }
        }
        return withDescendants;
    }

    /** Records a failure, and returns whether it is the first that applies here. */
    boolean fail(FailureNotice first) {
        synchronized (this) {
            if (failure() != null) {
                return false;
            }
            failure = first;
        }
        withDescendants().forEach(Mailbox::wake);
        return true;
    }

    @Nullable
    FailureNotice failure() {
        for (Mailbox mailbox = this; mailbox != null; mailbox = mailbox.parent) {
            if (mailbox.failure != null) {
                return mailbox.failure;
            }
        }
        return null;
    }

    void markAbandonedHere() {
        abandonedHere = true;
    }

    /** Returns whether this rank itself has abandoned the communicator, and so joins no further collective call. */
    boolean isAbandonedHere() {
        for (Mailbox mailbox = this; mailbox != null; mailbox = mailbox.parent) {
            if (mailbox.abandonedHere) {
                return true;
            }
        }
        return false;
    }

    boolean isClosed() {
        for (Mailbox mailbox = this; mailbox != null; mailbox = mailbox.parent) {
            if (mailbox.closed) {
                return true;
            }
        }
        return false;
    }

    /** Closes this mailbox alone, drops its messages and returns its children. */
    List<Mailbox> close() {
        List<Message> dropped = new ArrayList<>();
        List<Mailbox> formerChildren;
        synchronized (this) {
            closed = true;
            for (Deque<Message> queue : queues.values()) {
                dropped.addAll(queue);
            }
            queues.clear();
            formerChildren = List.copyOf(children);
            children.clear();
        }
        wake();
        for (Message message : dropped) {
            message.discard();
        }
        return formerChildren;
    }
}
