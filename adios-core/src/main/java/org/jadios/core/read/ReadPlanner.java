package org.jadios.core.read;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jadios.Box;
import org.jadios.Selection;
import org.jadios.core.engine.ChunkLocations;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.kernel.BoxWalk;
import org.jadios.core.kernel.ChunkGrid;
import org.jadios.core.kernel.ElementArray;
import org.jadios.core.kernel.MemoryPlacement;
import org.jadios.core.kernel.Sampling;
import org.jadios.core.kernel.VisibleParts;
import org.jadios.storage.BufferPool;
import org.jspecify.annotations.Nullable;

/**
 * Plans one step of one get. It fills the parts of the selection that no block covers, and queues the rest on a {@link
 * ChunkFetcher}, chunk by chunk. It makes no object for a block, unless that is copied in another pattern than the one before.
 */
final class ReadPlanner {
    /** A {@link BlockRun} is tried only where it could have this many blocks. */
    private static final int SHORTEST_RUN = 4;

    private final ChunkSource chunks;
    private final ChunkFetcher fetcher;
    private final ResolvedSelection resolved;
    private final StoredVariable stored;
    private final long step;
    private final MemoryPlacement target;
    private final GetRequest<?> get;
    private final int ndim;
    private final int elementSize;
    private final long[] boxStart;
    private final long[] boxCount;
    private final long[] targetStrides;

    /** Null unless the selection has strides. */
    private @Nullable Sampling sampling;

    /** The part that is being planned, and the strides of its chunk. */
    private final long[] start;

    private final long[] count;
    private final long[] chunkStrides;

    /** The last pattern of a copy that was not contiguous, and the extents and strides that it was made for. */
    private @Nullable BoxWalk walk;

    private long[] walkCount;
    private long[] walkStrides;

    ReadPlanner(
            ChunkSource chunks,
            ChunkFetcher fetcher,
            ResolvedSelection resolved,
            long step,
            MemoryPlacement target,
            GetRequest<?> get) {
        this.chunks = chunks;
        this.fetcher = fetcher;
        this.resolved = resolved;
        this.step = step;
        this.target = target;
        this.get = get;
        stored = resolved.layout().stored();
        ndim = resolved.box().ndim();
        elementSize = stored.spec().elementSize();
        boxStart = resolved.box().start();
        boxCount = resolved.box().count();
        targetStrides = target.strides();
        start = new long[ndim];
        count = new long[ndim];
        chunkStrides = new long[ndim];
        walkCount = count;
        walkStrides = chunkStrides;
    }

    /** Returns the memory that this step is read into. */
    ElementArray target() {
        return target.elements();
    }

    /** Returns a failure with this get's variable and this step in front of its message. */
    RuntimeException failed(RuntimeException failure) {
        return get.failed(step, failure);
    }

    /** Fills the holes, and queues the rest on the fetcher. */
    void plan(Selection selection) {
        Box box = resolved.box();
        sampling = selection.strides().isEmpty() ? null : Sampling.of(box, selection);
        // A fill value of the wrong type is refused whether or not there are holes.
        HoleFiller filler = Selection.Internal.fillValue(selection).isPresent()
                ? new HoleFiller(stored.spec(), selection, target())
                : null;
        if (box.elementCount() == 0) {
            return;
        }
        int[] blocks = resolved.blocks();
        long[] starts = resolved.starts();
        long[] counts = resolved.layout().counts();
        VisibleParts visible = resolved.mayOverlap() ? VisibleParts.of(blocks, starts, counts, box) : null;
        int parts = visible == null ? blocks.length : visible.size();
        boolean exact = parts > 1 && resolved.layout().coversExactly(box);
        long covered = exact ? box.elementCount() : 0;
        for (int i = 0; i < parts && !exact; i++) {
            covered +=
                    visible == null ? select(starts, counts, blocks[i]) : select(visible.starts(), visible.counts(), i);
        }
        Box wanted = sampling == null ? box : sampling.samples();
        if (covered < wanted.elementCount()) {
            if (Selection.Internal.failsOnHoles(selection)) {
                throw HoleFiller.refusal(resolved);
            }
            (filler != null ? filler : new HoleFiller(stored.spec(), selection, target())).fill(wanted, target);
        } else if (stored.content() instanceof StoredVariable.Chunks content && content.grid() != null) {
            select(boxStart, boxCount, 0);
            queueFromGrid(content.grid());
            return;
        }
        if (visible == null) {
            queueBlocks(blocks);
            return;
        }
        for (int i = 0; i < parts; i++) {
            queue(visible.block(i), visible.starts(), visible.counts(), i);
        }
    }

    /** Queues the parts of blocks that do not overlap, in runs where that is possible. */
    private void queueBlocks(int[] blocks) {
        ChunkLocations locations =
                sampling == null && stored.content() instanceof StoredVariable.Chunks content && content.grid() == null
                        ? content.locations()
                        : null;
        int endOfAlike = 0;
        for (int i = 0; i < blocks.length; ) {
            int block = blocks[i];
            int queued = 0;
            if (locations != null && i + SHORTEST_RUN <= blocks.length && blocks[i + 1] == block + 1) {
                if (block >= endOfAlike) {
                    endOfAlike = locations.endOfAlike(block, block + blocks.length - i);
                }
                queued = endOfAlike - block >= SHORTEST_RUN ? queueRun(block, endOfAlike) : 0;
            }
            if (queued == 0) {
                queue(block, resolved.starts(), resolved.layout().counts(), block);
            }
            i += Math.max(1, queued);
        }
    }

