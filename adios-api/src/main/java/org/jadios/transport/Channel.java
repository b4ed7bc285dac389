package org.jadios.transport;

import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.Function;
import org.jadios.transport.Message.Kind;
import org.jadios.transport.Transport.Loan;
import org.jadios.transport.Transport.Piece;
import org.jspecify.annotations.Nullable;

/** One rank's communicator, without types: messages between two members, and the frame of a collective call. */
public final class Channel {
    private static final int COLLECTIVE_TAG = -1;
    private static final String BYTES = "bytes of sendBytes";

    final Endpoint endpoint;
    final Members members;

    private final Transport transport;
    private final Mailbox box;
    private final Faults faults;
    private final Waits waits;

    private @Nullable Loan lastLoan;
    private int lastBorrower;

    private Channel(Endpoint endpoint, Mailbox box, Members members, Faults faults) {
        this.endpoint = endpoint;
        this.transport = endpoint.transport;
        this.box = box;
        this.members = members;
        this.faults = faults;
        this.waits = new Waits(transport, box, members, faults);
    }

    /** Returns the channel of all ranks of a run. Called once per endpoint. */
    public static Channel world(Endpoint endpoint, Faults faults) {
        Transport transport = endpoint.transport;
        return new Channel(endpoint, endpoint.world, new Members(null, 0, transport.size(), transport.rank()), faults);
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

    /** Fails if this rank has abandoned or closed the channel. It is all that a collective call of one rank does. */
    public void requireUsable() {
        if (box.isAbandonedHere()) {
            throw faults.rankFailed(Objects.requireNonNull(box.failure()));
        }
        if (box.isClosed()) {
            throw faults.misuse("The communicator of rank " + rank() + " is closed");
        }
    }

    /** Runs a collective call of several ranks. If it fails here, the channel is abandoned, so that it fails on all. */
    public <T> T collective(String name, Function<Collective, T> steps) {
        requireUsable();
        box.call = new Mailbox.Call(box.call.number() + 1, name);
        endpoint.collectives.incrementAndGet();
        try {
            return steps.apply(new Collective(this));
        } catch (RuntimeException | Error e) {
            abandonUnlessClosed(e);
            throw e;
        }
    }

    void sendPart(int destination, Object payload) {
        Mailbox.Call call = box.call;
        transport.post(
                members.inRun(destination), message(Kind.DATA, COLLECTIVE_TAG, call.number(), call.name(), payload));
    }

    Object receivePart(int source) {
        Mailbox.Call call = box.call;
        Message message = next(source, COLLECTIVE_TAG, call);
        if (message.number() != call.number() || !message.label().equals(call.name())) {
            throw waits.mismatch(source, call, message);
        }
        return Objects.requireNonNull(message.payload());
    }

    Mailbox openChild() {
        return endpoint.openChild(box);
    }

    Channel child(Mailbox childBox, Members childMembers) {
        return new Channel(endpoint, childBox, childMembers, faults);
    }

    /** Returns a child of a channel of one rank. Several threads may call this at once. */
    public Channel childOfOne() {
        requireUsable();
        return child(new Mailbox(box.context, box), members);
    }

    /** Sends an array of the named type, which the caller must not change if it goes to itself or by shared memory. */
    public void send(String type, Object array, int destination, int tag) {
        requireUsable();
        Message message = message(Kind.DATA, tag, 0, type, array);
        if (destination == rank()) {
            box.add(message);
        } else {
            transport.post(members.inRun(destination), message);
        }
    }

    /** Waits for an array of the named type. One of another type stays where it is. */
    public Object receive(String type, int source, int tag) {
        return Objects.requireNonNull(nextOf(type, source, tag).payload());
    }

    /** Sends a buffer piece by piece. A copying transport may run one piece ahead of the receiver. */
    public void sendBytes(ByteBuffer bytes, int destination, int tag) {
        requireUsable();
        if (destination == rank()) {
            throw faults.misuse("Rank " + rank() + " would wait for itself in sendBytes: use send");
        }
        do {
            Loan loan = transport.lend(
                    members.inRun(destination), message(Kind.PIECE, tag, bytes.remaining(), BYTES, null), bytes);
            try {
                if (transport.sharesMemory()) {
                    awaitTaken(loan, destination);
                } else if (lastLoan != null) {
                    awaitTaken(lastLoan, lastBorrower);
                }
            } catch (RuntimeException | Error e) {
                loan.recall();
                abandonUnlessClosed(e);
                throw e;
            }
            lastLoan = transport.sharesMemory() ? null : loan;
            lastBorrower = destination;
        } while (bytes.hasRemaining());
    }

    private void awaitTaken(Loan loan, int borrower) {
        waits.until(() -> loan.taken() ? loan : null, borrower, null);
    }

    /** Receives the pieces of one buffer. If they do not fit, they stay where they are. */
    public void receiveBytes(ByteBuffer into, int source, int tag) {
        Message message = nextOf(BYTES, source, tag);
        if (message.number() > into.remaining()) {
            box.putBack(message);
            throw faults.misuse("Rank " + source + " sent " + message.number() + " bytes with tag " + tag
                    + ", but the buffer of rank " + rank() + " has room for " + into.remaining());
        }
        try {
            while (true) {
                Piece piece = (Piece) Objects.requireNonNull(message.payload());
                // A sender that recalls a piece has abandoned or closed the channel, so the next wait says why.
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
            box.putBack(message);
            throw faults.misuse("Rank " + rank() + " expected " + type + " with tag " + tag + ", but rank " + source
                    + " sent " + message.label());
        }
        return message;
    }

    private Message next(int source, int tag, Mailbox.@Nullable Call call) {
        long key = Mailbox.key(members.inRun(source), tag);
        if (source != rank()) {
            box.awaitedKey = key;
            return waits.until(() -> box.take(key), source, call);
        }
        Message own = box.isClosed() ? null : box.take(key);
        if (own == null) {
            requireUsable();
            throw faults.misuse(
                    "Rank " + source + " would wait for itself: it has sent itself nothing with tag " + tag);
        }
        return own;
    }

    private Message message(Kind kind, int tag, long number, String label, @Nullable Object payload) {
        return new Message(kind, box.context, transport.rank(), tag, number, label, payload);
    }

    /** Ranks that can still finish are left to do so when this one merely closed the channel under a waiting thread. */
    private void abandonUnlessClosed(Throwable cause) {
        if (!box.isClosed()) {
            abandon(cause);
        }
    }

    /** Tells every member of a failure, unless they have been told of one. */
    public void abandon(Throwable cause) {
        Failure failure = faults.describe(members.inRun(rank()), cause);
        boolean first = box.fail(failure);
        box.markAbandonedHere();
        if (first) {
            Message notice =
                    message(Kind.ABANDON, failure.rank(), 0, failure.text(), sharesMemory() ? failure.cause() : null);
            for (int member = 0; member < size(); member++) {
                if (member != rank()) {
                    tell(member, notice);
                }
            }
        }
    }

    /** A broken transport must not hide the failure that is being announced. */
    private void tell(int member, Message notice) {
        try {
            transport.post(members.inRun(member), notice);
        } catch (RuntimeException e) {
            System.getLogger(Channel.class.getName())
                    .log(System.Logger.Level.DEBUG, "Could not tell rank " + member + " of a failure", e);
        }
    }

    /** Frees this channel and its descendants. */
    public void close() {
        endpoint.close(box);
    }
}
