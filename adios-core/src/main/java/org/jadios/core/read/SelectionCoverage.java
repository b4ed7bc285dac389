package org.jadios.core.read;

import java.util.ArrayList;
import java.util.List;
import org.jadios.Box;
import org.jadios.core.kernel.BoxIndex;
import org.jspecify.annotations.Nullable;

/** Works out whether the blocks that a selection touches overlap each other, and whether they leave a hole in it. */
final class SelectionCoverage {
    private final Box whole;
    private final List<Box> parts;
    private final boolean overlaps;
    private @Nullable BoxIndex index;

    SelectionCoverage(Box whole, List<ResolvedSelection.Hit> hits) {
        this.whole = whole;
        parts = new ArrayList<>(hits.size());
        for (ResolvedSelection.Hit hit : hits) {
            parts.add(hit.part());
        }
        overlaps = parts.size() > 1 && parts.stream().anyMatch(part -> index().find(part).length > 1);
    }

    boolean overlaps() {
        return overlaps;
    }

    /** Returns whether every element is covered exactly once. If not, there is a hole, an overlap or both. */
    boolean isExact() {
        long covered = 0;
        for (Box part : parts) {
            covered += part.elementCount();
        }
        return !overlaps && covered == whole.elementCount();
    }

    /** Returns a box that no part touches, or null if the parts cover everything. */
    @Nullable
    Box findHole() {
        return isExact() ? null : index().findUncovered(whole, Long.MAX_VALUE);
    }

    private BoxIndex index() {
        if (index == null) {
            int ndim = whole.ndim();
            long[] starts = new long[parts.size() * ndim];
            long[] counts = new long[starts.length];
            for (int i = 0; i < starts.length; i++) {
                starts[i] = parts.get(i / ndim).start(i % ndim);
                counts[i] = parts.get(i / ndim).count(i % ndim);
            }
            index = new BoxIndex(parts.size(), ndim, starts, counts);
        }
        return index;
    }
}
