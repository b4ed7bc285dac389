package org.jadios.cli.data;

import java.util.Arrays;
import org.jadios.Box;
import org.jadios.UsageException;

/**
 * Turns the {@code --start} and {@code --count} options into a box of a given array. A negative entry counts from the
 * end. A missing entry selects its whole dimension, and an extra one is ignored, because the same options apply to all
 * matching variables.
 */
public final class StartAndCount {
    private final long[] start;
    private final long[] count;

    /** Takes the entries as the user gave them. */
    public StartAndCount(long[] start, long[] count) {
        this.start = start;
        this.count = count;
    }

    /** Returns the starts and counts of all dimensions but the first. */
    public StartAndCount withoutFirst() {
        return new StartAndCount(tail(start), tail(count));
    }

    private static long[] tail(long[] entries) {
        return Arrays.copyOfRange(entries, Math.min(1, entries.length), entries.length);
    }

    /** Returns the chosen box, which must lie inside the extents. {@code what} names them for the error. */
    public Box inside(long[] extents, String what) {
        long[] first = new long[extents.length];
        long[] length = new long[extents.length];
        for (int d = 0; d < extents.length; d++) {
            first[d] = first(d, extents[d]);
            length[d] = length(d, extents[d], first[d]);
            boolean wholeOfEmpty = extents[d] == 0 && first[d] == 0;
            if (first[d] < 0
                    || (first[d] >= extents[d] && !wholeOfEmpty)
                    || length[d] < 0
                    || length[d] > extents[d] - first[d]) {
                String valid = extents[d] == 0 ? "which is empty" : "whose indices are 0 to " + (extents[d] - 1);
                throw new UsageException("Cannot select from " + what + ": start " + (d < start.length ? start[d] : 0)
                        + " and count " + (d < count.length ? count[d] : -1) + " do not fit "
                        + (extents.length == 1 ? "the range" : "dimension " + d + " of " + Arrays.toString(extents))
                        + ", " + valid);
            }
        }
        return Box.of(first, length);
    }

    /** Returns the selected box of a block, clipped to its extents. That is no error, since blocks differ in size. */
    public Box clippedTo(long[] extents) {
        long[] first = new long[extents.length];
        long[] length = new long[extents.length];
        for (int d = 0; d < extents.length; d++) {
            first[d] = Math.min(Math.max(0, first(d, extents[d])), extents[d]);
            length[d] = Math.max(0, Math.min(length(d, extents[d], first[d]), extents[d] - first[d]));
        }
        return Box.of(first, length);
    }

    private long first(int d, long extent) {
        long given = d < start.length ? start[d] : 0;
        return given < 0 ? extent + given : given;
    }

    private long length(int d, long extent, long first) {
        long given = d < count.length ? count[d] : -1;
        return given < 0 ? extent - first + given + 1 : given;
    }
}
