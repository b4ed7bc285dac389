package org.jadios.codec.zfp;

import java.util.Arrays;

/**
 * An array as zfp sees it, which it calls a field, divided into pieces that threads can code on their own. A piece is a box
 * of zfp blocks that follow one another in the stream. The first dimension is the fastest.
 */
final class ZfpField {
    /** The most values of a piece. {@link ZfpIndex} stores the size of each piece, so this is part of the stored form. */
    private static final int PIECE_VALUES = 32 * 1024;

    private static final int MOST_DIMENSIONS_WRITTEN = 3;

    final ZfpNumber number;
    final int ndim;
    private final long[] extents;
    private final int[] pieceShape;

    /** Takes from one to four extents, none of them 0. */
    ZfpField(ZfpNumber number, long[] extents) {
        this.number = number;
        this.ndim = extents.length;
        this.extents = extents;
        pieceShape = new int[ndim];
        int room = PIECE_VALUES >> (2 * ndim);
        for (int d = 0; d < ndim; d++) {
            int zfpBlocks = (int) Math.min(room, zfpBlocksAlong(d));
            pieceShape[d] = 4 * zfpBlocks;
            room = zfpBlocks == zfpBlocksAlong(d) ? room / zfpBlocks : 1;
        }
    }

    /**
     * Returns the extents to give zfp for a row-major array. The slowest dimensions are merged until at most three are
     * left, because releases of ADIOS2 disagree on more, and until the slowest needs no padding to fill one zfp block.
     */
    static long[] extentsToWrite(long[] rowMajor) {
        long[] extents = new long[Math.max(1, rowMajor.length)];
        extents[0] = 1;
        int ndim = 0;
        for (int d = rowMajor.length - 1; d >= 0; d--) {
            if (rowMajor[d] != 1) {
                extents[ndim++] = rowMajor[d];
            }
        }
        while (ndim > MOST_DIMENSIONS_WRITTEN || (ndim > 1 && extents[ndim - 1] < 4)) {
            ndim--;
            extents[ndim - 1] *= extents[ndim];
        }
        return Arrays.copyOf(extents, Math.max(1, ndim));
    }

    long extent(int dimension) {
        return extents[dimension];
    }

    int pieceExtent(int dimension) {
        return pieceShape[dimension];
    }

    long zfpBlocksAlong(int dimension) {
        return (extents[dimension] - 1) / 4 + 1;
    }

    long piecesAlong(int dimension) {
        return (extents[dimension] - 1) / pieceShape[dimension] + 1;
    }

    /** Returns the number of bytes of all elements. */
    long size() {
        long size = number.bytes;
        for (long extent : extents) {
            size *= extent;
        }
        return size;
    }

    long zfpBlocks() {
        long count = 1;
        for (int d = 0; d < ndim; d++) {
            count *= zfpBlocksAlong(d);
        }
        return count;
    }

    long pieces() {
        long count = 1;
        for (int d = 0; d < ndim; d++) {
            count *= piecesAlong(d);
        }
        return count;
    }

    /** Returns the index of a piece's first element. */
    long[] start(long piece) {
        long[] start = new long[ndim];
        long rest = piece;
        for (int d = 0; d < ndim; d++) {
            start[d] = rest % piecesAlong(d) * pieceShape[d];
            rest /= piecesAlong(d);
        }
        return start;
    }

    /** Returns the number of zfp blocks before a piece. */
    long zfpBlocksBefore(long piece) {
        long[] start = start(piece);
        long count = 0;
        for (int d = ndim - 1; d >= 0; d--) {
            count = count * zfpBlocksAlong(d) + start[d] / 4;
        }
        return count;
    }

    /** Returns the box of a piece. */
    ZfpBox box(long piece) {
        long[] start = start(piece);
        int[] count = new int[ndim];
        for (int d = 0; d < ndim; d++) {
            count[d] = (int) Math.min(pieceShape[d], extents[d] - start[d]);
        }
        return new ZfpBox(count, number.bytes);
    }

    /** Returns the box of the whole field, which must be smaller than 2 GiB. */
    ZfpBox wholeBox() {
        int[] count = new int[ndim];
        for (int d = 0; d < ndim; d++) {
            count[d] = (int) extents[d];
        }
        return new ZfpBox(count, number.bytes);
    }
}
