package org.jadios.hdf5.layout;

import org.jadios.Box;

/** A regular grid of tiles over a dataset, numbered row-major, as HDF5's chunks are. */
@SuppressWarnings("ArrayRecordComponent")
public record ChunkGrid(long[] extents, long[] tile) {
    /** Returns tiles of at most the given number of elements, each a single run of the dataset's row-major order. */
    public static ChunkGrid slabs(long[] extents, long elements) {
        long[] tile = new long[extents.length];
        long room = Math.max(1, elements);
        for (int d = extents.length - 1; d >= 0; d--) {
            long extent = Math.max(1, extents[d]);
            tile[d] = ceilDiv(extent, ceilDiv(extent, room));
            room = tile[d] == extent ? room / extent : 1;
        }
        return new ChunkGrid(extents, tile);
    }

    /** Returns the number of elements of one tile. */
    public long size() {
        return Box.ofCount(tile).elementCount();
    }

    /** Returns the number of tiles along a dimension. */
    public long along(int dimension) {
        return ceilDiv(extents[dimension], tile[dimension]);
    }

    /** Returns the number of the tile that holds an index, or -1 if that lies outside the extents. */
    public long numberOf(long[] index) {
        long number = 0;
        for (int d = 0; d < extents.length; d++) {
            if (index[d] >= extents[d]) {
                return -1;
            }
            number = number * along(d) + index[d] / tile[d];
        }
        return number;
    }

    /** Returns the part of a tile that lies inside the extents. */
    public Box box(long number) {
        long[] start = new long[extents.length];
        long[] count = new long[extents.length];
        long rest = number;
        for (int d = extents.length - 1; d >= 0; d--) {
            start[d] = rest % along(d) * tile[d];
            count[d] = Math.min(tile[d], extents[d] - start[d]);
            rest /= along(d);
        }
        return Box.of(start, count);
    }

    private static long ceilDiv(long dividend, long divisor) {
        return -Math.floorDiv(-dividend, divisor);
    }
}
