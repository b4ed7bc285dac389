package org.jadios.transport;

import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.Function;
import org.jadios.transport.Message.Kind;
import org.jadios.transport.Transport.IncomingPiece;
import org.jadios.transport.Transport.OutgoingPiece;
import org.jspecify.annotations.Nullable;

/**
 * The implementation behind the public {@code Communicator}, which adds element types and argument checks. It sends and
 * receives between two ranks, starts collective calls, and announces failures.
 */
public final class UntypedCommunicator {
    private static final int COLLECTIVE_TAG = -1;
    private static final String BYTES = "bytes of sendBytes";

    final RankEndpoint endpoint;
    final RankMapping members;

    private final Transport transport;
    private final Mailbox mailbox;
    private final ExceptionFactory exceptions;
    private final PeerWaiter peerWaiter;

    private @Nullable OutgoingPiece lastPiece;
    private int lastReceiver;

    private UntypedCommunicator(
            RankEndpoint endpoint, Mailbox mailbox, RankMapping members, ExceptionFactory exceptions) {
        this.endpoint = endpoint;
        this.transport = endpoint.transport;
        this.mailbox = mailbox;
        this.members = members;
        this.exceptions = exceptions;
        this.peerWaiter = new PeerWaiter(transport, mailbox, members, exceptions);
        mailbox.members = members;
    }

    /** Returns the communicator of all ranks of a run. Called once per endpoint. */
    public static UntypedCommunicator world(RankEndpoint endpoint, ExceptionFactory exceptions) {
        Transport transport = endpoint.transport;
        return new UntypedCommunicator(
                endpoint, endpoint.world, new RankMapping(null, 0, transport.size(), transport.rank()), exceptions);
    }

    /** Returns this rank's number. */
    public int rank() {
        return members.rank;
    }

    /** Returns a member's number among all ranks of the run. */
    public int inRun(int member) {
        return members.inRun(member);
    }

    /** Returns the number of members. */
    public int size() {
        return members.size;
    }

    /** See {@link Transport#node()}. */
    public int node() {
        return transport.node();
    }

    /** See {@link Transport#sharesMemory()}. */
    public boolean sharesMemory() {
        return transport.sharesMemory();
    }

    /** Throws if this rank has abandoned or closed the communicator. */
    public void requireUsable() {
        if (mailbox.isAbandonedHere()) {
            throw exceptions.rankFailed(
                    Objects.requireNonNull(mailbox.failure()).failure());
        }
        if (mailbox.isClosed()) {
            throw exceptions.usageError("The communicator of rank " + rank() + " is closed");
        }
    }

    /**
     * Runs a collective call of several ranks. If it fails on this rank, the communicator is abandoned, so that the
     * call fails on all.
     */
    public <T> T collective(String name, Function<CollectiveCall, T> steps) {
        requireUsable();
        mailbox.call = new Mailbox.Call(mailbox.call.number() + 1, name);
        endpoint.collectives.incrementAndGet();
        try {
            return steps.apply(new CollectiveCall(this));
        } catch (RuntimeException | Error e) {
            abandonUnlessClosed(e);
            throw e;
        }
    }

    void sendPart(int destination, Object payload) {
        Mailbox.Call call = mailbox.call;
        transport.send(
                members.inRun(destination), message(Kind.DATA, COLLECTIVE_TAG, call.number(), call.name(), payload));
    }

    Object receivePart(int source) {
        Mailbox.Call call = mailbox.call;
        Message message = next(source, COLLECTIVE_TAG, call);
        if (message.number() != call.number() || !message.label().equals(call.name())) {
            throw peerWaiter.mismatch(source, call, message);
        }
        return Objects.requireNonNull(message.payload());
    }

    Mailbox openChild() {
        return endpoint.openChild(mailbox);
    }

    UntypedCommunicator child(Mailbox childMailbox, RankMapping childMembers) {
        return new UntypedCommunicator(endpoint, childMailbox, childMembers, exceptions);
    }

    /** Returns a duplicate of a communicator that has a single rank. Several threads may call this at once. */
    public UntypedCommunicator childOfOne() {
        requireUsable();
        return child(new Mailbox(mailbox.context, mailbox), members);
    }

