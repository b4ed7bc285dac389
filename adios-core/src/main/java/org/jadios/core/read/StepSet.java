package org.jadios.core.read;

import java.util.Arrays;
import java.util.StringJoiner;
import java.util.stream.LongStream;

/**
 * A set of step numbers, added in rising order. It stores ranges, so any number of consecutive steps costs two numbers.
 */
final class StepSet {
    private static final int SHOWN_RANGES = 8;

    /** The first and the last step of each range. */
    private long[] bounds = new long[2];

    private int size;

    /** Returns rising step numbers as text, such as {@code 0 to 2, 5}. */
    static String describe(LongStream steps) {
        StepSet set = new StepSet();
        steps.forEachOrdered(set::add);
        return set.toString();
    }

    /** Adds a step that is not below any earlier one. */
    void add(long step) {
        if (size == 0 || step > bounds[size - 1] + 1) {
            if (size == bounds.length) {
                bounds = Arrays.copyOf(bounds, 2 * size);
            }
            bounds[size] = step;
            size += 2;
        }
        bounds[size - 1] = step;
    }

    /** Returns the highest step, of which there must be one. */
    long last() {
        return bounds[size - 1];
    }

    long[] toArray() {
        long count = 0;
        for (int i = 0; i < size; i += 2) {
            count += bounds[i + 1] - bounds[i] + 1;
        }
        long[] steps = new long[Math.toIntExact(count)];
        for (int i = 0, next = 0; i < size; i += 2) {
            for (long step = bounds[i]; step <= bounds[i + 1]; step++) {
                steps[next++] = step;
            }
        }
        return steps;
    }

    @Override
    public String toString() {
        StringJoiner words = new StringJoiner(", ", "", size > 2 * SHOWN_RANGES ? ", ..." : "");
        for (int i = 0; i < Math.min(size, 2 * SHOWN_RANGES); i += 2) {
            words.add(bounds[i] == bounds[i + 1] ? Long.toString(bounds[i]) : bounds[i] + " to " + bounds[i + 1]);
        }
        return words.toString();
    }
}
