package org.jadios.hdf5.write;

import java.util.Objects;
import org.jadios.Box;
import org.jadios.Kind;
import org.jadios.UnsupportedException;
import org.jadios.core.engine.BlockLayout;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.kernel.BoxWalk;
import org.jadios.core.kernel.ChunkGrid;
import org.jadios.hdf5.encode.ChunkCompression;
import org.jadios.hdf5.layout.BlockInfo;
import org.jadios.storage.BufferPool;
import org.jspecify.annotations.Nullable;

/**
 * Divides one array of a step into the pieces in which it is written. Every rank works out the same plan.
 *
 * <p>A piece is 512 KiB of a contiguous dataset, or one chunk of a chunked one. Either way it is contiguous in the dataset's
 * row-major order. Blocks are row-major too, so the part of a block that lies in a piece is contiguous in the block.
 */
final class ArrayPlan {
    static final int CHUNK_BYTES = 256 * 1024;
    private static final int MIN_CHUNK_BYTES = 4096;

    /** A dataset of more bytes is sparse if its blocks fill less than an eighth. */
    private static final long SPARSE_FROM = 64L << 20;

    final StoredVariable variable;
    final int size;
    final long[] extents;
    final long elements;
    final ArrayStorage storage;

    /** Whether most of the dataset is holes. It is then chunked, so that they take no room. */
    final boolean sparse;

    /** The storage's filters, complete for the chunks; null for a dataset without filters or elements. */
    final @Nullable ChunkCompression compression;

    /** Null for a contiguous dataset. */
    final @Nullable ChunkGrid chunks;

    /** Each block's elements, with the dataset as the source; null for an empty block. */
    private final @Nullable BoxWalk[] walks;

    /** The dataset is a sequence of rows of this many elements. Each piece of a row but the last has the full length. */
    private final long row;

    private final long pieceLength;
    private final long piecesPerRow;

    ArrayPlan(StoredVariable variable, ArrayStorage storage) {
        this.variable = variable;
        this.storage = storage;
        BlockLayout layout = BlockLayout.of(variable);
        size = variable.spec().elementSize();
        extents = BlockInfo.extents(layout);
        elements = Box.ofCount(extents).elementCount();
        if (elements > Long.MAX_VALUE / size) {
            throw new UnsupportedException("HDF5 cannot hold " + variable.spec() + ": its bytes do not fit in 64 bits");
        }
        walks = walks(layout, extents);
        long covered = 0;
        for (BoxWalk walk : walks) {
            covered += walk == null ? 0 : walk.total();
        }
        sparse = elements * size > SPARSE_FROM && covered < elements / 8;
        chunks = elements > 0 ? chooseChunks() : null;
        ChunkCompression wanted = storage.compression();
        compression = chunks == null || wanted == null ? null : wanted.forChunks(chunks.chunkShape());
        if (chunks == null) {
            row = Math.max(1, elements);
            pieceLength = Math.min(row, BufferPool.PIECE / size);
        } else {
            int divided = extents.length - 1;
            while (divided > 0 && chunks.along(divided) == 1) {
                divided--;
            }
            row = extents[divided] * BoxWalk.strides(extents)[divided];
            pieceLength = chunks.size();
        }
        piecesPerRow = (row - 1) / pieceLength + 1;
    }

    private static @Nullable BoxWalk[] walks(BlockLayout layout, long[] extents) {
        long[] strides = BoxWalk.strides(extents);
        long[] offsets = layout.stored().spec().kind() == Kind.LOCAL_ARRAY ? BlockInfo.offsets(layout) : null;
        @Nullable BoxWalk[] walks = new BoxWalk[layout.size()];
        for (int block = 0; block < walks.length; block++) {
            Box box = layout.box(block);
            if (box.elementCount() > 0) {
                Box place = offsets == null ? box : Box.of(offsets[block], box.elementCount());
                long first = 0;
                for (int d = 0; d < strides.length; d++) {
                    first += place.start(d) * strides[d];
                }
                walks[block] = new BoxWalk(place.count(), first, strides, 0, BoxWalk.strides(place.count()));
            }
        }
        return walks;
    }

    private @Nullable ChunkGrid chooseChunks() {
        long[] given = storage.chunkShape();
        if (given != null) {
            return new ChunkGrid(extents, given);
        }
        if (size > CHUNK_BYTES) {
            // Each of these long strings is a chunk, since a piece of a contiguous dataset could not hold it.
            return defaultChunks(extents, size, null);
        }
        if (!sparse) {
            return storage.compression() == null ? null : defaultChunks(extents, size, storage.compression());
        }
        long shortestRun = CHUNK_BYTES / size;
        for (BoxWalk walk : walks) {
            shortestRun = walk == null ? shortestRun : Math.min(shortestRun, walk.groupWithin(0));
        }
        return ChunkGrid.contiguous(extents, Math.max(shortestRun, MIN_CHUNK_BYTES / size));
    }

    /** Returns the chunks of a dataset that is not sparse. */
    static ChunkGrid defaultChunks(long[] extents, int elementSize, @Nullable ChunkCompression compression) {
        ChunkGrid usual = ChunkGrid.contiguous(extents, Math.max(1, CHUNK_BYTES / elementSize));
        return compression == null ? usual : compression.chunks(usual, elementSize);
    }

    long pieceCount() {
        return elements == 0 ? 0 : elements / row * piecesPerRow;
    }

    String name() {
        return variable.spec().name();
    }

    int blockCount() {
        return walks.length;
    }

    int writer(int block) {
        return variable.blocks().writers()[block];
    }

    boolean isEmpty(int block) {
        return walks[block] == null;
    }

    BoxWalk walk(int block) {
        return Objects.requireNonNull(walks[block]);
    }

    /** Returns the piece that holds an element of a block. */
    long pieceOf(int block, long element) {
        long at = walk(block).sourceOf(element);
        return at / row * piecesPerRow + at % row / pieceLength;
    }

    /** Returns a piece's first element in the dataset. */
    long start(long piece) {
        return piece / piecesPerRow * row + piece % piecesPerRow * pieceLength;
    }

    /** Returns the number of a piece's elements. */
    int length(long piece) {
        return (int) Math.min(pieceLength, row - piece % piecesPerRow * pieceLength);
    }

    /** Returns the bytes that are stored of a piece: a chunk at the edge is padded. */
    int storedBytes(long piece) {
        return (chunks == null ? length(piece) : (int) pieceLength) * size;
    }

    /** Returns the first element of a block that lies in or after a piece. */
    long from(int block, long piece) {
        return walk(block).countBefore(start(piece));
    }

    /** Returns the first element of a block that lies after a piece. */
    long to(int block, long piece) {
        return walk(block).countBefore(start(piece) + length(piece));
    }
}
