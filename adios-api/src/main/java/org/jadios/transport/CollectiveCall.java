package org.jadios.transport;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The algorithms of the collective operations (reduce, broadcast, gather, split and so on), as one rank runs them in
 * one call. Messages follow a binomial tree. Counted from the root, rank r is the parent of r + 1, r + 2, r + 4 and so
 * on below its lowest set bit, so every subtree is a range of consecutive ranks.
 *
 * <p>Thread ranks pass payloads by reference: nobody may change one that another rank can still read.
 */
public final class CollectiveCall {
    private static final byte[] NOTHING = {};

    private final UntypedCommunicator channel;
    private final int rank;
    private final int size;

    CollectiveCall(UntypedCommunicator channel) {
        this.channel = channel;
        this.rank = channel.rank();
        this.size = channel.size();
    }

    private int position(int root) {
        return Math.floorMod(rank - root, size);
    }

    private int rankAt(int position, int root) {
        return (position + root) % size;
    }

    /** Returns the number of ranks in the subtree at a position, which counts from the root. */
    private int subtreeSize(int position) {
        return position == 0 ? size : Math.min(Integer.lowestOneBit(position), size - position);
    }

    private int parent(int position, int root) {
        return rankAt(position - Integer.lowestOneBit(position), root);
    }

    /** Combines the ranks' payloads in rank order from the root. Only on the root is the result that of all ranks. */
    public Object reduce(Object mine, int root, BinaryOperator<Object> combine) {
        int position = position(root);
        Object combined = mine;
        for (int step = 1; step < subtreeSize(position); step *= 2) {
            combined = combine.apply(combined, channel.receivePart(rankAt(position + step, root)));
        }
        if (position != 0) {
            channel.sendPart(parent(position, root), combined);
        }
        return combined;
    }

    /** Returns the root's payload on every rank. */
    public Object broadcast(@Nullable Object ofRoot, int root) {
        int position = position(root);
        Object payload = position == 0 ? Objects.requireNonNull(ofRoot) : channel.receivePart(parent(position, root));
        for (int step = Integer.highestOneBit(subtreeSize(position) - 1); step > 0; step /= 2) {
            channel.sendPart(rankAt(position + step, root), payload);
        }
        return payload;
    }

    /** Returns once every rank has called it. */
    public Object barrier() {
        return broadcast(reduce(NOTHING, 0, (left, right) -> left), 0);
    }

    /** Returns the payloads of this rank's subtree: on the root all, starting with its own and wrapping round. */
    public Object[] gather(Object mine, int root) {
        return (Object[]) reduce(new Object[] {mine}, root, (left, right) -> {
            Object[] low = (Object[]) left;
            Object[] high = (Object[]) right;
            Object[] both = Arrays.copyOf(low, low.length + high.length);
            System.arraycopy(high, 0, both, low.length, high.length);
            return both;
        });
    }

    /** Returns this rank's entry of the array that rank 0 gives. */
    public Object scatter(Object[] ofRankZero) {
        Object[] entries = rank == 0 ? ofRankZero : (Object[]) channel.receivePart(parent(rank, 0));
        for (int step = Integer.highestOneBit(subtreeSize(rank) - 1); step > 0; step /= 2) {
            channel.sendPart(rank + step, Arrays.copyOfRange(entries, step, step + subtreeSize(rank + step)));
        }
        return entries[0];
    }

    /**
     * Sends entry r straight to rank r, and returns what each rank sent. This rank's own entry is returned as it is.
     */
    public Object[] exchange(Object[] outgoing) {
        Object[] incoming = outgoing.clone();
        for (int distance = 1; distance < size; distance++) {
            int destination = (rank + distance) % size;
            channel.sendPart(destination, outgoing[destination]);
        }
        for (int distance = 1; distance < size; distance++) {
            int source = Math.floorMod(rank - distance, size);
            incoming[source] = channel.receivePart(source);
        }
        return incoming;
    }

    /** Returns a communicator of the same ranks. */
    public UntypedCommunicator duplicate() {
        Mailbox mailbox = channel.openChild();
        barrier();
        return channel.child(mailbox, channel.members);
    }

    /** Returns a communicator of the ranks of one color, ordered by key and then by rank. */
    public UntypedCommunicator split(int color, long key) {
        Mailbox mailbox = channel.openChild();
        Object[] colorsAndKeys = gather(new long[] {color, key}, 0);
        Object[] tables = (Object[]) broadcast(rank == 0 ? sortIntoColors(colorsAndKeys) : null, 0);
        int[] starts = (int[]) tables[2];
        int position = ((int[]) tables[1])[rank];
        int found = Arrays.binarySearch(starts, position);
        int group = found >= 0 ? found : -found - 2;
        int start = starts[group];
        return channel.child(
                mailbox, new RankMapping((int[]) tables[0], start, starts[group + 1] - start, position - start));
    }

    /** Returns all members in their new order, each rank's position in that, and the positions where colors start. */
    private Object[] sortIntoColors(Object[] colorsAndKeys) {
        long[][] colorAndKey = Arrays.copyOf(colorsAndKeys, size, long[][].class);
        Integer[] order = new Integer[size];
        for (int member = 0; member < size; member++) {
            order[member] = member;
        }
        Arrays.sort(order, (a, b) -> Arrays.compare(colorAndKey[a], colorAndKey[b]));
        // Streams would slow the first open of every parallel job.
        int[] members = new int[size];
        int[] positions = new int[size];
        int[] starts = new int[size + 1];
        int colors = 0;
        for (int position = 0; position < size; position++) {
            members[position] = channel.members.inRun(order[position]);
            positions[order[position]] = position;
            if (position == 0 || colorAndKey[order[position]][0] != colorAndKey[order[position - 1]][0]) {
                starts[colors++] = position;
            }
        }
        starts[colors] = size;
        return new Object[] {members, positions, Arrays.copyOf(starts, colors + 1)};
    }
}
