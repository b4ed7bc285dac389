package org.jadios.core.kernel;

import java.util.Arrays;
import org.jadios.Box;
import org.jspecify.annotations.Nullable;

/**
 * Detects the mark of a forgotten offset in a global array: two ranks wrote the same elements, while other elements were
 * written by nobody. Either alone is ordinary, as with ghost cells or a sparse array.
 *
 * @param firstRank the lower of two ranks whose blocks overlap
 * @param overlap elements that both wrote
 * @param unwritten elements that no rank wrote
 */
public record MisplacedBlocks(int firstRank, int secondRank, Box overlap, Box unwritten) {
    /** Each of the two searches gives up after this many intersections for each block, which keeps it near linear. */
    private static final long EFFORT_PER_BLOCK = 256;

    /**
     * Examines the blocks of one global array in one step, in O(n log n) time for the usual decompositions. Returns null if
     * they do not have the mark, or if they overlap in so many ways that the search gives up.
     *
     * @param writers each block's rank. Its length is the number of blocks.
     * @param starts {@code shape.length} numbers for each block, as has {@code counts}. The blocks lie inside the shape.
     */
    public static @Nullable MisplacedBlocks find(long[] shape, int[] writers, long[] starts, long[] counts) {
        int ndim = shape.length;
        if (writers.length < 2) {
            return null;
        }
        BoxIndex index = new BoxIndex(writers.length, ndim, starts, counts);
        long effort = EFFORT_PER_BLOCK * writers.length;
        long left = effort;
        for (int block = 0; block < writers.length && left >= 0; block++) {
            Box box = boxOf(block, ndim, starts, counts);
            for (int other : index.find(box)) {
                left--;
                if (writers[other] != writers[block]) {
                    Box unwritten = index.findUncovered(Box.ofCount(shape), effort);
                    return unwritten == null
                            ? null
                            : new MisplacedBlocks(
                                    Math.min(writers[block], writers[other]),
                                    Math.max(writers[block], writers[other]),
                                    box.intersection(boxOf(other, ndim, starts, counts))
                                            .orElseThrow(),
                                    unwritten);
                }
            }
        }
        return null;
    }

    private static Box boxOf(int block, int ndim, long[] starts, long[] counts) {
        int from = block * ndim;
        return Box.of(Arrays.copyOfRange(starts, from, from + ndim), Arrays.copyOfRange(counts, from, from + ndim));
    }

    /** Returns the finding as a sentence for the user, to follow the variable's name. */
    public String describe() {
        return describe("ranks");
    }

    /** Like {@link #describe()}, with another plural for what the writers' numbers stand for. */
    public String describe(String writers) {
        return "%s %s and %s both cover %s, while nothing was written to %s. Did a rank leave out its offset?"
                .formatted(writers, firstRank, secondRank, overlap, unwritten);
    }
}
