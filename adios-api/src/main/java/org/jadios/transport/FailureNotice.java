package org.jadios.transport;

/**
 * The news that a communicator was abandoned, as it is passed from rank to rank.
 *
 * @param context the number of the communicator that was abandoned
 * @param announcer the rank that abandoned it, which may have been passing on another rank's failure
 */
record FailureNotice(long context, int announcer, RankFailure failure) {
    /** In place of a member: the notice did not come along the tree, or does not go along it. */
    static final int NO_MEMBER = -1;

    /** Returns the notice in a message of the kind {@link Message.Kind#ABANDON}. */
    static FailureNotice of(Message message) {
        RankFailure failure = new RankFailure(message.tag(), message.label(), (Throwable) message.payload());
        return new FailureNotice(message.context(), (int) (message.number() >> Integer.SIZE), failure);
    }

    /** Returns the receiver's neighbour in the tree that the message came from, or {@link #NO_MEMBER}. */
    static int previousMember(Message message) {
        return (int) message.number();
    }

    /** Returns the message with which the given transport's rank sends this notice. */
    Message toMessage(Transport transport, int previousMember) {
        return new Message(
                Message.Kind.ABANDON,
                context,
                transport.rank(),
                failure.rank(),
                (long) announcer << Integer.SIZE | Integer.toUnsignedLong(previousMember),
                failure.text(),
                transport.sharesMemory() ? failure.cause() : null);
    }
}