    /** Queues whole blocks from one on, and returns their number, which is 0 if they make no run. */
    private int queueRun(int block, int limit) {
        long[] counts = resolved.layout().counts();
        long elements = 1;
        boolean contiguous = true;
        for (int d = ndim - 1; d >= 0; d--) {
            contiguous &= counts[block * ndim + d] == 1 || targetStrides[d] == elements;
            chunkStrides[d] = elements;
            elements *= counts[block * ndim + d];
        }
        if (elements * elementSize > BufferPool.PIECE / SHORTEST_RUN
                || select(resolved.starts(), counts, block) < elements
                || !fetcher.locate(stored, block, elements * elementSize)) {
            return 0;
        }
        BlockRun run = new BlockRun(resolved, target, block, contiguous ? null : walk());
        return fetcher.add(this, run, block, limit) - block;
    }

    /** Makes what box number {@code i} of the given arrays has of the selection the current part, and returns its number of elements. */
    private long select(long[] starts, long[] counts, int i) {
        long elements = 1;
        for (int d = 0, at = i * ndim; d < ndim; d++, at++) {
            start[d] = Math.max(starts[at], boxStart[d]);
            count[d] = Math.min(starts[at] + counts[at], boxStart[d] + boxCount[d]) - start[d];
            elements *= count[d];
        }
        return sampling == null
                ? elements
                : sampling.samplesIn(Box.of(start, count)).elementCount();
    }

    /** Queues a part of a block: box number {@code i} of the given arrays. */
    private void queue(int block, long[] starts, long[] counts, int i) {
        if (select(starts, counts, i) == 0) {
            return;
        }
        if (!(stored.content() instanceof StoredVariable.Chunks content)) {
            copyValue(((StoredVariable.Values) stored.content()).elements().get(block));
        } else if (content.grid() != null) {
            queueFromGrid(content.grid());
        } else {
            queueChunk(block, resolved.starts(), resolved.layout().counts(), block * ndim);
        }
    }

    private void copyValue(byte[] element) {
        int index = (int) target.base();
        if (ndim > 0) {
            long row = sampling == null ? start[0] - boxStart[0] : sampling.samplesBefore(0, start[0]);
            index += (int) (row * targetStrides[0]);
        }
        if (target().memory() instanceof String[] strings) {
            strings[index] = new String(element, StandardCharsets.UTF_8);
        } else {
            target().copyIn(ElementArray.littleEndian(element), 0, index, 1);
        }
    }

    /** Splits the current part among the chunks of a grid. */
    private void queueFromGrid(ChunkGrid grid) {
        long[] shape = grid.chunkShape();
        long[] low = start.clone();
        long[] high = new long[ndim];
        long[] corner = new long[ndim];
        for (int d = 0; d < ndim; d++) {
            high[d] = start[d] + count[d];
            corner[d] = low[d] / shape[d] * shape[d];
        }
        while (true) {
            for (int d = 0; d < ndim; d++) {
                start[d] = Math.max(corner[d], low[d]);
                count[d] = Math.min(shape[d], high[d] - corner[d]) - (start[d] - corner[d]);
            }
            queueChunk(grid.numberOf(corner), corner, shape, 0);
            int d = ndim - 1;
            for (; d >= 0 && shape[d] >= high[d] - corner[d]; d--) {
                corner[d] = low[d] / shape[d] * shape[d];
            }
            if (d < 0) {
                return;
            }
            corner[d] += shape[d];
        }
    }

    /** Queues the current part, which lies in a chunk whose start and extents are at an index of the given arrays. */
    private void queueChunk(long chunk, long[] starts, long[] counts, int at) {
        if (sampling != null) {
            queueSamples(sampling, chunk, starts, counts, at);
            return;
        }
        long source = 0;
        long index = target.base();
        long elements = 1;
        long stride = 1;
        boolean contiguous = true;
        for (int d = ndim - 1; d >= 0; d--) {
            source += (start[d] - starts[at + d]) * stride;
            index += (start[d] - boxStart[d]) * targetStrides[d];
            contiguous &= count[d] == 1 || (stride == elements && targetStrides[d] == elements);
            chunkStrides[d] = stride;
            elements *= count[d];
            stride *= counts[at + d];
        }
        long size = stride * elementSize;
        if (!fetcher.locate(stored, chunk, size)) {
            fetcher.use(elements == stride ? chunks.openWhole(stored, step, chunk) : chunks.open(stored, step, chunk));
        }
        fetcher.add(this, size, source, index, elements, contiguous ? null : walk());
    }

    /** Like {@link #queueChunk}, for those elements of the current part that the strides take. */
    private void queueSamples(Sampling taken, long chunk, long[] starts, long[] counts, int at) {
        long source = 0;
        long index = target.base();
        long elements = 1;
        long stride = 1;
        for (int d = ndim - 1; d >= 0; d--) {
            long first = taken.samplesBefore(d, start[d]);
            count[d] = taken.samplesBefore(d, start[d] + count[d]) - first;
            source += (taken.indexOf(d, first) - starts[at + d]) * stride;
            index += first * targetStrides[d];
            chunkStrides[d] = stride * taken.stride(d);
            elements *= count[d];
            stride *= counts[at + d];
        }
        if (elements > 0) {
            long size = stride * elementSize;
            if (!fetcher.locate(stored, chunk, size)) {
                fetcher.use(chunks.open(stored, step, chunk));
            }
            fetcher.add(this, size, source, index, elements, walk());
        }
    }

    private BoxWalk walk() {
        if (walk == null || !Arrays.equals(count, walkCount) || !Arrays.equals(chunkStrides, walkStrides)) {
            walk = new BoxWalk(count, 0, chunkStrides, 0, targetStrides);
            walkCount = count.clone();
            walkStrides = chunkStrides.clone();
        }
        return walk;
    }
}
