package org.jadios.hdf5.write;

import java.nio.ByteBuffer;
import java.util.List;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.aggregation.StagingBuffer;
import org.jadios.storage.BufferPool;
import org.jadios.storage.ByteTarget;

/**
 * Stores the chunks that one rank compresses in a step, one after another. Their place in the file depends on the lengths of
 * the lower ranks' chunks, so every rank but rank 0 stages them until those are known.
 */
final class PackedChunks {
    private static final int TAG = 1;

    private final Communicator comm;
    private final ByteTarget file;
    private final StagingBuffer staging;
    private final long rootStart;
    private long size;

    /** Prepares for a step in which rank 0's chunks begin at the given address. */
    PackedChunks(Communicator comm, ByteTarget file, StagingBuffer staging, long rootStart) {
        this.comm = comm;
        this.file = file;
        this.staging = staging;
        this.rootStart = rootStart;
    }

    /** Stores a chunk, and returns its offset among this rank's. Thread-safe. */
    long append(ByteBuffer chunk) {
        long offset;
        synchronized (this) {
            offset = size;
            size += chunk.remaining();
            if (comm.rank() != 0) {
                staging.write(staging.reserve(chunk.remaining(), 1), chunk);
                return offset;
            }
        }
        file.write(rootStart + offset, chunk);
        return offset;
    }

    /**
     * Writes the staged chunks to the file. Returns the address at which each rank's chunks begin, and then the address
     * after all. Collective.
     *
     * @param aggregators for each rank, the one that writes its bytes
     */
    long[] place(int[] aggregators) {
        List<long[]> sizes = comm.allGather(DataType.INT64, new long[] {size});
        long[] starts = new long[comm.size() + 1];
        starts[0] = rootStart;
        long end = rootStart + sizes.get(0)[0];
        for (int rank = 1; rank < comm.size(); rank++) {
            long bytes = sizes.get(rank)[0];
            starts[rank] = bytes == 0 ? end : StepPlan.alignToPage(end);
            end = bytes == 0 ? end : StepPlan.alignToPage(starts[rank] + bytes);
        }
        starts[comm.size()] = end;

        int aggregator = aggregators[comm.rank()];
        if (aggregator != comm.rank()) {
            staging.copyTo((position, piece) -> comm.sendBytes(piece, aggregator, TAG), 0);
            return starts;
        }
        staging.copyTo(file, starts[aggregator]);
        for (int rank = 0; rank < comm.size(); rank++) {
            if (aggregators[rank] == aggregator && rank != aggregator) {
                relay(rank, starts[rank], sizes.get(rank)[0]);
            }
        }
        return starts;
    }

    private void relay(int rank, long address, long length) {
        for (long done = 0; done < length; done += BufferPool.PIECE) {
            try (ScratchBuffer piece = ScratchBuffer.of((int) Math.min(BufferPool.PIECE, length - done))) {
                comm.receiveBytes(piece.bytes(), rank, TAG);
                file.write(address + done, piece.bytes().flip());
            }
        }
    }
}
