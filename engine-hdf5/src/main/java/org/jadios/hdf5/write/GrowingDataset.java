package org.jadios.hdf5.write;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.jadios.UnsupportedException;
import org.jadios.core.kernel.ChunkGrid;
import org.jadios.hdf5.encode.ChunkCompression;
import org.jadios.hdf5.encode.ChunkTree;
import org.jadios.hdf5.encode.DatasetMessages;
import org.jadios.hdf5.encode.MetadataBuffer;
import org.jadios.hdf5.encode.StoredChunk;
import org.jadios.hdf5.layout.HeaderMessage;
import org.jadios.hdf5.parse.DataLayout;
import org.jadios.hdf5.parse.Filter;
import org.jadios.hdf5.parse.Hdf5Dataset;
import org.jadios.hdf5.parse.Hdf5Object;
import org.jspecify.annotations.Nullable;

/** A chunked dataset whose unlimited first dimension gains a row with each step. No chunk spans two rows. */
final class GrowingDataset {
    private final ObjectNode node;
    private final int elementSize;
    private final long[] chunkShape;
    private final List<PendingChunk> pending = new ArrayList<>();
    private final ChunkTree index;
    private final List<Filter> filters;
    private final long[] maxExtents;
    private long[] rowExtents;

    @SuppressWarnings("ArrayRecordComponent")
    private record PendingChunk(long[] start, StoredChunk stored) {}

    /**
     * Makes the node such a dataset, without chunks.
     *
     * @param rows the extents of a row and the shape of its chunks
     * @param maxRowExtents how far a row may {@link #widen}
     * @param fill the element that stands for chunks which are not stored, or no bytes for zero
     */
    GrowingDataset(
            ObjectNode node,
            byte[] datatype,
            ChunkGrid rows,
            long[] maxRowExtents,
            byte[] fill,
            @Nullable ChunkCompression compression) {
        this.node = node;
        elementSize = DatasetMessages.elementSize(datatype);
        rowExtents = rows.extents();
        maxExtents = withFirst(DatasetMessages.UNLIMITED, maxRowExtents);
        chunkShape = withFirst(1, rows.chunkShape());
        index = new ChunkTree(chunkShape, elementSize);
        ChunkCompression complete = compression == null ? null : compression.forChunks(rows.chunkShape());
        filters = complete == null ? List.of() : complete.filters(elementSize);
        List<HeaderMessage> description =
                DatasetMessages.chunked(datatype, grid(0), maxExtents, fill, MetadataBuffer.UNDEFINED);
        if (complete != null) {
            description.add(complete.message(elementSize));
        }
        node.describe(description);
    }

    /** Continues a stored dataset, which the node stands for, after some of its rows. */
    GrowingDataset(ObjectNode node, Hdf5Object stored, long[] maxRowExtents, long keptRows) {
        this.node = node;
        Hdf5Dataset dataset = stored.dataset();
        long[] extents = dataset.extents();
        elementSize = dataset.element().size();
        rowExtents = Arrays.copyOfRange(extents, 1, extents.length);
        maxExtents = withFirst(DatasetMessages.UNLIMITED, maxRowExtents);
        chunkShape = dataset.chunkShape();
        filters = dataset.filters();
        OptionalLong tree = dataset.chunkTreeAddress();
        ChunkTree resumed = tree.isPresent() && extents[0] <= keptRows
                ? ChunkTree.resume(stored.file(), tree.getAsLong(), chunkShape, elementSize)
                : null;
        index = resumed != null ? resumed : new ChunkTree(chunkShape, elementSize);
        if (resumed != null) {
            return;
        }
        if (!(dataset.locate() instanceof DataLayout.Chunked chunks)) {
            throw new UnsupportedException(
                    "another program has given a dataset an index of chunks that jadios cannot continue");
        }
        ChunkGrid grid = grid(extents[0]);
        for (int i = 0; i < chunks.numbers().length; i++) {
            long[] start = grid.box(chunks.numbers()[i]).start();
            long[] places = chunks.places();
            if (start[0] < keptRows) {
                pending.add(new PendingChunk(
                        start, new StoredChunk(chunks.numbers()[i], places[3 * i], (int) places[3 * i + 1], (int)
                                places[3 * i + 2])));
            }
        }
    }

    private static long[] withFirst(long first, long[] rest) {
        long[] all = new long[rest.length + 1];
        all[0] = first;
        System.arraycopy(rest, 0, all, 1, rest.length);
        return all;
    }

    private ChunkGrid grid(long rows) {
        return new ChunkGrid(withFirst(rows, rowExtents), chunkShape);
    }

    int elementSize() {
        return elementSize;
    }

    long[] rowExtents() {
        return rowExtents;
    }

    long[] rowChunkShape() {
        return Arrays.copyOfRange(chunkShape, 1, chunkShape.length);
    }

    /** Returns how chunks must be encoded for this dataset, or null if they must skip its filters. */
    @Nullable
    ChunkCompression compression(@Nullable ChunkCompression wanted) {
        return ChunkCompression.continuing(
                filters, elementSize, wanted == null ? null : wanted.forChunks(rowChunkShape()));
    }

    /** Makes rows of one dimension at least this long. */
    void widen(long length) {
        rowExtents = new long[] {Math.max(rowExtents[0], length)};
    }

    /**
     * Adds the chunks of a row after the last.
     *
     * @param chunks numbered within the row
     * @param compressed whether they were encoded as {@link #compression} says. Otherwise they skip any filters.
     */
    void addRow(long row, List<StoredChunk> chunks, boolean compressed) {
        ChunkGrid inRow = new ChunkGrid(rowExtents, rowChunkShape());
        for (StoredChunk chunk : chunks) {
            int skipped = compressed ? chunk.skippedFilters() : (1 << filters.size()) - 1;
            long[] start = withFirst(
                    row,
                    rowExtents.length == 0
                            ? rowExtents
                            : inRow.box(chunk.number()).start());
            pending.add(
                    new PendingChunk(start, new StoredChunk(chunk.number(), chunk.address(), chunk.length(), skipped)));
        }
    }

    /** Adds a row of at most one dimension whose elements are at hand, and puts them into the buffer. */
    void addRow(MetadataBuffer out, long row, byte[] elements) {
        int chunkBytes = Math.toIntExact(grid(1).size() * elementSize);
        int count = (elements.length + chunkBytes - 1) / chunkBytes;
        long address = out.appendData(Arrays.copyOf(elements, count * chunkBytes));
        addRow(
                row,
                IntStream.range(0, count)
                        .mapToObj(i -> new StoredChunk(i, address + (long) i * chunkBytes, chunkBytes, 0))
                        .toList(),
                false);
    }

    /** Writes what has changed in the index, and gives the node the new number of rows. */
    void update(MetadataBuffer out, long rows) {
        pending.forEach(chunk -> index.add(out, chunk.start, chunk.stored));
        pending.clear();
        node.replace(DatasetMessages.dataspaceMessage(withFirst(rows, rowExtents), maxExtents));
        node.replace(DatasetMessages.chunkedLayout(chunkShape, elementSize, index.write(out)));
    }
}
