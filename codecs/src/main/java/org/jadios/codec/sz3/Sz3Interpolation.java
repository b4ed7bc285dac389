package org.jadios.codec.sz3;

import static org.jadios.codec.sz3.Sz3Codec.require;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.DataFormatException;

/**
 * Decodes an SZ3 chunk that is predicted by interpolation. From the first element on, each level halves the spacing of the
 * known ones: box by box, and in a box along one axis after another.
 *
 * <p>The body is the extents; three i32, which are the side of a box in spacings, 0 for linear or 1 for cubic
 * interpolation, and the order of the axes as its number among the sorted permutations; and the {@link Sz3Residuals}.
 */
final class Sz3Interpolation {
    /** Levels with at least this spacing have half the error bound. */
    private static final int COARSE = 4;

    // Weights of the known elements of a line, the last of which is their divisor.
    private static final int[] LINEAR = {1, 1, 2};
    private static final int[] CUBIC = {-1, 9, 9, -1, 16};
    private static final int[] NEAR_START = {3, 6, -1, 8};
    private static final int[] NEAR_END = {-1, 6, 3, 8};
    private static final int[] PAST_END = {3, -10, 15, 8};

    private final Sz3Field field;
    private final int side;
    private final boolean cubic;
    private final int[] axes;
    private final Sz3Residuals residuals;

    private int spacing;

    Sz3Interpolation(Sz3Field field, ByteBuffer body) throws DataFormatException {
        this.field = field;
        field.checkExtents(body);
        side = body.getInt();
        int kind = body.getInt();
        require(side > 0 && side % 2 == 0 && (kind == 0 || kind == 1));
        cubic = kind == 1;
        axes = permutation(field.extents.length, body.getInt());
        residuals = new Sz3Residuals(field, body);
    }

    private static int[] permutation(int length, int number) throws DataFormatException {
        List<Integer> left = new ArrayList<>();
        int count = 1;
        for (int i = 0; i < length; i++) {
            left.add(i);
            count *= i + 1;
        }
        require(number >= 0 && number < count);
        int[] chosen = new int[length];
        for (int i = 0; i < length; i++) {
            count /= length - i;
            chosen[i] = left.remove(number / count % (length - i));
        }
        return chosen;
    }

    void decode() throws DataFormatException {
        residuals.recover(0, 0, 1);
        int longest = 0;
        for (int extent : field.extents) {
            longest = Math.max(longest, extent);
        }
        int[] origin = new int[axes.length];
        for (spacing = Integer.highestOneBit(longest - 1); spacing > 0; spacing /= 2) {
            int[] corner = origin.clone();
            do {
                for (int pass = 0; pass < axes.length; pass++) {
                    decodeLines(corner, pass, 0, 0);
                }
            } while (Sz3Field.advance(corner, origin, field.extents, (long) side * spacing));
        }
    }

    /** Visits the lines of a box along the axis of a pass. A box shares its first faces with earlier ones, which did them. */
    private void decodeLines(int[] corner, int pass, int depth, int offset) throws DataFormatException {
        if (depth == axes.length) {
            int axis = axes[pass];
            decodeLine(offset, spacing * field.strides[axis], (last(corner, axis) - corner[axis]) / spacing + 1);
            return;
        }
        int axis = axes[depth];
        if (depth == pass) {
            decodeLines(corner, pass, depth + 1, offset + corner[axis] * field.strides[axis]);
            return;
        }
        int step = depth < pass ? spacing : 2 * spacing;
        for (int at = corner[axis] == 0 ? 0 : corner[axis] + step; at <= last(corner, axis); at += step) {
            decodeLines(corner, pass, depth + 1, offset + at * field.strides[axis]);
        }
    }

    private int last(int[] corner, int axis) {
        return (int) Math.min(corner[axis] + (long) side * spacing, field.extents[axis] - 1);
    }

    /** Decodes the odd elements of a line whose even ones are known. */
    private void decodeLine(int first, int step, int count) throws DataFormatException {
        int last = first + (count - 1) * step;
        if (cubic && count >= 5) {
            int i = 3;
            for (; i + 3 < count; i += 2) {
                recover(first + i * step, weigh(CUBIC, first + (i - 3) * step, step));
            }
            recover(first + step, weigh(NEAR_START, first, step));
            recover(first + i * step, weigh(NEAR_END, first + (i - 3) * step, step));
            if (count % 2 == 0) {
                recover(last, weigh(PAST_END, last - 5 * step, step));
            }
            return;
        }
        for (int i = 1; i + 1 < count; i += 2) {
            recover(first + i * step, weigh(LINEAR, first + (i - 1) * step, step));
        }
        if (count == 2) {
            recover(last, field.get(first));
        } else if (count % 2 == 0) {
            recover(last, field.round(1.5 * field.get(last - step) - 0.5 * field.get(last - 3 * step)));
        }
    }

    private double weigh(int[] weights, int first, int step) {
        double sum = field.round(weights[0] * field.get(first));
        for (int k = 1; k < weights.length - 1; k++) {
            sum = field.round(sum + field.round(weights[k] * field.get(first + 2 * k * step)));
        }
        return field.round(sum / weights[weights.length - 1]);
    }

    private void recover(int index, double prediction) throws DataFormatException {
        residuals.recover(index, prediction, spacing >= COARSE ? 0.5 : 1);
    }
}
