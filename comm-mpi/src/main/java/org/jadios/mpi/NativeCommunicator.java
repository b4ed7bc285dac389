package org.jadios.mpi;

/**
 * Wraps a private duplicate of an {@code MPI_Comm}: makes the MPI calls on it, and turns their error codes into
 * exceptions. A run needs only this one, since the communicators that users create are just numbers inside the
 * messages.
 */
final class NativeCommunicator {
    private static final int ANY = -1;

    final int rank;
    final int size;

    /** The lowest rank on this rank's node. */
    final int node;

    private final MpiAbi abi;
    private final RequestBuffer handle = new RequestBuffer(0);
    private final long comm;

    /** Duplicates the given communicator. Collective. */
    NativeCommunicator(MpiAbi abi, long parent) {
        this.abi = abi;
        int[] answer = {0};
        int code = MpiFunctions.commRank(parent, answer);
        if (code != 0) {
            throw MpiFunctions.failure(code, "MPI_Comm_rank of the communicator 0x" + Long.toHexString(parent));
        }
        rank = answer[0];
        check(MpiFunctions.commDup(parent, handle.address), "MPI_Comm_dup");
        comm = abi.handle(handle.header);
        check(MpiFunctions.commSetErrhandler(comm, abi.errorsReturn()), "MPI_Comm_set_errhandler");
        check(MpiFunctions.commSize(comm, answer), "MPI_Comm_size");
        size = answer[0];
        RequestBuffer shared = new RequestBuffer(0);
        check(
                MpiFunctions.commSplitType(comm, abi.commTypeShared(), 0, abi.infoNull(), shared.address),
                "MPI_Comm_split_type");
        node = (int) reduce(rank, abi.min(), abi.handle(shared.header));
        check(MpiFunctions.commFree(shared.address), "MPI_Comm_free");
        shared.free();
    }

    /** Starts to send the buffer's bytes up to their position. */
    void send(RequestBuffer buffer, int destination, int tag) {
        int count = buffer.bytes.position();
        int code = MpiFunctions.isend(
                buffer.bytesAddress(), count, abi.byteType(), destination, tag, comm, buffer.address);
        started(code, buffer, "MPI_Isend to", destination);
    }

    /** Like {@link #send}, but is not done before the receiver has asked for the bytes. */
    void sendSynchronously(RequestBuffer buffer, int destination, int tag) {
        int count = buffer.bytes.position();
        int code = MpiFunctions.issend(
                buffer.bytesAddress(), count, abi.byteType(), destination, tag, comm, buffer.address);
        started(code, buffer, "MPI_Issend to", destination);
    }

    /** Starts to receive at an address, with the buffer's request. */
    void receive(RequestBuffer buffer, long address, int count, int source, int tag) {
        int from = source == ANY ? abi.anySource() : source;
        int code = MpiFunctions.irecv(address, count, abi.byteType(), from, tag, comm, buffer.address);
        started(code, buffer, "MPI_Irecv from", source);
    }

    /**
     * Starts to receive the next message with the tag, from whichever rank sends one, and returns true. May instead return
     * false if none has arrived yet.
     */
    boolean receiveFromAnyRank(RequestBuffer buffer, int tag) {
        int source = ANY;
        if (!abi.receivesFromAnySource()) {
            // A probe checks the queue before it makes progress, so only the second sees a message that has just come.
            boolean queued = probe(buffer, tag);
            if (!queued && !probe(buffer, tag)) {
                return false;
            }
            source = source(buffer);
        }
        receive(buffer, buffer.bytesAddress(), buffer.bytes.capacity(), source, tag);
        return true;
    }

    private boolean probe(RequestBuffer buffer, int tag) {
        long flag = buffer.address + RequestBuffer.FLAG;
        check(
                MpiFunctions.iprobe(abi.anySource(), tag, comm, flag, buffer.address + RequestBuffer.STATUS),
                "MPI_Iprobe");
        return buffer.header.getInt(RequestBuffer.FLAG) != 0;
    }

    void startBarrier(RequestBuffer buffer) {
        started(MpiFunctions.ibarrier(comm, buffer.address), buffer, "MPI_Ibarrier with", ANY);
    }

    private void started(int code, RequestBuffer buffer, String operation, int peer) {
        buffer.operation = operation;
        buffer.peer = peer;
        check(code, buffer);
    }

    /** Lets MPI make progress, and returns whether the buffer's request has completed. */
    boolean test(RequestBuffer buffer) {
        check(
                MpiFunctions.test(
                        buffer.address, buffer.address + RequestBuffer.FLAG, buffer.address + RequestBuffer.STATUS),
                buffer);
        return buffer.header.getInt(RequestBuffer.FLAG) != 0;
    }

    /** Returns the sender of the message that was just received or probed. */
    int source(RequestBuffer buffer) {
        return buffer.header.getInt(RequestBuffer.STATUS + abi.sourceOffset());
    }

    void cancel(RequestBuffer buffer) {
        check(MpiFunctions.cancel(buffer.address), "MPI_Cancel");
    }

    /**
     * Returns the sum over all ranks. It cannot notice failures, so call it only when every rank is known to call it
     * too.
     */
    long sum(long value) {
        return reduce(value, abi.sum(), comm);
    }

    /** Like {@link #sum}, but returns the minimum. */
    long min(long value) {
        return reduce(value, abi.min(), comm);
    }

    private long reduce(long value, long operation, long among) {
        long[] result = {0};
        check(
                MpiFunctions.allreduce(new long[] {value}, result, 1, abi.int64Type(), operation, among),
                "MPI_Allreduce");
        return result[0];
    }

    void free() {
        check(MpiFunctions.commFree(handle.address), "MPI_Comm_free");
        handle.free();
    }

    /** Ends the whole job with status 1. */
    void abort() {
        MpiFunctions.abort(abi.world(), 1);
    }

    private void check(int code, RequestBuffer buffer) {
        if (code != 0) {
            check(code, buffer.operation + (buffer.peer == ANY ? " any rank" : " rank " + buffer.peer));
        }
    }

    private void check(int code, String operation) {
        if (code != 0) {
            throw MpiFunctions.failure(code, "On rank " + rank + ", " + operation);
        }
    }
}
