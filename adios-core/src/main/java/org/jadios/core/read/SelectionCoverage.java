package org.jadios.core.read;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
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
        if (isExact()) {
            return null;
        }
        Deque<Box> open = new ArrayDeque<>(List.of(whole));
        while (!open.isEmpty()) {
            Box rest = open.pop();
            int[] touching = index().find(rest);
            if (touching.length == 0) {
                return rest;
            }
            subtract(rest, parts.get(touching[touching.length / 2]), open);
        }
        return null;
    }

    private static void subtract(Box from, Box part, Deque<Box> remainder) {
        long[] start = from.start();
        long[] count = from.count();
        for (int d = 0; d < start.length; d++) {
            long low = Math.max(from.start(d), part.start(d));
            long high = Math.min(from.end(d), part.end(d));
            long[][] slices = {{high, from.end(d)}, {from.start(d), low}};
            for (long[] slice : slices) {
                if (slice[0] < slice[1]) {
                    start[d] = slice[0];
                    count[d] = slice[1] - slice[0];
                    remainder.push(Box.of(start, count));
                }
            }
            start[d] = low;
            count[d] = high - low;
        }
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
