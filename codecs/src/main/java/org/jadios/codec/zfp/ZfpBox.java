package org.jadios.codec.zfp;

/**
 * Tells one thread where the values of each zfp block lie in a dense box of elements. The first dimension is the fastest,
 * among the elements, among the zfp blocks and inside each.
 */
final class ZfpBox {
    /** Row n has the four elements that zfp codes for a line with only n inside the box. */
    private static final int[][] PADDED = {{}, {0, 0, 0, 0}, {0, 1, 1, 0}, {0, 1, 2, 0}, {0, 1, 2, 3}};

    private final int[] extents;
    private final int[] strides;
    private final int[] offsets;
    private final boolean[] padding;
    private final int zfpBlocks;

    private final int[] start;
    private int located = -1;
    private int origin;

    /** Three bits for each dimension, with the extent of the zfp block for which the offsets are right. */
    private int offsetsShape;

    ZfpBox(int[] extents, int elementSize) {
        this.extents = extents;
        strides = new int[extents.length + 1];
        strides[0] = elementSize;
        int count = 1;
        for (int d = 0; d < extents.length; d++) {
            strides[d + 1] = strides[d] * extents[d];
            count *= (extents[d] + 3) / 4;
        }
        zfpBlocks = count;
        start = new int[extents.length];
        offsets = new int[1 << (2 * extents.length)];
        padding = new boolean[offsets.length];
    }

    int extent(int dimension) {
        return extents[dimension];
    }

    /** Returns the number of bytes of the box. */
    int size() {
        return strides[extents.length];
    }

    int zfpBlocks() {
        return zfpBlocks;
    }

    /** Returns the byte offset of a zfp block's first value, and makes {@link #offsets} those of its values. */
    int locate(int zfpBlock) {
        boolean wholeInSameRow = zfpBlock == located + 1 && located >= 0 && start[0] <= extents[0] - 8;
        located = zfpBlock;
        if (wholeInSameRow) {
            start[0] += 4;
            origin += 4 * strides[0];
            return origin;
        }
        int shape = 0;
        origin = 0;
        for (int d = 0, rest = zfpBlock; d < extents.length; d++) {
            int along = (extents[d] + 3) / 4;
            start[d] = rest % along * 4;
            rest /= along;
            origin += start[d] * strides[d];
            shape |= Math.min(4, extents[d] - start[d]) << (3 * d);
        }
        if (shape != offsetsShape) {
            offsetsShape = shape;
            for (int i = 0; i < offsets.length; i++) {
                offsets[i] = 0;
                padding[i] = false;
                for (int d = 0; d < extents.length; d++) {
                    int inside = shape >> (3 * d) & 7;
                    int index = i >> (2 * d) & 3;
                    offsets[i] += PADDED[inside][index] * strides[d];
                    padding[i] |= index >= inside;
                }
            }
        }
        return origin;
    }

    /** Returns the byte offset of each value of the located zfp block from its first, in an array that is reused. */
    int[] offsets() {
        return offsets;
    }

    /** Returns whether a value of the located zfp block lies outside the box, so that no reader gets it. */
    boolean isPadding(int value) {
        return padding[value];
    }
}
