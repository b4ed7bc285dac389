package org.jadios.spark.read;

import java.util.Arrays;
import java.util.List;
import org.jadios.Box;
import org.jadios.Kind;
import org.jadios.ReadEngine;
import org.jadios.Variable;

/**
 * The extents of a variable at one step.
 *
 * @param boxes one of its shape, or for a local array one for each block
 */
record VariableExtents(boolean isLocal, List<Box> boxes) {
    static VariableExtents of(ReadEngine in, Variable<?> variable, long step) {
        return variable.kind() == Kind.LOCAL_ARRAY
                ? new VariableExtents(
                        true,
                        in.blocks(variable, step).stream()
                                .map(block -> block.box())
                                .toList())
                : new VariableExtents(false, List.of(Box.ofCount(in.shape(variable, step))));
    }

    /** There must be a box. */
    int ndim() {
        return boxes.get(0).ndim();
    }

    /** Returns whether both have the same extents along their first dimensions. Single values go only with single values. */
    boolean sharesRows(VariableExtents other, int ndim) {
        if (isLocal != other.isLocal || boxes.size() != other.boxes.size()) {
            return false;
        }
        for (int i = 0; i < boxes.size(); i++) {
            Box mine = boxes.get(i);
            Box theirs = other.boxes.get(i);
            if (ndim == 0 ? mine.ndim() + theirs.ndim() > 0 : Math.min(mine.ndim(), theirs.ndim()) < ndim) {
                return false;
            }
            for (int d = 0; d < ndim; d++) {
                if (mine.count(d) != theirs.count(d)) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Returns the most elements that any row has, if rows are the indices along the first dimensions. */
    long widestRow(int ndim) {
        return boxes.stream()
                .mapToLong(box -> Box.ofCount(Arrays.copyOfRange(box.count(), ndim, box.ndim()))
                        .elementCount())
                .max()
                .orElse(0);
    }

    @Override
    public String toString() {
        if (boxes.isEmpty()) {
            return "no blocks";
        }
        String first = Arrays.toString(boxes.get(0).count());
        return isLocal ? boxes.size() + " blocks, the first of " + first : ndim() == 0 ? "single values" : first;
    }
}
