package org.jadios.mpi;

/**
 * A private duplicate of an MPI communicator, with its calls checked. It is the only one that a run needs, since the
 * communicators that users make are numbers inside the messages.
 */
final class Link {
    static final int ANY = -1;

    final int rank;
    final int size;

    /** The lowest rank on this rank's node. */
    final int node;

    private final Abi abi;
    private final Parcel handle = new Parcel(0);
    private final long comm;

    /** Duplicates the given communicator. Collective. */
    Link(Abi abi, long parent) {
        this.abi = abi;
        int[] answer = {0};
        int code = Calls.commRank(parent, answer);
        if (code != 0) {
            throw Calls.failure(code, "MPI_Comm_rank of the communicator 0x" + Long.toHexString(parent));
        }
        rank = answer[0];
        check(Calls.commDup(parent, handle.address), "MPI_Comm_dup");
        comm = abi.handle(handle.header);
        check(Calls.commSetErrhandler(comm, abi.errorsReturn()), "MPI_Comm_set_errhandler");
        check(Calls.commSize(comm, answer), "MPI_Comm_size");
        size = answer[0];
        Parcel shared = new Parcel(0);
        check(
                Calls.commSplitType(comm, abi.commTypeShared(), 0, abi.infoNull(), shared.address),
                "MPI_Comm_split_type");
        node = (int) reduce(rank, abi.min(), abi.handle(shared.header));
        check(Calls.commFree(shared.address), "MPI_Comm_free");
        shared.free();
    }

    /** Starts to send the parcel's bytes up to their position. */
    void send(Parcel parcel, int destination, int tag) {
        int count = parcel.bytes.position();
        int code = Calls.isend(parcel.bytesAddress(), count, abi.byteType(), destination, tag, comm, parcel.address);
        started(code, parcel, "MPI_Isend to", destination);
    }

    /** Like {@link #send}, but is not done before the receiver has asked for the bytes. */
    void sendSynchronously(Parcel parcel, int destination, int tag) {
        int count = parcel.bytes.position();
        int code = Calls.issend(parcel.bytesAddress(), count, abi.byteType(), destination, tag, comm, parcel.address);
        started(code, parcel, "MPI_Issend to", destination);
    }

    /** Starts to receive at an address, with the parcel's request. The source may be {@link #ANY}. */
    void receive(Parcel parcel, long address, int count, int source, int tag) {
        int from = source == ANY ? abi.anySource() : source;
        int code = Calls.irecv(address, count, abi.byteType(), from, tag, comm, parcel.address);
        started(code, parcel, "MPI_Irecv from", source);
    }

    void startBarrier(Parcel parcel) {
        started(Calls.ibarrier(comm, parcel.address), parcel, "MPI_Ibarrier with", ANY);
    }

    private void started(int code, Parcel parcel, String operation, int peer) {
        parcel.operation = operation;
        parcel.peer = peer;
        check(code, parcel);
    }

    /** Lets MPI work, and returns whether the parcel's request is done. */
    boolean test(Parcel parcel) {
        check(Calls.test(parcel.address, parcel.address + Parcel.FLAG, parcel.address + Parcel.STATUS), parcel);
        return parcel.header.getInt(Parcel.FLAG) != 0;
    }

    /** Returns the sender of a parcel that was just received. */
    int source(Parcel parcel) {
        return parcel.header.getInt(Parcel.STATUS + abi.sourceOffset());
    }

    void cancel(Parcel parcel) {
        check(Calls.cancel(parcel.address), "MPI_Cancel");
    }

    /** Returns the sum over all ranks. It cannot notice failures, so all must be known to be about to call it. */
    long sum(long value) {
        return reduce(value, abi.sum(), comm);
    }

    /** Like {@link #sum}, for the least. */
    long min(long value) {
        return reduce(value, abi.min(), comm);
    }

    private long reduce(long value, long operation, long among) {
        long[] result = {0};
        check(Calls.allreduce(new long[] {value}, result, 1, abi.int64Type(), operation, among), "MPI_Allreduce");
        return result[0];
    }

    void free() {
        check(Calls.commFree(handle.address), "MPI_Comm_free");
        handle.free();
    }

    /** Ends the whole job with status 1. */
    void abort() {
        Calls.abort(abi.world(), 1);
    }

    private void check(int code, Parcel parcel) {
        if (code != 0) {
            check(code, parcel.operation + (parcel.peer == ANY ? " any rank" : " rank " + parcel.peer));
        }
    }

    private void check(int code, String operation) {
        if (code != 0) {
            throw Calls.failure(code, "On rank " + rank + ", " + operation);
        }
    }
}
