package org.jadios.transport;

import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jadios.transport.Message.Kind;
import org.jspecify.annotations.Nullable;

/**
 * Waits for a message from another rank, and ends the wait with an exception when that message can no longer come.
 * Every wait of a communicator goes through this class.
 *
 * <p>A rank announces that it abandons a communicator, but not that it closes one or returns, since that would take a
 * message between every pair of ranks. Instead, a wait that has lasted a while sends its peer a probe. The answer
 * arrives after everything that the peer sent before, so it shows whether the wait can still succeed.
 */
final class PeerWaiter {
    /** How long a wait goes on after a failure, so that messages in transit, such as a broadcast, can still arrive. */
    private static final long GRACE_PERIOD = TimeUnit.MILLISECONDS.toNanos(200);

    /**
     * A notice can overtake the data that its announcer sent before. A wait for that rank therefore goes on until the rank
     * has answered a probe, but at most this long.
     */
    private static final long GRACE_PERIOD_FOR_ANNOUNCER = TimeUnit.SECONDS.toNanos(2);

    private static final long FIRST_PROBE = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long LONGEST_BETWEEN_PROBES = TimeUnit.SECONDS.toNanos(1);
    private static final long NEVER = Long.MAX_VALUE;

    private final Transport transport;
    private final Mailbox mailbox;
    private final RankMapping members;
    private final ExceptionFactory exceptions;

    private int probeTag;
    private boolean inGrace;
    private long graceStart;
    private boolean announcerAnswered;

    PeerWaiter(Transport transport, Mailbox mailbox, RankMapping members, ExceptionFactory exceptions) {
        this.transport = transport;
        this.mailbox = mailbox;
        this.members = members;
        this.exceptions = exceptions;
    }

    /**
     * Polls the result until it is not null, and returns it. The peer is the rank that must act for that to happen. The
     * call is the collective call in progress, if there is one.
     */
    <T> T until(Supplier<@Nullable T> result, int peer, Mailbox.@Nullable Call call) {
        T ready = result.get();
        if (ready != null) {
            return ready;
        }
        mailbox.waiter = Thread.currentThread();
        try {
            return loop(result, peer, call);
        } finally {
            mailbox.waiter = null;
        }
    }

    private <T> T loop(Supplier<@Nullable T> result, int peer, Mailbox.@Nullable Call call) {
        long start = System.nanoTime();
        long nextProbe = FIRST_PROBE;
        long goneAt = NEVER;
        boolean asked = false;
        boolean askedAgain = false;
        boolean askedAnnouncer = false;
        probeTag++;
        while (true) {
            // Read in this order, so that whatever a peer sent before its notice or its answer is seen too.
            Message answer = asked ? answerToLastProbe() : null;
            FailureNotice notice = mailbox.failure();
            long now = System.nanoTime();
            T ready = result.get();
            while (ready == null && transport.poll()) {
                ready = result.get();
            }
            ready = ready == null ? result.get() : ready;
            if (ready != null) {
                return ready;
            }
            requireRunning(peer, notice);
            long waited = now - start;
            long limit;
            if (notice != null) {
                announcerAnswered |= askedAnnouncer && answer != null;
                boolean dataMayFollow = !announcerAnswered && members.inRun(peer) == notice.announcer();
                if (dataMayFollow && !askedAnnouncer) {
                    askedAnnouncer = true;
                    asked = true;
                    probe(peer);
                    continue;
                }
                limit = graceLeft(notice, now, dataMayFollow ? GRACE_PERIOD_FOR_ANNOUNCER : GRACE_PERIOD);
            } else if (answer != null && answer.kind() != Kind.ALIVE) {
                if (askedAgain) {
                    throw gone(peer, answer.kind(), call);
                }
                // The peer may have closed because of a failure that it is about to announce, so it is asked once more.
                goneAt = Math.min(goneAt, waited);
                limit = goneAt + GRACE_PERIOD - waited;
                if (limit <= 0) {
                    askedAgain = true;
                    probe(peer);
                    continue;
                }
            } else {
                if (answer != null) {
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

    private @Nullable Message answerToLastProbe() {
        Message answer = mailbox.answer;
        return answer != null && answer.tag() == probeTag ? answer : null;
    }

    private void probe(int peer) {
        probeTag++;
        transport.send(
                members.inRun(peer), new Message(Kind.PROBE, mailbox.context, transport.rank(), probeTag, 0, "", null));
    }

    private void requireRunning(int peer, @Nullable FailureNotice notice) {
        if (mailbox.isClosed()) {
            throw notice != null
                    ? exceptions.rankFailed(notice.failure())
                    : exceptions.usageError(
                            "The communicator was closed while rank " + members.rank + " waited for rank " + peer);
        }
        if (Thread.currentThread().isInterrupted()) {
            throw exceptions.interrupted("Rank " + members.inRun(members.rank)
                    + " was interrupted while it waited for rank " + members.inRun(peer));
        }
    }

    /** The grace period starts once per communicator, so that ranks which do not depend on the failed one stop too. */
    private long graceLeft(FailureNotice notice, long now, long period) {
        if (!inGrace) {
            inGrace = true;
            graceStart = now;
        }
        long left = period - (now - graceStart);
        if (left <= 0) {
            throw exceptions.rankFailed(notice.failure());
        }
        return left;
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
        return exceptions.usageError("The ranks made different collective calls: rank " + members.rank + " called "
                + mine.name() + " where rank " + peer + " called " + theirs.label() + place
                + ". Every rank must make the same ones, in the same order");
    }

    private RuntimeException gone(int peer, Kind how, Mailbox.@Nullable Call call) {
        int who = members.inRun(peer);
        String text = "Rank " + who + (how == Kind.CLOSED ? " closed the communicator" : " finished") + " while rank "
                + members.inRun(members.rank) + " waited for it" + (call == null ? "" : " in " + call.name());
        return exceptions.rankFailed(new RankFailure(who, text, null));
    }
}
