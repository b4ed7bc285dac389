package org.jadios.hdf5.parse;

import io.jhdf.btree.BTreeV1;
import io.jhdf.dataset.chunked.Chunk;
import io.jhdf.dataset.chunked.DatasetInfo;
import io.jhdf.dataset.chunked.indexing.BTreeIndex;
import io.jhdf.dataset.chunked.indexing.ExtensibleArrayIndex;
import io.jhdf.dataset.chunked.indexing.FixedArrayIndex;
import io.jhdf.dataset.chunked.indexing.ImplicitChunkIndex;
import io.jhdf.dataset.chunked.indexing.SingleChunkIndex;
import io.jhdf.exceptions.HdfException;
import io.jhdf.object.message.DataLayoutMessage.ChunkedDataLayoutMessage;
import io.jhdf.object.message.DataLayoutMessage.ChunkedDataLayoutMessageV4;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jadios.DamagedException;
import org.jadios.core.kernel.ChunkGrid;
import org.jspecify.annotations.Nullable;

/**
 * Reads the index that lists a dataset's stored chunks. It uses jhdf, and declines the indexes that jhdf reads wrongly.
 */
final class Hdf5ChunkIndex {
    private static final int EXTENSIBLE = 4;

    private Hdf5ChunkIndex() {}

    /** Reads the index of the original format. */
    static Collection<Chunk> read(AddressSpace space, ChunkedDataLayoutMessage layout) {
        return layout.getBTreeAddress() == -1
                ? List.of()
                : BTreeV1.createDataBTree(space, layout.getBTreeAddress(), layout.getChunkDimensions().length)
                        .getChunks();
    }

    /** Reads one of the indexes of HDF5 1.10, or returns null if that takes the native library. */
    static @Nullable Collection<Chunk> read(
            AddressSpace space, ChunkedDataLayoutMessageV4 layout, ChunkGrid grid, long[] maxExtents, int chunkBytes) {
        long address = layout.getAddress();
        if (address == -1) {
            return List.of();
        }
        // Arrays of chunks are numbered by the largest extents, where jhdf would use the present ones.
        long[] extents = maxExtents.clone();
        Arrays.setAll(extents, d -> maxExtents[d] < 0 ? grid.extents()[d] : maxExtents[d]);
        int[] chunkShape =
                Arrays.stream(grid.chunkShape()).mapToInt(Math::toIntExact).toArray();
        DatasetInfo info = new DatasetInfo(chunkBytes, extents, chunkShape);
        if (!isPlausible(space, layout, new ChunkGrid(extents, grid.chunkShape()))) {
            if (layout.getIndexingType() == EXTENSIBLE) {
                // One with holes counts entries that it does not store.
                return null;
            }
            throw new DamagedException("its index has more entries than the file has bytes");
        }
        try {
            return switch (layout.getIndexingType()) {
                case 1 -> new SingleChunkIndex(layout, info).getAllChunks();
                case 2 -> new ImplicitChunkIndex(address, info).getAllChunks();
                case 3 -> new FixedArrayIndex(space, address, info).getAllChunks();
                case EXTENSIBLE ->
                    maxExtents[0] < 0 ? growing(space, address, info, new ChunkGrid(extents, grid.chunkShape())) : null;
                default -> new BTreeIndex(space, address, info).getAllChunks();
            };
        } catch (HdfException | IllegalArgumentException | java.nio.BufferUnderflowException e) {
            // These indexes have checksums, so the library can tell what jhdf does not know from damage.
            return null;
        }
    }

    /** jhdf allocates by the counts in an index's header. Each entry takes at least a byte of the file. */
    private static boolean isPlausible(AddressSpace space, ChunkedDataLayoutMessageV4 layout, ChunkGrid grid) {
        long address = layout.getAddress();
        int width = space.getSizeOfLengths();
        long[] counts = switch (layout.getIndexingType()) {
            case 1 -> new long[0];
            case 2 -> new long[] {count(grid)};
            case 3 -> new long[] {space.length(space.map(address + 8, width))};
            case EXTENSIBLE ->
                LongStream.range(0, 6)
                        .map(i -> space.length(space.map(address + 12 + i * width, width)))
                        .toArray();
            default -> new long[] {space.length(space.map(address + 18 + space.getSizeOfOffsets(), width))};
        };
        return Arrays.stream(counts).allMatch(count -> count >= 0 && count <= space.size());
    }

    private static long count(ChunkGrid grid) {
        return IntStream.range(0, grid.chunkShape().length)
                .mapToLong(grid::along)
                .reduce(1, Math::multiplyExact);
    }

    /** jhdf stops at the first chunk that was never written, so only a full list is believed. */
    private static @Nullable Collection<Chunk> growing(
            AddressSpace space, long address, DatasetInfo info, ChunkGrid grid) {
        Collection<Chunk> chunks = new ExtensibleArrayIndex(space, address, info).getAllChunks();
        return chunks.size() == count(grid) ? chunks : null;
    }

    /** Returns the chunks by number, without those outside the extents. */
    static DataLayout.Chunked locate(
            Hdf5File file, Collection<Chunk> chunks, ChunkGrid grid, List<Filter> filters, byte[] fill) {
        Map<Long, Chunk> sorted = new TreeMap<>();
        for (Chunk chunk : chunks) {
            if (chunk.getAddress() == -1) {
                continue;
            }
            long[] index = chunk.getChunkOffset();
            long number = grid.numberOf(index);
            if (number >= 0 && (!Arrays.equals(index, grid.box(number).start()) || sorted.put(number, chunk) != null)) {
                throw new DamagedException("it cannot have a chunk at " + Arrays.toString(index));
            }
        }
        long[] places = sorted.values().stream()
                .flatMapToLong(chunk -> LongStream.of(
                        file.base() + chunk.getAddress(),
                        chunk.getSize(),
                        Arrays.stream(chunk.getFilterMask().toLongArray()).sum()))
                .toArray();
        long[] numbers = sorted.keySet().stream().mapToLong(Long::longValue).toArray();
        return new DataLayout.Chunked(grid.chunkShape(), filters, fill, numbers, places);
    }
}
