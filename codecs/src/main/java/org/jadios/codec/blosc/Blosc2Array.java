package org.jadios.codec.blosc;

import java.nio.ByteBuffer;
import org.jadios.codec.BlockDescription;
import org.jadios.codec.Payload;

/**
 * Puts the elements of a {@link Blosc2Frame} with a {@code b2nd} metalayer back in row-major order. There, the array is
 * divided into a grid of chunks and each chunk into a grid of sub-blocks. Those at an edge are padded to the full shape.
 *
 * <p>The metalayer is MessagePack: a marker, a version, the number of dimensions, and then the shapes of the array (i64),
 * of a chunk (i32) and of a sub-block (i32). Each shape and each extent follows a marker of one byte.
 */
final class Blosc2Array {
    private static final int MOST_DIMENSIONS = 16;

    private final int elementSize;
    private final long[] shape;
    private final long[] chunkShape;
    private final long[] subBlockShape;
    private final long[] chunkGrid;
    private final long[] subBlockGrid;

    /** Reads the metalayer at the position of a big-endian buffer. */
    Blosc2Array(ByteBuffer metalayer, int elementSize, Payload frame) {
        this.elementSize = elementSize;
        metalayer.getShort();
        int ndim = metalayer.get();
        if (ndim < 1 || ndim > MOST_DIMENSIONS) {
            throw frame.damaged("its array claims " + ndim + " dimensions");
        }
        shape = readShape(metalayer, ndim, Long.BYTES, frame);
        chunkShape = readShape(metalayer, ndim, Integer.BYTES, frame);
        subBlockShape = readShape(metalayer, ndim, Integer.BYTES, frame);
        chunkGrid = grid(shape, chunkShape);
        subBlockGrid = grid(chunkShape, subBlockShape);
    }

    private static long[] readShape(ByteBuffer metalayer, int ndim, int width, Payload frame) {
        long[] extents = new long[ndim];
        metalayer.get();
        for (int d = 0; d < ndim; d++) {
            metalayer.get();
            extents[d] = width == Long.BYTES ? metalayer.getLong() : metalayer.getInt();
            if (extents[d] < 1) {
                throw frame.damaged("its array has an extent of " + extents[d]);
            }
        }
        return extents;
    }

    private static long[] grid(long[] whole, long[] part) {
        long[] grid = new long[whole.length];
        for (int d = 0; d < grid.length; d++) {
            grid[d] = (whole[d] - 1) / part[d] + 1;
        }
        return grid;
    }

    /** Returns the bytes of the array, without padding. */
    long size() {
        return BlockDescription.bytes(shape, elementSize);
    }

    /** Returns whether the padded array has the sizes that the frame states. */
    boolean fills(long frameSize, int chunkSize) {
        long subBlockSize = BlockDescription.bytes(subBlockShape, elementSize);
        return subBlockSize <= chunkSize
                && BlockDescription.bytes(subBlockGrid, (int) subBlockSize) == chunkSize
                && BlockDescription.bytes(chunkGrid, chunkSize) == frameSize;
    }

    /** Copies the elements of a decoded chunk to their places in the array. */
    void place(int number, byte[] chunk, byte[] array) {
        int subBlockSize = (int) BlockDescription.bytes(subBlockShape, elementSize);
        long[] start = new long[shape.length];
        long[] end = new long[shape.length];
        for (int subBlock = 0; subBlock < chunk.length / subBlockSize; subBlock++) {
            long chunksBefore = number;
            long subBlocksBefore = subBlock;
            for (int d = shape.length - 1; d >= 0; d--) {
                long chunkStart = chunksBefore % chunkGrid[d] * chunkShape[d];
                start[d] = chunkStart + subBlocksBefore % subBlockGrid[d] * subBlockShape[d];
                end[d] = Math.min(start[d] + subBlockShape[d], Math.min(chunkStart + chunkShape[d], shape[d]));
                chunksBefore /= chunkGrid[d];
                subBlocksBefore /= subBlockGrid[d];
            }
            copy(0, start, end, chunk, subBlock, array, 0);
        }
    }

    /** Copies the rows of a sub-block below one index. Both positions are row-major numbers in the dimensions before d. */
    private void copy(int d, long[] start, long[] end, byte[] chunk, long from, byte[] array, long to) {
        long source = from * subBlockShape[d];
        long target = to * shape[d] + start[d];
        long count = end[d] - start[d];
        if (d < shape.length - 1) {
            for (long i = 0; i < count; i++) {
                copy(d + 1, start, end, chunk, source + i, array, target + i);
            }
        } else if (count > 0) {
            System.arraycopy(
                    chunk, (int) source * elementSize, array, (int) target * elementSize, (int) count * elementSize);
        }
    }
}
