package org.jadios.transport;

import static org.jadios.transport.FailureNotice.NO_MEMBER;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jadios.transport.Message.Kind;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part in telling all members of a communicator that it was abandoned. That takes fewer than four messages
 * per member, however many of them fail at once.
 *
 * <p>The members form a tree by their ranks. A member that fails, or first hears of a failure, tells its neighbours in
 * the tree. This happens as messages are delivered, so also on a rank that computes or has returned from its body.
 *
 * <p>A rank that has closed the communicator, or is still creating it, does not know who its neighbours are. It asks
 * the sender of the first notice to tell them in its place. Every notice is therefore answered, and the sender keeps
 * the list of members until all answers have come, even if it closes the communicator meanwhile.
 *
 * <p>Safe for several threads. No lock is held while a message is sent.
 */
final class FailureRelay {
    /** A rank that computes delivers only now and then, so the tree is wide and a notice takes few hops. */
    static final int CHILDREN_PER_MEMBER = 32;

    /** Forgetting a failure can cost a few messages more, but cannot keep a notice from any member. */
    private static final int REMEMBERED_FAILURES = 256;

    private final Transport transport;
    private final Map<Long, Announcement> inProgress = new HashMap<>();
    private final Map<Long, FailureNotice> recent = new LinkedHashMap<>();

    /** An edge of the tree, between two members, in the direction in which the notice travels. */
    private record Hop(int from, int to) {}

    /** A notice that this rank is spreading, with the hops that await an answer, by the receiver's rank in the run. */
    private record Announcement(FailureNotice notice, RankMapping members, Map<Integer, Hop> unanswered) {}

    FailureRelay(Transport transport) {
        this.transport = transport;
    }

    /** Tells this rank's neighbours, apart from the one that the notice came from. At most once per communicator. */
    void announce(FailureNotice notice, RankMapping members, int previousMember) {
        remember(notice.context(), notice);
        Announcement announcement = new Announcement(notice, members, new HashMap<>());
        List<Hop> hops;
        synchronized (this) {
            inProgress.put(notice.context(), announcement);
            hops = addHopsAfter(new Hop(previousMember, members.rank), announcement);
            endIfAnswered(announcement);
        }
        send(announcement, hops);
    }

    /** Takes a notice for a communicator whose mailbox is null if it has been closed. */
    void onNotice(Message message, @Nullable Mailbox mailbox) {
        FailureNotice notice = FailureNotice.of(message);
        int previousMember = FailureNotice.previousMember(message);
        boolean alongTree = previousMember != NO_MEMBER;
        boolean first = mailbox != null ? mailbox.fail(notice) : alongTree && remember(notice.context(), notice);
        RankMapping members = mailbox == null ? null : mailbox.members;
        if (first && members != null) {
            announce(notice, members, previousMember);
        }
        if (alongTree) {
            Kind answer = first && members == null ? Kind.CANNOT_FORWARD : Kind.NOTICE_TAKEN;
            send(message.source(), new Message(answer, notice.context(), transport.rank(), 0, 0, "", null));
        }
    }

    /** Takes the answer to a notice that this rank sent along the tree. */
    void onAnswer(Message answer) {
        Announcement announcement;
        List<Hop> hops;
        synchronized (this) {
            announcement = inProgress.get(answer.context());
            Hop hop = announcement == null ? null : announcement.unanswered().remove(answer.source());
            if (announcement == null || hop == null) {
                throw new IllegalStateException("Rank " + answer.source() + " answered a notice that was not sent");
            }
            hops = answer.kind() == Kind.CANNOT_FORWARD ? addHopsAfter(hop, announcement) : List.of();
            endIfAnswered(announcement);
        }
        send(announcement, hops);
    }

    /** Returns the hops that go on from where the given one ends, and records them as unanswered. */
    private static List<Hop> addHopsAfter(Hop last, Announcement announcement) {
        int member = last.to();
        List<Hop> hops = new ArrayList<>();
        if (member > 0) {
            hops.add(new Hop(member, (member - 1) / CHILDREN_PER_MEMBER));
        }
        long firstChild = (long) member * CHILDREN_PER_MEMBER + 1;
        long end = Math.min(firstChild + CHILDREN_PER_MEMBER, announcement.members().size);
        for (long child = firstChild; child < end; child++) {
            hops.add(new Hop(member, (int) child));
        }
        hops.removeIf(hop -> hop.to() == last.from());
        hops.forEach(hop -> announcement.unanswered().put(announcement.members().inRun(hop.to()), hop));
        return hops;
    }

    private void endIfAnswered(Announcement announcement) {
        if (announcement.unanswered().isEmpty()) {
            inProgress.remove(announcement.notice().context());
        }
    }

    private void send(Announcement announcement, List<Hop> hops) {
        for (Hop hop : hops) {
            send(announcement.members().inRun(hop.to()), announcement.notice().toMessage(transport, hop.from()));
        }
    }

    /** A broken transport must not hide the failure that is being announced. */
    private void send(int destination, Message message) {
        try {
            transport.send(destination, message);
        } catch (RuntimeException e) {
            System.getLogger(FailureRelay.class.getName())
                    .log(System.Logger.Level.DEBUG, "Could not tell rank " + destination + " of a failure", e);
        }
    }

    /**
     * Keeps the failure of a communicator, or of an ancestor, for the time after it is closed. Returns whether it is the
     * first for that communicator.
     */
    synchronized boolean remember(long context, FailureNotice notice) {
        boolean first = recent.putIfAbsent(context, notice) == null;
        if (recent.size() > REMEMBERED_FAILURES) {
            recent.remove(recent.keySet().iterator().next());
        }
        return first;
    }

    /** Returns the failure of a closed communicator, if it had one not long ago. */
    synchronized @Nullable FailureNotice remembered(long context) {
        return recent.get(context);
    }

    /** Returns whether every notice that this rank has sent has been answered. */
    synchronized boolean isIdle() {
        return inProgress.isEmpty();
    }
}
