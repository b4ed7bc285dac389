package org.jadios;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jadios.transport.RankEndpoint;
import org.jadios.transport.ThreadNetwork;
import org.jadios.transport.UntypedCommunicator;
import org.jspecify.annotations.Nullable;

/**
 * A group of ranks that exchange arrays: threads under {@link ThreadRanks}, processes under {@code Mpi.run}, or
 * {@linkplain #self() one rank alone}. No call is limited by 32-bit counts of bytes or by displacements.
 *
 * <p>One thread at a time uses a communicator; give another thread a {@linkplain #duplicate() duplicate}. Any thread
 * may call {@link #abandon} and {@link #close}. A call is done with its arrays when it returns. Where a result includes
 * what this rank gave, it holds that same array object; every other array in it is new.
 *
 * <p><b>A wait never hangs on a rank that has failed or left.</b> It ends with a {@link RankFailedException} when a
 * rank abandons the communicator or throws out of its body, or when the awaited rank has returned or closed the
 * communicator. It ends with a {@link UsageException} when ranks make different collective calls, and with an {@link
 * AdiosException} when the thread is interrupted. A collective call that fails in one of these ways, or for a bad
 * argument, abandons the communicator.
 */
public final class Communicator implements AutoCloseable {
    private final UntypedCommunicator channel;

    private Communicator(UntypedCommunicator channel) {
        this.channel = channel;
    }

    /** Returns a new communicator of this rank alone. It needs no closing. */
    public static Communicator self() {
        return new Communicator(
                UntypedCommunicator.world(new ThreadNetwork(1).endpoint(0), CommunicatorExceptions.INSTANCE));
    }

    /** Returns this rank's number, from 0. */
    public int rank() {
        return channel.rank();
    }

    /** Returns the number of ranks. */
    public int size() {
        return channel.size();
    }

    /** Returns when every rank has called it. Collective. */
    public void barrier() {
        if (!alone()) {
            channel.collective("barrier", call -> call.barrier());
        }
    }

    /** Returns a new communicator of the same ranks, whose messages are separate from those of this one. Collective. */
    public Communicator duplicate() {
        return new Communicator(
                alone()
                        ? channel.childOfOne()
                        : channel.collective("duplicate (as opening a dataset does)", call -> call.duplicate()));
    }

    /**
     * Returns a communicator of the ranks that gave the same color, which is any number, ordered by key and then by
     * rank. Collective.
     */
    public Communicator split(int color, long key) {
        return split("split", color, key);
    }

    /**
     * Returns a communicator of the ranks on this rank's node, in their order. Thread ranks are all on one node.
     * Collective.
     */
    public Communicator splitByNode() {
        return split("splitByNode", channel.node(), 0);
    }

    private Communicator split(String name, int color, long key) {
        return new Communicator(
                alone() ? channel.childOfOne() : channel.collective(name, call -> call.split(color, key)));
    }

    /**
     * Returns the root's array on every rank. The others' data is ignored and may be null. The root does not wait for
     * them. Collective.
     */
    public <A> A broadcast(DataType<A, ?> type, @Nullable A data, int root) {
        if (alone()) {
            requireRank("root", root);
            return requireArray(data);
        }
        return channel.collective("broadcast of " + type + " from rank " + root, call -> {
            requireRank("root", root);
            if (rank() == root) {
                call.broadcast(unshared(type, requireArray(data)), root);
                return requireArray(data);
            }
            return unshared(type, call.broadcast(null, root));
        });
    }

    /**
     * Returns every rank's array on the root, by rank, and an empty list elsewhere. Their lengths may differ. Only the
     * root waits for all ranks. Collective.
     */
    public <A> List<A> gather(DataType<A, ?> type, A data, int root) {
        if (alone()) {
            requireRank("root", root);
            return List.of(requireArray(data));
        }
        return channel.collective("gather of " + type + " to rank " + root, call -> {
            requireRank("root", root);
            Object[] fromRoot =
                    call.gather(rank() == root ? requireArray(data) : unshared(type, requireArray(data)), root);
            List<A> all = new ArrayList<>();
            for (int source = 0; rank() == root && source < size(); source++) {
                all.add(type.arrayClass().cast(fromRoot[Math.floorMod(source - root, size())]));
            }
            return List.copyOf(all);
        });
    }

