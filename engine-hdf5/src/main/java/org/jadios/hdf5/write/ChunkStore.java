package org.jadios.hdf5.write;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.jadios.Communicator;
import org.jadios.aggregation.StagingBuffer;
import org.jadios.codec.deflate.DeflateCodec;
import org.jadios.hdf5.layout.Hdf5Checksums;
import org.jadios.hdf5.layout.Hdf5Names;
import org.jadios.hdf5.lib.StepGroup;
import org.jadios.storage.BufferPool;
import org.jspecify.annotations.Nullable;

/**
 * Compresses chunks on the ranks that own them, and has rank 0 store them, since only the library can give them a
 * place. The other ranks stage theirs until all are compressed, so that none waits for rank 0 meanwhile.
 *
 * <pre>
 * message = i32 length of the whole, i32 array, i64 chunk, i32 CRC32C, bytes       an empty one ends a rank's turn
 * </pre>
 */
final class ChunkStore {
    private static final int TAG = 1;
    private static final int HEADER = 20;

    private final Communicator comm;
    private final List<ArrayPlan> plans;
    private final StagingBuffer staging;
    private final @Nullable StepGroup group;
    private final Map<String, Map<Long, Integer>> sums = new HashMap<>();

    /** Prepares for a step. The group is rank 0's. */
    ChunkStore(Communicator comm, List<ArrayPlan> plans, StagingBuffer staging, @Nullable StepGroup group) {
        this.comm = comm;
        this.plans = plans;
        this.staging = staging;
        this.group = group;
    }

    /** Encodes a chunk of one of the arrays. Thread-safe. */
    void accept(int array, long chunk, ByteBuffer plain) {
        ByteBuffer message = BufferPool.take();
        try {
            message.putInt(0).putInt(array).putLong(chunk).putInt(Hdf5Checksums.crc(plain));
            encode(plans.get(array), plain, message);
            message.putInt(0, message.position()).flip();
            if (group != null) {
                store(group, message);
            } else {
                synchronized (this) {
                    staging.write(staging.reserve(message.limit(), 1), message);
                }
            }
        } finally {
            BufferPool.give(message);
        }
    }

    private static void encode(ArrayPlan plan, ByteBuffer plain, ByteBuffer into) {
        if (plan.level < 0) {
            into.put(plain);
        } else {
            // A chunk is half a piece at most, so even one that grows fits.
            DeflateCodec.encodeChunk(plain, plan.size, plan.level, plan.shuffle, into);
        }
    }

    private void store(StepGroup into, ByteBuffer message) {
        ArrayPlan plan = plans.get(message.getInt(4));
        long chunk = message.getLong(8);
        long[] index = Objects.requireNonNull(plan.chunks).box(chunk).start();
        into.writeChunk(Hdf5Names.path(plan.name()), index, message.position(HEADER));
        synchronized (this) {
            sums.computeIfAbsent(plan.name(), name -> new TreeMap<>()).put(chunk, message.getInt(16));
        }
    }

    /** Passes the staged chunks to rank 0. Collective. */
    void deliver() {
        if (plans.stream().allMatch(plan -> plan.chunks == null)) {
            return;
        }
        if (group == null && staging.size() == 0) {
            comm.sendBytes(ByteBuffer.allocate(0), 0, TAG);
            return;
        }
        ByteBuffer message = BufferPool.take();
        try {
            if (group != null) {
                receive(group, message);
                return;
            }
            for (long at = 0; at < staging.size(); at += message.limit()) {
                staging.read(at, message.clear().limit(Integer.BYTES));
                staging.read(at, message.limit(message.getInt(0)).rewind());
                comm.sendBytes(message.flip(), 0, TAG);
            }
            comm.sendBytes(message.clear().limit(0), 0, TAG);
        } finally {
            BufferPool.give(message);
        }
    }

    private void receive(StepGroup into, ByteBuffer message) {
        for (int rank = 1; rank < comm.size(); ) {
            comm.receiveBytes(message.clear(), rank, TAG);
            if (message.position() == 0) {
                rank++;
            } else {
                store(into, message.flip());
            }
        }
    }

    /** On rank 0: returns the rows of a chunked array's {@link Hdf5Checksums}. */
    synchronized long[] sumsOf(String name) {
        return sums.getOrDefault(name, Map.of()).entrySet().stream()
                .flatMapToLong(sum -> LongStream.of(sum.getKey(), Integer.toUnsignedLong(sum.getValue())))
                .toArray();
    }
}
