package org.jadios.cli.bpls;

import java.lang.reflect.Array;
import java.util.Arrays;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Variable;
import org.jadios.cli.slabs.Slabs;

/** A box of a variable or of one block, read in slabs of bounded size. Its first dimension can be that of the steps. */
final class Region {
    private static final int SLAB_BYTES = 8 << 20;
    private static final int NO_BLOCK = -1;

    private final ReadEngine in;
    private final Variable<?> variable;
    private final long[] steps;
    private final boolean overSteps;
    private final int block;
    private final Box box;

    private Region(ReadEngine in, Variable<?> variable, long[] steps, boolean overSteps, int block, Box box) {
        this.in = in;
        this.variable = variable;
        this.steps = steps;
        this.overSteps = overSteps;
        this.block = block;
        this.box = box;
    }

    static Region ofStep(ReadEngine in, Variable<?> variable, long step, Box box) {
        return new Region(in, variable, new long[] {step}, false, NO_BLOCK, box);
    }

    static Region ofBlock(ReadEngine in, Variable<?> variable, long step, int block, Box box) {
        return new Region(in, variable, new long[] {step}, false, block, box);
    }

    /** Returns the same box in several steps. The 1-D {@code range} holds indices into {@code steps}. */
    static Region ofSteps(ReadEngine in, Variable<?> variable, long[] steps, Box range, Box box) {
        Box whole = Box.of(prepend(range.start(0), box.start()), prepend(range.count(0), box.count()));
        return new Region(in, variable, steps, true, NO_BLOCK, whole);
    }

    static long[] prepend(long first, long[] rest) {
        long[] all = new long[rest.length + 1];
        all[0] = first;
        System.arraycopy(rest, 0, all, 1, rest.length);
        return all;
    }

    Variable<?> variable() {
        return variable;
    }

    Box box() {
        return box;
    }

    /** Returns the most elements that one {@link #read} should be asked for. */
    int slabLength() {
        return Math.max(1, SLAB_BYTES / Math.max(Long.BYTES, variable.elementSize()));
    }

    Slabs slabs() {
        return Slabs.of(box, slabLength());
    }

    /** Returns the elements of a part of the box, in an array of the type's {@link DataType#arrayClass()}. */
    Object read(Box slab) {
        if (!overSteps) {
            return read(slab, steps[0]);
        }
        int ndim = slab.ndim();
        Box inStep = Box.of(Arrays.copyOfRange(slab.start(), 1, ndim), Arrays.copyOfRange(slab.count(), 1, ndim));
        int first = (int) slab.start(0);
        Object part = read(inStep, steps[first]);
        if (slab.count(0) == 1) {
            return part;
        }
        int length = Array.getLength(part);
        Object all = Array.newInstance(part.getClass().getComponentType(), length * (int) slab.count(0));
        for (int i = 0; i < slab.count(0); i++) {
            System.arraycopy(i == 0 ? part : read(inStep, steps[first + i]), 0, all, i * length, length);
        }
        return all;
    }

    private Object read(Box part, long step) {
        Selection selection;
        if (block == NO_BLOCK) {
            selection = part.ndim() == 0 ? Selection.all() : Selection.box(part);
        } else {
            selection = variable.kind().isValue() ? Selection.block(block) : Selection.block(block, part);
        }
        return in.get(variable, selection.atStep(step));
    }
}
