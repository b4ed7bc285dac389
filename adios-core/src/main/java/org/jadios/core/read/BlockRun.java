package org.jadios.core.read;

import java.nio.ByteBuffer;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.kernel.BoxWalk;
import org.jadios.core.kernel.MemoryPlacement;
import org.jadios.core.kernel.RunCopier;
import org.jadios.storage.BufferPool;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive small blocks that lie close together in one file, and that a get takes whole. They are planned and read in ranges of up
 * to a piece, so that a block costs a round of two short loops. The blocks differ at most in their first extent.
 */
final class BlockRun {
    private final long[] positions;
    private final long[] starts;
    private final long[] counts;
    private final int ndim;
    private final int first;
    private final int elementSize;

    /** The elements for each index of the first dimension. */
    private final long row;

    /** The pattern in which each block is copied, or null if that is contiguous. */
    private final @Nullable BoxWalk walk;

    private final long[] boxStart;
    private final long[] boxCount;
    private final MemoryPlacement target;

    /** The block after the last that is planned, and the byte after that one's checksums. */
    private int end;

    private long endPosition;

    /** Starts an empty run at a block that has been located. */
    BlockRun(ResolvedSelection resolved, MemoryPlacement target, int first, @Nullable BoxWalk walk) {
        this.target = target;
        this.first = first;
        this.walk = walk;
        StoredVariable stored = resolved.layout().stored();
        positions = stored.chunks().locations().positions();
        elementSize = stored.spec().elementSize();
        starts = resolved.starts();
        counts = resolved.layout().counts();
        boxStart = resolved.box().start();
        boxCount = resolved.box().count();
        ndim = boxStart.length;
        long elements = 1;
        for (int d = 1; d < ndim; d++) {
            elements *= counts[first * ndim + d];
        }
        row = elements;
        end = first;
        endPosition = positions[first];
    }

    /**
     * Takes as many further blocks as fit into a piece, up to a limit, and returns the block after the last.
     *
     * @param gap the most bytes between two blocks, at most a piece
     * @param page the bytes that one checksum covers, or 0 if there are no checksums
     */
    int extend(int limit, long gap, int page) {
        long last = positions[end] + BufferPool.PIECE;
        // Blocks that are contiguous in the user's memory stay so when they grow, unless they are single rows far
        // apart.
        boolean anyLength = walk == null && target.strides()[0] == row;
        long rowSize = row * elementSize;
        long firstRows = counts[first * ndim];
        long low = boxStart[0];
        long high = low + boxCount[0];
        long after = endPosition;
        int block = end;
        for (int at = block * ndim; block < limit; block++, at += ndim) {
            long position = positions[block];
            long rows = counts[at];
            if (position < after || position - after > gap) {
                break;
            }
            if (starts[at] < low
                    || starts[at] + rows > high
                    || (anyLength ? rows == 0 : rows != firstRows)
                    || (ndim > 1 && !fitsBeyondRows(at))) {
                break;
            }
            long size = rows * rowSize;
            long next = position + size + (page == 0 ? 0 : (size + page - 1) / page * Integer.BYTES);
            if (next > last) {
                break;
            }
            after = next;
        }
        end = block;
        endPosition = after;
        return block;
    }

    /** Returns whether a block is like the first, and within the box, in all dimensions but the first. */
    private boolean fitsBeyondRows(int at) {
        for (int d = 1; d < ndim; d++) {
            if (counts[at + d] != counts[first * ndim + d]
                    || starts[at + d] < boxStart[d]
                    || starts[at + d] + counts[at + d] > boxStart[d] + boxCount[d]) {
                return false;
            }
        }
        return true;
    }

    /** Returns the position in the file of a block of the run. */
    long positionOf(int block) {
        return positions[block];
    }

    /** Returns the position in the file of the byte after the blocks that are planned. */
    long endPosition() {
        return endPosition;
    }

    /**
     * Verifies and copies blocks {@code from} to {@code to - 1}.
     *
     * @param origin the position in the file of the buffer's first byte
     * @param verifier null if there are no checksums
     */
    void deliver(int from, int to, ByteBuffer buffer, long origin, @Nullable PageVerifier verifier, RunCopier copier) {
        long[] strides = target.strides();
        long base = target.base();
        for (int block = from; block < to; block++) {
            int at = (int) (positions[block] - origin);
            int elements = (int) (counts[block * ndim] * row);
            if (verifier != null) {
                verifier.verify(at, at + elements * elementSize, 0, buffer, at + elements * elementSize);
            }
            long index = base;
            for (int d = 0; d < ndim; d++) {
                index += (starts[block * ndim + d] - boxStart[d]) * strides[d];
            }
            copier.setOrigins(at, index);
            if (walk == null) {
                copier.accept(0, 0, elements);
            } else {
                walk.forEach(0, elements, copier);
            }
        }
    }
}