    /** Returns every rank's array on every rank, by rank. Their lengths may differ. Collective. */
    public <A> List<A> allGather(DataType<A, ?> type, A data) {
        if (alone()) {
            return List.of(requireArray(data));
        }
        return channel.collective("allGather of " + type, call -> {
            Object[] arrays = (Object[]) call.broadcast(call.gather(unshared(type, requireArray(data)), 0), 0);
            List<A> all = new ArrayList<>(size());
            for (int source = 0; source < size(); source++) {
                all.add(source == rank() ? data : unshared(type, arrays[source]));
            }
            return List.copyOf(all);
        });
    }

    /**
     * Combines arrays of equal length, element by element, into a new array. Every rank gets the same bits, and so does
     * every run on as many ranks. Unsigned types count as unsigned, and a NaN makes its result NaN. Collective.
     *
     * @throws UsageException on every rank, if an integer sum overflows the type, the lengths differ, or the type has no
     *     such operation. The communicator stays usable.
     */
    public <A> A allReduce(DataType<A, ?> type, A data, Reduction reduction) {
        ArrayReducer<A> reducer = new ArrayReducer<>(type, reduction);
        return reducer.finish(
                alone()
                        ? reducer.start(requireArray(data))
                        : channel.collective(
                                "allReduce " + reduction + " of " + type,
                                call -> call.broadcast(
                                        call.reduce(reducer.start(requireArray(data)), 0, reducer::combine), 0)));
    }

    /** Combines one integer of each rank. A sum that overflows fails on every rank. Collective. */
    public long allReduce(long value, Reduction reduction) {
        return alone() ? value : allReduce(DataType.INT64, new long[] {value}, reduction)[0];
    }

    /** Combines one number of each rank. Collective. */
    public double allReduce(double value, Reduction reduction) {
        return alone() ? value : allReduce(DataType.FLOAT64, new double[] {value}, reduction)[0];
    }

    /**
     * Returns the sum of the lower ranks' values, which is 0 on rank 0. If any such sum or the total overflows, it fails
     * on every rank. See also {@link Partition#exscan}. Collective.
     */
    public long exscan(long value) {
        return scan("exscan", value, 0, Long.MIN_VALUE)[0];
    }

    /** Returns the sum of the values that come before this rank's by key, and the total. */
    long[] scan(String name, long value, long key, long least) {
        if (alone() && value >= least) {
            return new long[] {0, value};
        }
        Object result = channel.collective(name, call -> {
            Object[] all = call.gather(new long[] {value, key}, 0);
            return call.scatter(rank() == 0 ? ExclusiveScan.of(all, least) : all);
        });
        if (result instanceof String problem) {
            throw new UsageException(problem + " in " + name);
        }
        return (long[]) result;
    }

    /** Sends entry r to rank r, and returns what each rank sent here, by rank. The lengths may differ. Collective. */
    public <A> List<A> allToAll(DataType<A, ?> type, List<A> outgoing) {
        if (alone() && outgoing.size() == 1) {
            return List.of(requireArray(outgoing.get(0)));
        }
        return channel.collective("allToAll of " + type, call -> {
            if (outgoing.size() != size()) {
                throw new UsageException("allToAll needs one array for each of the " + size() + " ranks, but rank "
                        + rank() + " gave " + outgoing.size());
            }
            Object[] arrays = outgoing.toArray();
            for (int to = 0; to < size(); to++) {
                arrays[to] = to == rank() ? requireArray(arrays[to]) : unshared(type, requireArray(arrays[to]));
            }
            List<A> incoming = new ArrayList<>(size());
            for (Object array : call.exchange(arrays)) {
                incoming.add(type.arrayClass().cast(array));
            }
            return List.copyOf(incoming);
        });
    }

    /**
     * Sends a copy of an array, to this rank too, without waiting for the receiver. The tag is not negative. Messages
     * from one rank to another with one tag keep their order.
     */
    public <A> void send(DataType<A, ?> type, A data, int destination, int tag) {
        requirePeer("destination", destination, tag);
        A sent = destination == rank() ? copy(type, requireArray(data)) : unshared(type, requireArray(data));
        channel.send(type.name(), sent, destination, tag);
    }

