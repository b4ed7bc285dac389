package org.jadios.transport;

import java.nio.ByteBuffer;

/**
 * One rank's link to the others, used by several threads at once. What one rank posts or lends to another reaches that
 * rank's {@link Endpoint#deliver} in order. Ranks are numbered as in the whole run.
 */
public interface Transport {
    /** Returns this rank's number. */
    int rank();

    /** Returns the number of ranks. */
    int size();

    /** Returns a number that the ranks of this rank's node share with no others. */
    int node();

    /** Returns whether receivers get the sender's own arrays and buffers, rather than copies made when they are sent. */
    boolean sharesMemory();

    /** Sends a message to another rank without waiting. */
    void post(int destination, Message message);

    /**
     * Sends a message whose payload becomes a {@link Piece} of the buffer's next bytes, as many as suits the transport,
     * and advances the position past them. Does not wait.
     */
    Loan lend(int destination, Message message, ByteBuffer bytes);

    /** Delivers a message that has come, if that takes a call, and returns whether there may be more. */
    boolean poll();

    /** Idles for at most the limit, or until this thread is unparked, in a wait that has lasted the given time. */
    void pause(long waitedNanos, long limitNanos);

    /** The sender's side of a piece. */
    interface Loan {
        /** Returns whether the receiver has taken the piece. */
        boolean taken();

        /** Makes sure that the sender's buffer is not read from now on. */
        void recall();
    }

    /** The receiver's side: bytes that stay with their sender until they are asked for. */
    interface Piece {
        /** Returns the number of bytes. */
        int length();

        /** Copies the bytes and advances the position, or returns false if they were recalled. */
        boolean moveTo(ByteBuffer into);

        /** Says that the bytes will never be asked for. */
        void discard();
    }
}
