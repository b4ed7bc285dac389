package org.jadios.transport;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jadios.transport.Message.Kind;
import org.jspecify.annotations.Nullable;

/**
 * The receiving end of one rank. It sorts incoming messages into the mailboxes of the rank's communicators, and answers
 * other ranks that ask whether this one is still running.
 *
 * <p>Every rank opens a new communicator's mailbox before any rank can finish creating that communicator. A message for
 * an unknown communicator is therefore for a closed one, so no list of closed ones is needed.
 */
public final class RankEndpoint {
    final Transport transport;
    final Mailbox world = new Mailbox(0, null);
    final AtomicLong collectives = new AtomicLong();

    private final Map<Long, Mailbox> open = new ConcurrentHashMap<>();
    private volatile boolean returned;
    private @Nullable FailureRelay relay;

    /** Creates the endpoint of the rank that the given transport serves. */
    public RankEndpoint(Transport transport) {
        this.transport = transport;
        open.put(world.context, world);
    }

    /** Takes a message from the transport, on any thread. Never waits. */
    public void deliver(Message message) {
        Mailbox mailbox = open.get(message.context());
        if (message.kind() == Kind.PROBE) {
            answer(message, mailbox);
        } else if (message.kind() == Kind.ABANDON) {
            relay().onNotice(message, mailbox);
        } else if (message.kind().spreadsFailure()) {
            relay().onAnswer(message);
        } else if (mailbox == null) {
            message.discard();
        } else if (message.kind() != Kind.DATA && message.kind() != Kind.PIECE) {
            // A late answer to an earlier probe, of another peer, must not replace the one that is awaited.
            Message last = mailbox.answer;
            if (last == null || message.tag() - last.tag() > 0) {
                mailbox.answer = message;
            }
            if (message.kind() != Kind.ALIVE) {
                mailbox.wake();
            }
        } else if (!mailbox.add(message)) {
            message.discard();
        }
    }

    /** Created on demand, since most runs never need it. */
    synchronized FailureRelay relay() {
        if (relay == null) {
            relay = new FailureRelay(transport);
        }
        return relay;
    }

    private void answer(Message probe, @Nullable Mailbox mailbox) {
        // If this rank left because of a failure, the waiting rank must report that, however slow the tree is.
        FailureNotice notice = mailbox != null ? mailbox.failure() : relay().remembered(probe.context());
        notice = notice != null ? notice : world.failure();
        if (notice != null) {
            transport.send(probe.source(), notice.toMessage(transport, FailureNotice.NO_MEMBER));
        }
        Kind kind;
        if (returned && (mailbox == null || mailbox.waiter == null)) {
            kind = Kind.RETURNED;
        } else {
            kind = mailbox == null ? Kind.CLOSED : Kind.ALIVE;
        }
        Mailbox.Call call = (mailbox == null ? world : mailbox).call;
        transport.send(
                probe.source(),
                new Message(kind, probe.context(), transport.rank(), probe.tag(), call.number(), call.name(), null));
    }

    /** Opens the mailbox of the communicator that the parent's current collective call creates. */
    Mailbox openChild(Mailbox parent) {
        // All ranks compute the same number without communicating. With 64 hashed bits, a collision is practically
        // impossible.
        long context = mix(mix(parent.context) + parent.call.number());
        Mailbox child = new Mailbox(context, parent);
        open.put(context, child);
        if (!parent.addChild(child)) {
            close(child);
        }
        return child;
    }

    private static long mix(long value) {
        long mixed = (value ^ value >>> 31) * 0x9E3779B97F4A7C15L;
        mixed = (mixed ^ mixed >>> 29) * 0xBF58476D1CE4E5B9L;
        return mixed ^ mixed >>> 32;
    }

    void close(Mailbox top) {
        if (top.parent != null) {
            top.parent.removeChild(top);
        }
        Deque<Mailbox> closing = new ArrayDeque<>();
        for (Mailbox mailbox = top; mailbox != null; mailbox = closing.poll()) {
            FailureNotice notice = mailbox.failure();
            if (notice != null && mailbox.equals(open.get(mailbox.context))) {
                relay().remember(mailbox.context, notice);
            }
            open.remove(mailbox.context, mailbox);
            for (Mailbox child : mailbox.close()) {
                closing.add(child);
            }
        }
    }

    /** Records that the rank's body has returned. Ranks that wait for this one learn it from their next probe. */
    public void markReturned() {
        returned = true;
    }

    /** Closes all communicators, at the end of the run. Threads that still wait in one get an exception. */
    public void close() {
        close(world);
    }

    /** Returns why the communicator of all ranks was abandoned, if it was. */
    public @Nullable RankFailure failure() {
        FailureNotice notice = world.failure();
        return notice == null ? null : notice.failure();
    }

    /** Returns the number of collective calls so far, on communicators of several ranks. */
    public long collectiveCount() {
        return collectives.get();
    }

    /** Returns the number of open communicators that other ranks can reach. */
    public int openCount() {
        return open.size();
    }
}
