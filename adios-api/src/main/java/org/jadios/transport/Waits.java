package org.jadios.transport;

import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jadios.transport.Message.Kind;
import org.jspecify.annotations.Nullable;

/**
 * The one place where a rank waits for another.
 *
 * <p>Abandonment is announced, but closing and returning are not, since that would take a message between every pair of
 * ranks. Instead a wait that has lasted a while asks its peer what it does. The answer follows all that the peer sent
 * before, so it shows whether the wait can still end.
 */
final class Waits {
    /** How long a failure leaves for messages on their way, such as a broadcast that is still going down its tree. */
    private static final long GRACE = TimeUnit.MILLISECONDS.toNanos(200);

    private static final long FIRST_PROBE = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long LONGEST_BETWEEN_PROBES = TimeUnit.SECONDS.toNanos(1);
    private static final long NEVER = Long.MAX_VALUE;

    private final Transport transport;
    private final Mailbox box;
    private final Members members;
    private final Faults faults;

    private int probeTag;
    private boolean inGrace;
    private long graceEnd;

    Waits(Transport transport, Mailbox box, Members members, Faults faults) {
        this.transport = transport;
        this.box = box;
        this.members = members;
        this.faults = faults;
    }

    /** Returns the first result that is not null, which depends on the peer. A collective passes its call. */
    <T> T until(Supplier<@Nullable T> result, int peer, Mailbox.@Nullable Call call) {
        T ready = result.get();
        if (ready != null) {
            return ready;
        }
        box.waiter = Thread.currentThread();
        try {
            return loop(result, peer, call);
        } finally {
            box.waiter = null;
        }
    }

    private <T> T loop(Supplier<@Nullable T> result, int peer, Mailbox.@Nullable Call call) {
        long start = System.nanoTime();
        long nextProbe = FIRST_PROBE;
        long goneAt = NEVER;
        boolean asked = false;
        probeTag++;
        while (true) {
            // Read before the result, so that a message that came before a failure or an answer is seen first.
            Failure failure = box.failure();
            Message answer = asked ? box.answer : null;
            long now = System.nanoTime();
            T ready = result.get();
            while (ready == null && transport.poll()) {
                ready = result.get();
            }
            ready = ready == null ? result.get() : ready;
            if (ready != null) {
                return ready;
            }
            requireRunning(peer, failure);
            long waited = now - start;
            long limit;
            if (failure != null) {
                limit = graceLeft(failure, now);
            } else if (answer != null && answer.tag() == probeTag && answer.kind() != Kind.ALIVE) {
                // The peer may have left because of a failure whose announcement is still on its way.
                goneAt = Math.min(goneAt, waited);
                limit = goneAt + GRACE - waited;
                if (limit <= 0) {
                    throw gone(peer, answer.kind(), call);
                }
            } else {
                if (answer != null && answer.tag() == probeTag) {
                    requireSameCall(peer, call, answer);
                    asked = false;
                }
                if (waited >= nextProbe) {
                    nextProbe = waited + Math.min(waited, LONGEST_BETWEEN_PROBES);
                    if (!asked) {
                        asked = true;
                        probe(peer);
                    }
                }
                limit = nextProbe - waited;
            }
            transport.pause(waited, limit);
        }
    }

    private void probe(int peer) {
        probeTag++;
        transport.post(
                members.inRun(peer), new Message(Kind.PROBE, box.context, transport.rank(), probeTag, 0, "", null));
    }

    private void requireRunning(int peer, @Nullable Failure failure) {
        if (box.isClosed()) {
            throw failure != null
                    ? faults.rankFailed(failure)
                    : faults.misuse(
                            "The communicator was closed while rank " + members.rank + " waited for rank " + peer);
        }
        if (Thread.currentThread().isInterrupted()) {
            throw faults.interrupted("Rank " + members.inRun(members.rank)
                    + " was interrupted while it waited for rank " + members.inRun(peer));
        }
    }

    /** The grace is given once, so that ranks which do not depend on the failed one stop too. */
    private long graceLeft(Failure failure, long now) {
        if (!inGrace) {
            inGrace = true;
            graceEnd = now + GRACE;
        }
        if (graceEnd - now <= 0) {
            throw faults.rankFailed(failure);
        }
        return graceEnd - now;
    }

    private void requireSameCall(int peer, Mailbox.@Nullable Call call, Message answer) {
        if (call != null
                && answer.number() >= call.number()
                && (answer.number() > call.number() || !answer.label().equals(call.name()))) {
            throw mismatch(peer, call, answer);
        }
    }

    RuntimeException mismatch(int peer, Mailbox.Call mine, Message theirs) {
        String place = theirs.number() == mine.number()
                ? ""
                : " (their collective calls number " + mine.number() + " and " + theirs.number() + ")";
        return faults.misuse("The ranks made different collective calls: rank " + members.rank + " called "
                + mine.name() + " where rank " + peer + " called " + theirs.label() + place
                + ". Every rank must make the same ones, in the same order");
    }

    private RuntimeException gone(int peer, Kind how, Mailbox.@Nullable Call call) {
        int who = members.inRun(peer);
        String text = "Rank " + who + (how == Kind.CLOSED ? " closed the communicator" : " finished") + " while rank "
                + members.inRun(members.rank) + " waited for it" + (call == null ? "" : " in " + call.name());
        return faults.rankFailed(new Failure(who, text, null));
    }
}
