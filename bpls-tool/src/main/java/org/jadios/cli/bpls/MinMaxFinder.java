package org.jadios.cli.bpls;

import java.lang.reflect.Array;
import java.util.Optional;
import org.jadios.Block;
import org.jadios.Box;
import org.jadios.MinMax;
import org.jadios.NotFoundException;
import org.jadios.ReadEngine;
import org.jadios.UnsupportedException;
import org.jadios.Variable;
import org.jadios.cli.data.VariablePart;
import org.jspecify.annotations.Nullable;

/**
 * Finds the minimum and maximum of a variable's blocks for {@code bpls -l}, ignoring NaN. It uses the stored
 * statistics. A block without them, as in HDF5 files from other programs, is read, up to a limit that keeps a listing
 * quick.
 */
final class MinMaxFinder {
    private static final long MAX_ELEMENTS_READ = 1 << 24;

    private final ReadEngine in;
    private final Variable<?> variable;
    private long elementsRead;
    private boolean unknown;
    private @Nullable Number min;
    private @Nullable Number max;

    MinMaxFinder(ReadEngine in, Variable<?> variable) {
        this.in = in;
        this.variable = variable;
    }

    /** Returns the minimum and maximum of one block. The limit on elements read is shared by all calls. */
    Optional<MinMax> of(long step, Block block) {
        min = null;
        max = null;
        unknown = false;
        add(step, block);
        return result();
    }

    void add(long step, Block block) {
        long length = block.box().elementCount();
        if (unknown || length == 0) {
            return;
        }
        Optional<MinMax> recorded = block.minMax();
        if (recorded.isPresent()) {
            add(recorded.get().min());
            add(recorded.get().max());
        } else if (variable.unreadableReason().isPresent() || length > MAX_ELEMENTS_READ - elementsRead) {
            unknown = true;
        } else {
            elementsRead += length;
            VariablePart part = VariablePart.of(in, variable, step, block);
            try {
                for (Box piece : part.pieces()) {
                    addElements(part.with(piece).read());
                }
            } catch (NotFoundException | UnsupportedException e) {
                // Elements that are out of reach, as in a missing file that this one names, must not end the listing.
                System.getLogger("org.jadios").log(System.Logger.Level.WARNING, e.getMessage());
                unknown = true;
            }
        }
    }

    /** Returns the minimum and maximum, or nothing if there were no elements or a block could not be read. */
    Optional<MinMax> result() {
        return unknown || min == null || max == null ? Optional.empty() : Optional.of(new MinMax(min, max));
    }

    private void addElements(Object array) {
        if (array instanceof double[] doubles) {
            for (double element : doubles) {
                add(element);
            }
        } else if (array instanceof float[] floats) {
            for (float element : floats) {
                add(element);
            }
        } else {
            for (int i = 0; i < Array.getLength(array); i++) {
                add(variable.type().trueValue((Number) Array.get(array, i)));
            }
        }
    }

    private void add(Number element) {
        if (Double.isNaN(element.doubleValue())) {
            return;
        }
        if (min == null || isLess(element, min)) {
            min = element;
        }
        if (max == null || isLess(max, element)) {
            max = element;
        }
    }

    private boolean isLess(Number a, Number b) {
        if (a instanceof Double || a instanceof Float) {
            return a.doubleValue() < b.doubleValue();
        }
        return variable.type().isUnsigned()
                ? Long.compareUnsigned(a.longValue(), b.longValue()) < 0
                : a.longValue() < b.longValue();
    }
}