    /** Sends an array of the named type, which the caller must not change if it goes to itself or by shared memory. */
    public void send(String type, Object array, int destination, int tag) {
        requireUsable();
        Message message = message(Kind.DATA, tag, 0, type, array);
        if (destination == rank()) {
            mailbox.add(message);
        } else {
            transport.send(members.inRun(destination), message);
        }
    }

    /** Waits for an array of the named type. An array of another type is an error, and stays queued. */
    public Object receive(String type, int source, int tag) {
        return Objects.requireNonNull(nextOf(type, source, tag).payload());
    }

    /** Sends a buffer piece by piece. A copying transport may run one piece ahead of the receiver. */
    public void sendBytes(ByteBuffer bytes, int destination, int tag) {
        requireUsable();
        if (destination == rank()) {
            throw exceptions.usageError("Rank " + rank() + " would wait for itself in sendBytes: use send");
        }
        do {
            OutgoingPiece piece = transport.sendPiece(
                    members.inRun(destination), message(Kind.PIECE, tag, bytes.remaining(), BYTES, null), bytes);
            try {
                if (transport.sharesMemory()) {
                    awaitReceived(piece, destination);
                } else if (lastPiece != null) {
                    awaitReceived(lastPiece, lastReceiver);
                }
            } catch (RuntimeException | Error e) {
                piece.cancel();
                abandonUnlessClosed(e);
                throw e;
            }
            lastPiece = transport.sharesMemory() ? null : piece;
            lastReceiver = destination;
        } while (bytes.hasRemaining());
    }

    private void awaitReceived(OutgoingPiece piece, int receiver) {
        peerWaiter.until(() -> piece.received() ? piece : null, receiver, null);
    }

    /** Receives the pieces of one buffer. If they do not fit, that is an error, and they stay queued. */
    public void receiveBytes(ByteBuffer into, int source, int tag) {
        Message message = nextOf(BYTES, source, tag);
        if (message.number() > into.remaining()) {
            mailbox.putBack(message);
            throw exceptions.usageError("Rank " + source + " sent " + message.number() + " bytes with tag " + tag
                    + ", but the buffer of rank " + rank() + " has room for " + into.remaining());
        }
        try {
            while (true) {
                IncomingPiece piece = (IncomingPiece) Objects.requireNonNull(message.payload());
                // A sender that cancels a piece has abandoned or closed the communicator, and the next wait reports
                // that.
                if (piece.moveTo(into) && piece.length() == message.number()) {
                    return;
                }
                message = nextOf(BYTES, source, tag);
            }
        } catch (RuntimeException | Error e) {
            abandonUnlessClosed(e);
            throw e;
        }
    }

    private Message nextOf(String type, int source, int tag) {
        Message message = next(source, tag, null);
        if (!message.label().equals(type)) {
            mailbox.putBack(message);
            throw exceptions.usageError("Rank " + rank() + " expected " + type + " with tag " + tag + ", but rank "
                    + source + " sent " + message.label());
        }
        return message;
    }

    private Message next(int source, int tag, Mailbox.@Nullable Call call) {
        long key = Mailbox.key(members.inRun(source), tag);
        if (source != rank()) {
            mailbox.awaitedKey = key;
            return peerWaiter.until(() -> mailbox.take(key), source, call);
        }
        Message own = mailbox.isClosed() ? null : mailbox.take(key);
        if (own == null) {
            requireUsable();
            throw exceptions.usageError(
                    "Rank " + source + " would wait for itself: it has sent itself nothing with tag " + tag);
        }
        return own;
    }

    private Message message(Kind kind, int tag, long number, String label, @Nullable Object payload) {
        return new Message(kind, mailbox.context, transport.rank(), tag, number, label, payload);
    }

    /** If this rank only closed the communicator while one of its threads waited, the other ranks may still finish. */
    private void abandonUnlessClosed(Throwable cause) {
        if (!mailbox.isClosed()) {
            abandon(cause);
        }
    }

    /** Tells every member of a failure, unless they have been told of one. */
    public void abandon(Throwable cause) {
        int self = members.inRun(rank());
        FailureNotice notice = new FailureNotice(mailbox.context, self, exceptions.describe(self, cause));
        boolean first = mailbox.fail(notice);
        mailbox.markAbandonedHere();
        if (first && size() > 1) {
            endpoint.relay().announce(notice, members, FailureNotice.NO_MEMBER);
        }
    }

    /** Frees this communicator and its descendants. */
    public void close() {
        endpoint.close(mailbox);
    }
}
