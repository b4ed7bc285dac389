package org.jadios.cli.bpls;

import java.lang.reflect.Array;
import java.util.Arrays;
import org.jadios.Box;
import org.jadios.Variable;
import org.jadios.cli.data.VariablePart;

/**
 * The data that {@code bpls -d} prints as one array: a box of a variable at one step, or the same box at several steps,
 * with the steps as an extra first dimension.
 */
final class DumpedArray {
    private final VariablePart part;
    private final long[] steps;
    private final Box box;

    private DumpedArray(VariablePart part, long[] steps, Box box) {
        this.part = part;
        this.steps = steps;
        this.box = box;
    }

    static DumpedArray of(VariablePart part) {
        return new DumpedArray(part, new long[0], part.box());
    }

    /** Returns a part's box in several steps. The 1-D {@code range} holds indices into {@code steps}. */
    static DumpedArray of(VariablePart part, long[] steps, Box range) {
        Box box = part.box();
        return new DumpedArray(
                part, steps, Box.of(prepend(range.start(0), box.start()), prepend(range.count(0), box.count())));
    }

    static long[] prepend(long first, long[] rest) {
        long[] all = new long[rest.length + 1];
        all[0] = first;
        System.arraycopy(rest, 0, all, 1, rest.length);
        return all;
    }

    Variable<?> variable() {
        return part.variable();
    }

    Box box() {
        return box;
    }

    /** Returns the most elements that one {@link #read} should be asked for. */
    int pieceLength() {
        return part.pieceLength();
    }

    /** Reads a piece of the box, and returns its elements in an array of the type's array class. */
    Object read(Box piece) {
        int ndim = piece.ndim();
        if (ndim == part.box().ndim()) {
            return part.with(piece).read();
        }
        Box inStep = Box.of(Arrays.copyOfRange(piece.start(), 1, ndim), Arrays.copyOfRange(piece.count(), 1, ndim));
        Object first = read(inStep, piece.start(0));
        if (piece.count(0) == 1) {
            return first;
        }
        int length = Array.getLength(first);
        Object all = Array.newInstance(first.getClass().getComponentType(), length * (int) piece.count(0));
        for (int i = 0; i < piece.count(0); i++) {
            System.arraycopy(i == 0 ? first : read(inStep, piece.start(0) + i), 0, all, i * length, length);
        }
        return all;
    }

    private Object read(Box inStep, long index) {
        return new VariablePart(part.in(), part.variable(), steps[(int) index], part.block(), inStep).read();
    }
}
