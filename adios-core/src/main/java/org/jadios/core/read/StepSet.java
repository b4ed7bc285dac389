package org.jadios.core.read;

import java.util.Arrays;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Step numbers, added in rising order and kept as runs, so that a variable that is in every step costs two numbers. */
final class StepSet {
    private static final int SHOWN_RUNS = 8;

    /** The first and the last step of each run. */
    private long[] bounds = new long[2];

    private int size;

    /** Returns rising steps in words, such as {@code 0 to 2, 5}. */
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

    LongStream stream() {
        return IntStream.range(0, size / 2)
                .mapToObj(run -> LongStream.rangeClosed(bounds[2 * run], bounds[2 * run + 1]))
                .flatMapToLong(run -> run);
    }

    @Override
    public String toString() {
        StringJoiner words = new StringJoiner(", ", "", size > 2 * SHOWN_RUNS ? ", ..." : "");
        for (int i = 0; i < Math.min(size, 2 * SHOWN_RUNS); i += 2) {
            words.add(bounds[i] == bounds[i + 1] ? Long.toString(bounds[i]) : bounds[i] + " to " + bounds[i + 1]);
        }
        return words.toString();
    }
}
