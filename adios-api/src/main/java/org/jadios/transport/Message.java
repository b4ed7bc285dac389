package org.jadios.transport;

import org.jspecify.annotations.Nullable;

/**
 * One message from rank to rank: data of the program, or a control message about failures and liveness.
 *
 * @param context the communicator's number
 * @param source the sender's rank in the whole run
 * @param payload a primitive array, a string, an array of strings or of payloads, or what the kind describes
 */
public record Message(
        Kind kind,
        long context,
        int source,
        int tag,
        long number,
        String label,
        @Nullable Object payload) {
    /** What a message is for, and what its fields then mean. */
    public enum Kind {
        /** An array labelled with its type, or part of a collective call with that call's number and name. */
        DATA,
        /** A {@link Transport.IncomingPiece}. The number counts the bytes from this piece to the end of the buffer. */
        PIECE,
        /**
         * A {@link FailureNotice}, which also encodes it. If it came along the tree, one of the next two kinds answers
         * it.
         */
        ABANDON,
        /** The rank has passed a notice on to its neighbours, or knew of a failure already. */
        NOTICE_TAKEN,
        /** The rank does not know its neighbours, so the sender of the notice must tell them. */
        CANNOT_FORWARD,
        /**
         * Asks an awaited rank whether it can still send. The answer is one of the next three kinds, with the same tag.
         */
        PROBE,
        /** The rank may still send. The number and label are those of its latest collective call. */
        ALIVE,
        /** The rank has closed the communicator. */
        CLOSED,
        /** The rank has returned from its body, and no other thread of it waits in the communicator. */
        RETURNED;

        /** Returns whether such a message serves to spread a failure. */
        public boolean spreadsFailure() {
            return this == ABANDON || this == NOTICE_TAKEN || this == CANNOT_FORWARD;
        }
    }

    /** Returns this message with another payload. */
    public Message carrying(@Nullable Object newPayload) {
        return new Message(kind, context, source, tag, number, label, newPayload);
    }

    void discard() {
        if (payload instanceof Transport.IncomingPiece piece) {
            piece.discard();
        }
    }
}
