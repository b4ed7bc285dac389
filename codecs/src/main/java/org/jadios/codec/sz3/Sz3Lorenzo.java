package org.jadios.codec.sz3;

import static org.jadios.codec.sz3.Sz3Codec.require;

import java.nio.ByteBuffer;
import java.util.zip.DataFormatException;
import org.jspecify.annotations.Nullable;

/**
 * Decodes an SZ3 chunk that has Lorenzo's predictor: an element is expected to make the first or second difference along all
 * axes zero. The chunk is divided into boxes, and each chooses its order. Elements outside the chunk count as zero.
 *
 * <p>The body ends with the {@link Sz3Residuals}. In three dimensions it begins with the side of a box and the number of
 * axes to use (i32 each), 44 bytes of settings, a flag and an element for a mean, the u64 number of boxes with regression,
 * and each box's {@linkplain Sz3Huffman choice}, 0 or 2. Otherwise it begins with the extents, the side, and a byte for each
 * order that is allowed; if both are, the u64 number of boxes and each one's choice follow, 0 or 1.
 */
final class Sz3Lorenzo {
    private static final int[][] DIFFERENCES = {{1, -1}, {1, -2, 1}};

    /** The order in which SZ3 adds the neighbours of the first difference in three dimensions. */
    private static final int[] SUM_OF_SEVEN = {1, 2, 4, 3, 5, 6, 7};

    private final Sz3Field field;
    private final int side;
    private final @Nullable Sz3Huffman choices;
    private final Sz3Residuals residuals;
    private final Neighbour[] firstOrder;
    private final Neighbour[] secondOrder;
    private final boolean alwaysSecond;

    /** An element that lies the given distances back along the axes, and so {@code offset} elements back. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Neighbour(int weight, int offset, int[] distances) {}

    Sz3Lorenzo(Sz3Field field, ByteBuffer body, boolean allowsFirst, boolean allowsSecond) throws DataFormatException {
        this.field = field;
        alwaysSecond = !allowsFirst;
        int ndim = field.extents.length;
        int[] axes = new int[ndim];
        for (int d = 0; d < ndim; d++) {
            axes[d] = d;
        }
        int[] secondAxes = axes;
        if (ndim == 3) {
            side = body.getInt();
            int used = body.getInt();
            if (used != 3) {
                axes = used == 2 ? new int[] {0, 2} : new int[] {2};
                secondAxes = used == 2 ? new int[] {2, 0} : axes;
            }
            Sz3Huffman.take(body, 44);
            boolean hasMean = body.get() != 0;
            Sz3Huffman.take(body, field.width);
            if (body.getLong() != 0 || hasMean) {
                throw Sz3Codec.unsupported("regression or a mean");
            }
            choices = new Sz3Huffman(body);
        } else {
            if (ndim == 1 && (body.remaining() < Long.BYTES || body.getLong(0) != field.extents[0])) {
                throw Sz3Codec.unsupported("one dimension in the form of another release");
            }
            field.checkExtents(body);
            side = body.getInt();
            boolean both = allowsFirst && allowsSecond;
            Sz3Huffman.take(body, both ? 2 + Long.BYTES : 1);
            choices = both ? new Sz3Huffman(body) : null;
        }
        require(side > 0);
        residuals = new Sz3Residuals(field, body);
        firstOrder = neighbours(DIFFERENCES[0], axes);
        // SZ3 has no second order in four dimensions.
        secondOrder = ndim == 4 ? firstOrder : neighbours(DIFFERENCES[1], secondAxes);
    }

    /** Returns the terms of a prediction in the order of their sum, in which the last of the axes varies fastest. */
    private Neighbour[] neighbours(int[] difference, int[] axes) {
        Neighbour[] terms = new Neighbour[(int) Math.pow(difference.length, axes.length) - 1];
        for (int i = 0; i < terms.length; i++) {
            int digits = terms.length == SUM_OF_SEVEN.length ? SUM_OF_SEVEN[i] : i + 1;
            int weight = -1;
            int offset = 0;
            int[] distances = new int[field.extents.length];
            for (int a = axes.length - 1; a >= 0; a--) {
                distances[axes[a]] = digits % difference.length;
                weight *= difference[distances[axes[a]]];
                offset += distances[axes[a]] * field.strides[axes[a]];
                digits /= difference.length;
            }
            terms[i] = new Neighbour(weight, offset, distances);
        }
        return terms;
    }

    void decode() throws DataFormatException {
        int[] origin = new int[field.extents.length];
        int[] corner = origin.clone();
        int[] end = origin.clone();
        do {
            boolean second = choices == null ? alwaysSecond : choices.next() != 0;
            for (int d = 0; d < end.length; d++) {
                end[d] = (int) Math.min((long) corner[d] + side, field.extents[d]);
            }
            int[] index = corner.clone();
            do {
                decode(index, second ? secondOrder : firstOrder);
            } while (Sz3Field.advance(index, corner, end, 1));
        } while (Sz3Field.advance(corner, origin, field.extents, side));
    }

    private void decode(int[] index, Neighbour[] terms) throws DataFormatException {
        int at = 0;
        boolean nearEdge = false;
        for (int d = 0; d < index.length; d++) {
            at += index[d] * field.strides[d];
            nearEdge |= index[d] < 2;
        }
        // Adding to minus zero changes no number.
        double prediction = -0.0;
        for (Neighbour term : terms) {
            double value = nearEdge && isOutside(index, term) ? 0 : field.get(at - term.offset);
            prediction = field.round(prediction + field.round(term.weight * value));
        }
        residuals.recover(at, prediction, 1);
    }

    private static boolean isOutside(int[] index, Neighbour term) {
        for (int d = 0; d < index.length; d++) {
            if (term.distances[d] > index[d]) {
                return true;
            }
        }
        return false;
    }
}
