package org.jadios.core.kernel;

import java.util.Arrays;
import org.jadios.Box;

/**
 * A regular grid of chunks over an array, numbered in row-major order. A chunk that passes the edge of the array is stored
 * with the full chunk shape all the same.
 *
 * @param extents the shape of the array
 */
@SuppressWarnings("ArrayRecordComponent")
public record ChunkGrid(long[] extents, long[] chunkShape) {
    /** Receives one chunk of a grid. */
    @FunctionalInterface
    public interface Visitor {
        /** The box has the full chunk shape, so it may pass the edge of the array. */
        void accept(long number, Box chunk);
    }

    /** Returns a grid whose chunks have at most that many elements, and are each contiguous in row-major order. */
    public static ChunkGrid contiguous(long[] extents, long elements) {
        long[] chunkShape = new long[extents.length];
        long room = Math.max(1, elements);
        for (int d = extents.length - 1; d >= 0; d--) {
            long extent = Math.max(1, extents[d]);
            chunkShape[d] = ceilDiv(extent, ceilDiv(extent, room));
            room = chunkShape[d] == extent ? room / extent : 1;
        }
        return new ChunkGrid(extents, chunkShape);
    }

    /** Returns the number of elements of one chunk. */
    public long size() {
        return Box.ofCount(chunkShape).elementCount();
    }

    /** Returns the number of chunks along a dimension. */
    public long along(int dimension) {
        return ceilDiv(extents[dimension], chunkShape[dimension]);
    }

    /** Returns the number of the chunk that holds an index, or -1 if the index lies outside the array. */
    public long numberOf(long[] index) {
        long number = 0;
        for (int d = 0; d < extents.length; d++) {
            if (index[d] >= extents[d]) {
                return -1;
            }
            number = number * along(d) + index[d] / chunkShape[d];
        }
        return number;
    }

    /** Returns the part of a chunk that lies inside the array. */
    public Box box(long number) {
        long[] start = new long[extents.length];
        long[] count = new long[extents.length];
        long rest = number;
        for (int d = extents.length - 1; d >= 0; d--) {
            start[d] = rest % along(d) * chunkShape[d];
            count[d] = Math.min(chunkShape[d], extents[d] - start[d]);
            rest /= along(d);
        }
        return Box.of(start, count);
    }

    /** Visits, in rising order, the chunks that share an element with a box inside the array. */
    public void forEachIn(Box box, Visitor visitor) {
        if (box.elementCount() == 0) {
            return;
        }
        long[] first = new long[chunkShape.length];
        Arrays.setAll(first, d -> box.start(d) / chunkShape[d] * chunkShape[d]);
        long[] start = first.clone();
        while (true) {
            visitor.accept(numberOf(start), Box.of(start, chunkShape));
            int d = start.length - 1;
            while (d >= 0 && start[d] + chunkShape[d] >= box.end(d)) {
                start[d] = first[d];
                d--;
            }
            if (d < 0) {
                return;
            }
            start[d] += chunkShape[d];
        }
    }

    private static long ceilDiv(long dividend, long divisor) {
        return -Math.floorDiv(-dividend, divisor);
    }
}