    /**
     * Waits for the next array that the source sent with this tag.
     *
     * @throws UsageException if that is of another type. It can then still be received.
     */
    public <A> A receive(DataType<A, ?> type, int source, int tag) {
        requirePeer("source", source, tag);
        return type.arrayClass().cast(channel.receive(type.name(), source, tag));
    }

    /**
     * Sends a buffer's remaining bytes, which may be none, to another rank, and advances its position. It takes at most
     * a few megabytes of memory, so it may wait for the receiver. If that wait fails, the communicator is abandoned.
     */
    public void sendBytes(ByteBuffer bytes, int destination, int tag) {
        requirePeer("destination", destination, tag);
        channel.sendBytes(bytes, destination, tag);
    }

    /**
     * Receives the bytes of one {@link #sendBytes} into the buffer, and advances its position past them.
     *
     * @throws UsageException if they do not fit. They can then still be received.
     */
    public void receiveBytes(ByteBuffer into, int source, int tag) {
        requirePeer("source", source, tag);
        if (into.isReadOnly()) {
            throw new UsageException("Rank " + rank() + " cannot receive into a read-only buffer");
        }
        channel.receiveBytes(into, source, tag);
    }

    /**
     * Makes every current and later wait fail, on all ranks, in this communicator and those made from it, but not in
     * its parent. Never waits.
     *
     * <p>The waits throw a {@link RankFailedException} that names this rank and repeats the cause's message. If the
     * cause is itself such an exception, its rank and message are kept. The first failure wins. What was sent before
     * can still be received, so a broadcast that its root has finished also finishes on the ranks that wait in it.
     */
    public void abandon(Throwable cause) {
        channel.abandon(cause);
    }

    /**
     * Frees this communicator and those made from it. What this rank has sent still arrives. Never waits, and closing
     * again does nothing.
     */
    @Override
    public void close() {
        channel.close();
    }

    @Override
    public String toString() {
        return "rank " + rank() + " of " + size();
    }

    private boolean alone() {
        channel.requireUsable();
        return size() == 1;
    }

    private <T> T requireArray(@Nullable T data) {
        if (data == null) {
            throw new UsageException("Rank " + rank() + " gave null in place of an array");
        }
        return data;
    }

    private void requirePeer(String role, int peer, int tag) {
        requireRank(role, peer);
        if (tag < 0) {
            throw new UsageException("A tag cannot be negative, but rank " + rank() + " gave " + tag);
        }
    }

    private void requireRank(String role, int other) {
        if (other < 0 || other >= size()) {
            throw new UsageException(
                    "Rank " + rank() + " named the " + role + " " + other + ", but the ranks are 0 to " + (size() - 1));
        }
    }

    /** Returns an array that is not shared between this rank's caller and another rank. */
    private <A> A unshared(DataType<A, ?> type, Object array) {
        return channel.sharesMemory() ? copy(type, array) : type.arrayClass().cast(array);
    }

    private static <A> A copy(DataType<A, ?> type, Object array) {
        int length = Array.getLength(array);
        Object copy = Array.newInstance(Objects.requireNonNull(type.arrayClass().getComponentType()), length);
        System.arraycopy(array, 0, copy, 0, length);
        return type.arrayClass().cast(copy);
    }

    /** Internal: entry points for transports and the core. Not covered by the compatibility promise. */
    public static final class Internal {
        private Internal() {}

        /** Returns a member's number among all ranks of the run. */
        public static int inRun(Communicator comm, int rank) {
            return comm.channel.inRun(rank);
        }

        /** Runs one rank's body. If that throws, tells the other ranks and rethrows it, wrapped if it is checked. */
        public static void run(RankEndpoint rank, RankTask body) {
            Communicator world = new Communicator(UntypedCommunicator.world(rank, CommunicatorExceptions.INSTANCE));
            try {
                body.run(world);
            } catch (RuntimeException | Error e) {
                world.abandon(e);
                throw e;
            } catch (Throwable e) {
                world.abandon(e);
                throw new AdiosException("Rank " + world.rank() + " failed: " + e, e);
            } finally {
                rank.markReturned();
            }
        }
    }
}
