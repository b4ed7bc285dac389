package org.jadios.transport;

import java.nio.ByteBuffer;

/**
 * Carries messages between one rank and the others, through shared memory or through MPI. Several threads may use it at
 * once. What one rank sends to another reaches {@link RankEndpoint#deliver} on that rank in the order sent. Ranks are
 * numbered as in the whole run.
 */
public interface Transport {
    /** Returns this rank's number. */
    int rank();

    /** Returns the number of ranks. */
    int size();

    /** Returns a number that identifies this rank's node: equal for ranks on one node, and different for all others. */
    int node();

    /** Returns whether receivers get the sender's own arrays and buffers, rather than copies made when they are sent. */
    boolean sharesMemory();

    /** Sends a message to another rank without waiting. */
    void send(int destination, Message message);

    /**
     * Sends the buffer's next bytes, as many as the transport moves at one time, and advances the position past them.
     * The receiver gets the message with an {@link IncomingPiece} as its payload. Does not wait.
     */
    OutgoingPiece sendPiece(int destination, Message message, ByteBuffer bytes);

    /**
     * Receives and delivers what has arrived, if the transport needs polling, and returns whether there may be more.
     */
    boolean poll();

    /**
     * Pauses between two polls, for at most the limit or until this thread is unparked. The time that the caller has
     * waited so far decides whether to spin or to sleep.
     */
    void pause(long waitedNanos, long limitNanos);

    /** A piece of a buffer as its sender sees it, until the receiver has copied it. */
    interface OutgoingPiece {
        /** Returns whether the receiver has copied the piece. */
        boolean received();

        /** Makes sure that the sender's buffer is not read from now on. */
        void cancel();
    }

    /** A piece of a buffer as its receiver sees it. The bytes stay with the sender until they are asked for. */
    interface IncomingPiece {
        /** Returns the number of bytes. */
        int length();

        /** Copies the bytes and advances the position, or returns false if the sender has cancelled the piece. */
        boolean moveTo(ByteBuffer into);

        /** Says that the bytes will never be asked for. */
        void discard();
    }
}
