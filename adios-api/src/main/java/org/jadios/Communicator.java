package org.jadios;

import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A group of ranks. */
public final class Communicator implements AutoCloseable {
    private Communicator() {}

    /** Returns a communicator of this rank alone. */
    public static Communicator self() {
        throw new UnsupportedException("no transport");
    }

    /** Returns this rank's number, from 0. */
    public int rank() {
        throw new UnsupportedException("no transport");
    }

    /** Returns the number of ranks. */
    public int size() {
        throw new UnsupportedException("no transport");
    }

    /** Returns when every rank has called it. Collective. */
    public void barrier() {
        throw new UnsupportedException("no transport");
    }

    /** Returns the same ranks with messages of their own. Collective. */
    public Communicator duplicate() {
        throw new UnsupportedException("no transport");
    }

    /** Returns the ranks that gave the same color, ordered by key and then by rank. Collective. */
    public Communicator split(int color, long key) {
        throw new UnsupportedException("no transport");
    }

    /** Returns the ranks of this rank's node, in their order. Collective. */
    public Communicator splitByNode() {
        throw new UnsupportedException("no transport");
    }

    /** Returns the root's array on every rank. The others' data is ignored. Collective. */
    public <A> A broadcast(DataType<A, ?> type, @Nullable A data, int root) {
        throw new UnsupportedException("no transport");
    }

    /** Returns every rank's array on the root, and an empty list elsewhere. Collective. */
    public <A> List<A> gather(DataType<A, ?> type, A data, int root) {
        throw new UnsupportedException("no transport");
    }

    /** Returns every rank's array on every rank. Collective. */
    public <A> List<A> allGather(DataType<A, ?> type, A data) {
        throw new UnsupportedException("no transport");
    }

    /** Combines arrays of equal length, element by element. Collective. */
    public <A> A allReduce(DataType<A, ?> type, A data, Reduction reduction) {
        throw new UnsupportedException("no transport");
    }

    /** Combines one integer of each rank. Collective. */
    public long allReduce(long value, Reduction reduction) {
        throw new UnsupportedException("no transport");
    }

    /** Combines one number of each rank. Collective. */
    public double allReduce(double value, Reduction reduction) {
        throw new UnsupportedException("no transport");
    }

    /** Returns the sum of the lower ranks' values, which is 0 on rank 0. Collective. */
    public long exscan(long value) {
        throw new UnsupportedException("no transport");
    }

    /** Sends entry r to rank r, and returns what each rank sent here. Collective. */
    public <A> List<A> allToAll(DataType<A, ?> type, List<A> outgoing) {
        throw new UnsupportedException("no transport");
    }

    /** Sends a copy of an array, without waiting for the receiver. The tag is not negative. */
    public <A> void send(DataType<A, ?> type, A data, int destination, int tag) {
        throw new UnsupportedException("no transport");
    }

    /** Waits for the next array that the source sent with this tag. */
    public <A> A receive(DataType<A, ?> type, int source, int tag) {
        throw new UnsupportedException("no transport");
    }

    /** Sends a buffer's remaining bytes with no copy kept, so it may wait for the receiver. Advances the position. */
    public void sendBytes(ByteBuffer bytes, int destination, int tag) {
        throw new UnsupportedException("no transport");
    }

    /** Receives the next bytes of {@link #sendBytes} into the buffer, and advances its position past them. */
    public void receiveBytes(ByteBuffer into, int source, int tag) {
        throw new UnsupportedException("no transport");
    }

    /** Fails every present and later wait of all ranks in this communicator and those made from it. Never waits. */
    public void abandon(Throwable cause) {
        throw new UnsupportedException("no transport");
    }

    /** Frees this communicator and those made from it. Never waits. */
    @Override
    public void close() {
        throw new UnsupportedException("no transport");
    }
}
