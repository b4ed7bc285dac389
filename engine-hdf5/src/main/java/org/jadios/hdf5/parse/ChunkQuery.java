package org.jadios.hdf5.parse;

import java.util.Arrays;
import java.util.List;
import org.jadios.DamagedException;
import org.jadios.core.kernel.ChunkGrid;
import org.jadios.storage.MemoryBudget;

/**
 * One search in an index of chunks, for those whose numbers lie in a range. It collects what the index finds.
 *
 * <p>Indexes name a chunk by its position: for each dimension, how many chunks come before it.
 */
final class ChunkQuery {
    /** The first and the last position that are wanted, in row-major order. */
    final long[] first;

    final long[] last;
    final AddressSpace space;

    private final ChunkGrid grid;
    private final long[] along;
    private final long from;
    private final long to;
    private final boolean plainEdges;
    private long[] numbers = new long[1];
    private long[] places = new long[3];
    private int count;
    private boolean sorted = true;

    /** Wants the numbers from {@code from} to {@code to - 1}, of which there is at least one. */
    ChunkQuery(AddressSpace space, ChunkGrid grid, long[] along, long from, long to, boolean plainEdges) {
        this.space = space;
        this.grid = grid;
        this.along = along;
        this.from = from;
        this.to = to;
        this.plainEdges = plainEdges;
        first = positionOf(from);
        last = to == from + 1 ? first : positionOf(to - 1);
    }

    private long[] positionOf(long number) {
        long[] position = new long[along.length];
        long rest = number;
        for (int d = along.length - 1; d >= 0; d--) {
            position[d] = rest % along[d];
            rest /= along[d];
        }
        return position;
    }

    /** Takes a chunk that the index has, unless it is not wanted or lies outside the dataset. */
    void add(long[] position, long address, long size, long filterMask) {
        long number = 0;
        boolean passesEdge = false;
        for (int d = 0; d < along.length; d++) {
            if (position[d] < 0 || position[d] >= along[d]) {
                return;
            }
            number = number * along[d] + position[d];
            passesEdge |= position[d] == along[d] - 1 && grid.extents()[d] % grid.chunkShape()[d] != 0;
        }
        if (number < from || number >= to || address == -1) {
            return;
        }
        if (count == numbers.length) {
            MemoryBudget.ONE_ALLOCATION.admit(6L * count * Long.BYTES, "The list of its chunks");
            numbers = Arrays.copyOf(numbers, 2 * count);
            places = Arrays.copyOf(places, Math.multiplyExact(6, count));
        }
        sorted &= count == 0 || numbers[count - 1] < number;
        numbers[count] = number;
        places[3 * count] = address < 0 ? address : space.file().base() + address;
        places[3 * count + 1] = size;
        places[3 * count + 2] = plainEdges && passesEdge ? 0xffffffffL : filterMask;
        count++;
    }

    /** Returns the chunks that were found. */
    DataLayout.Chunked result(List<Filter> filters, byte[] fill) {
        long[] rising = Arrays.copyOf(numbers, count);
        long[] inOrder = Arrays.copyOf(places, 3 * count);
        if (!sorted) {
            Arrays.sort(rising);
            for (int i = 0; i < count; i++) {
                if (i > 0 && rising[i - 1] == rising[i]) {
                    throw new DamagedException("its index has chunk " + rising[i] + " twice");
                }
                System.arraycopy(places, 3 * i, inOrder, 3 * Arrays.binarySearch(rising, numbers[i]), 3);
            }
        }
        return new DataLayout.Chunked(grid.chunkShape(), filters, fill, rising, inOrder);
    }
}
