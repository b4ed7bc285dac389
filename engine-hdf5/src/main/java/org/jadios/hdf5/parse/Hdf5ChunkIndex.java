package org.jadios.hdf5.parse;

import java.util.List;
import org.jadios.DamagedException;
import org.jadios.core.kernel.ChunkGrid;
import org.jspecify.annotations.Nullable;

/**
 * Finds a dataset's stored chunks in whichever index it has (HDF5 File Format Specification, VII). It reads only the parts of
 * the index that lead to the wanted chunks. Thread-safe.
 */
public final class Hdf5ChunkIndex {
    private final Hdf5File file;
    private final String what;
    private final LayoutMessage layout;
    private final ChunkGrid grid;
    private final long[] maxExtents;
    private final long chunkBytes;
    private final List<Filter> filters;
    private final byte[] fill;
    private final long[] along;
    private final long chunkCount;
    private @Nullable Structure structure;

    /** One kind of index. */
    interface Structure {
        /** Adds to a query at least the stored chunks that it wants. */
        void search(ChunkQuery query);
    }

    Hdf5ChunkIndex(
            Hdf5File file,
            String what,
            LayoutMessage layout,
            Dataspace dataspace,
            long chunkBytes,
            List<Filter> filters,
            byte[] fill) {
        this.file = file;
        this.what = what;
        this.layout = layout;
        this.chunkBytes = chunkBytes;
        this.filters = filters;
        this.fill = fill;
        grid = new ChunkGrid(dataspace.extents(), layout.chunkShape);
        maxExtents = dataspace.maxExtents();
        along = new long[maxExtents.length];
        long count = 1;
        for (int d = 0; d < along.length; d++) {
            along[d] = grid.along(d);
            count *= along[d];
        }
        chunkCount = count;
    }

    /** Returns the number of chunks that the dataset's extents have room for. */
    public long chunkCount() {
        return chunkCount;
    }

    /** Returns the stored chunks whose numbers lie between {@code from} and {@code to - 1}. */
    public synchronized DataLayout.Chunked find(long from, long to) {
        long end = Math.min(to, chunkCount);
        if (from >= end || layout.address == -1) {
            return new DataLayout.Chunked(layout.chunkShape, filters, fill, new long[0], new long[0]);
        }
        try {
            ChunkQuery query = new ChunkQuery(new AddressSpace(file), grid, along, from, end, layout.plainEdges);
            if (layout.indexType == LayoutMessage.SINGLE_CHUNK) {
                if (chunkCount != 1) {
                    throw new DamagedException("its extents need more than its single chunk");
                }
                query.add(query.first, layout.address, filters.isEmpty() ? chunkBytes : layout.size, layout.filterMask);
            } else {
                if (structure == null) {
                    structure = open(query.space);
                }
                structure.search(query);
            }
            return query.result(filters, fill);
        } catch (RuntimeException e) {
            throw file.failure("the index of chunks of " + what, e);
        }
    }

    private Structure open(AddressSpace space) {
        return switch (layout.indexType) {
            case LayoutMessage.BTREE_V1 -> new ChunkBTreeV1(layout.address, layout.chunkShape);
            case LayoutMessage.BTREE_V2 -> new ChunkBTreeV2(space, layout.address, along.length, chunkBytes);
            default -> ChunkArray.open(space, layout, new ChunkGrid(maxExtents, layout.chunkShape), chunkBytes);
        };
    }
}
