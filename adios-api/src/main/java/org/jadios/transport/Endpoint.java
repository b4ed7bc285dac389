package org.jadios.transport;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jadios.transport.Message.Kind;
import org.jspecify.annotations.Nullable;

/**
 * One rank of a run: sorts the messages that reach it into its communicators' mailboxes.
 *
 * <p>Every rank opens a new communicator's mailbox before any rank can finish making that communicator. A message for
 * an unknown one is therefore for a closed one, and nothing need be remembered about those.
 */
public final class Endpoint {
    final Transport transport;
    final Mailbox world = new Mailbox(0, null);
    final AtomicLong collectives = new AtomicLong();

    private final Map<Long, Mailbox> open = new ConcurrentHashMap<>();
    private volatile boolean returned;

    /** Creates the rank that the given transport serves. */
    public Endpoint(Transport transport) {
        this.transport = transport;
        open.put(world.context, world);
    }

    /** Takes a message from the transport, on any thread. Never waits. */
    public void deliver(Message message) {
        Mailbox box = open.get(message.context());
        if (message.kind() == Kind.PROBE) {
            answer(message, box);
        } else if (box == null) {
            message.discard();
        } else if (message.kind() == Kind.ABANDON) {
            box.fail(new Failure(message.tag(), message.label(), (Throwable) message.payload()));
        } else if (message.kind() != Kind.DATA && message.kind() != Kind.PIECE) {
            box.answer = message;
            if (message.kind() != Kind.ALIVE) {
                box.wake();
            }
        } else if (!box.add(message)) {
            message.discard();
        }
    }

    private void answer(Message probe, @Nullable Mailbox box) {
        Kind kind;
        if (returned && (box == null || box.waiter == null)) {
            kind = Kind.RETURNED;
        } else {
            kind = box == null ? Kind.CLOSED : Kind.ALIVE;
        }
        Mailbox.Call call = (box == null ? world : box).call;
        transport.post(
                probe.source(),
                new Message(kind, probe.context(), transport.rank(), probe.tag(), call.number(), call.name(), null));
    }

    /** Opens the mailbox of the communicator that the parent's current call makes. */
    Mailbox openChild(Mailbox parent) {
        // The ranks work out the same number without asking. Mixing 64 bits makes a clash as good as impossible.
        long context = mix(mix(parent.context) + parent.call.number());
        Mailbox child = new Mailbox(context, parent);
        open.put(context, child);
        if (!parent.adopt(child)) {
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
            top.parent.forget(top);
        }
        Deque<Mailbox> closing = new ArrayDeque<>();
        for (Mailbox box = top; box != null; box = closing.poll()) {
            open.remove(box.context, box);
            closing.addAll(box.close());
        }
    }

    /** Says that the rank's body is over, which those who wait for it will be told. */
    public void markReturned() {
        returned = true;
    }

    /** Closes all communicators, at the end of the run. Threads that still wait in one get an exception. */
    public void close() {
        close(world);
    }

    /** Returns why the communicator of all ranks was abandoned, if it was. */
    public @Nullable Failure failure() {
        return world.failure();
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
