package org.jadios.benchmarks.workload;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.jadios.Box;
import org.jadios.Partition;

/** Which parts of a dataset a rank puts or gets in a benchmark. */
public enum AccessPattern {
    /** The blocks of the writer with this rank. */
    OWN_BLOCKS,
    /** Every array of every step, each in one get. */
    WHOLE_ARRAYS,
    /** 8 planes {@code [all, j, all]} per step. */
    PLANES_J,
    /** 8 planes {@code [all, all, k]} per step. */
    PLANES_K,
    /** 16 boxes of 32x32x32 per step, at seeded places. */
    BOXES,
    /** One array of the last step. */
    LAST_STEP,
    /** One array over all steps. */
    ALL_STEPS,
    /** An even share of the rows of every array. */
    SHARES,
    /** The minimum, maximum, mean and deviation of each array and step. */
    STATISTICS,
    /** The number of elements above {@link ExpectedAnswers#threshold} in each array and step. */
    COUNT_ABOVE;

    /** Returns whether the job is to answer a question about its transfers, which need not be read for that. */
    public boolean isQuestion() {
        return this == STATISTICS || this == COUNT_ABOVE;
    }

    /** Returns one rank's transfers. */
    public List<ArrayTransfer> transfers(DatasetSpec dataset, int rank, int ranks) {
        Box whole = Box.ofCount(dataset.extents());
        int middle = dataset.variables() / 2;
        Random random = new Random(1);
        return switch (this) {
            case OWN_BLOCKS -> dataset.puts(rank);
            case WHOLE_ARRAYS, STATISTICS, COUNT_ABOVE -> inEachStep(dataset, () -> List.of(whole));
            case PLANES_J -> inEachStep(dataset, () -> planes(whole, 1));
            case PLANES_K -> inEachStep(dataset, () -> planes(whole, 2));
            case BOXES -> inEachStep(dataset, () -> cubes(whole, random));
            case LAST_STEP -> List.of(new ArrayTransfer(middle, dataset.steps() - 1, 1, whole));
            case ALL_STEPS -> List.of(new ArrayTransfer(middle, 0, dataset.steps(), whole));
            case SHARES -> {
                Partition share = Partition.even(rank, ranks, whole.count(0));
                yield inEachStep(dataset, () -> List.of(slice(whole, 0, share.offset(), share.count())));
            }
        };
    }

    private static List<ArrayTransfer> inEachStep(DatasetSpec dataset, Supplier<List<Box>> boxes) {
        List<ArrayTransfer> transfers = new ArrayList<>();
        for (int step = 0; step < dataset.steps(); step++) {
            for (int variable = 0; variable < dataset.variables(); variable++) {
                for (Box box : boxes.get()) {
                    transfers.add(new ArrayTransfer(variable, step, 1, box));
                }
            }
        }
        return transfers;
    }

    private static List<Box> planes(Box whole, int dimension) {
        List<Box> planes = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            planes.add(slice(whole, dimension, whole.count(dimension) * (2 * i + 1) / 16, 1));
        }
        return planes;
    }

    private static List<Box> cubes(Box whole, Random random) {
        List<Box> cubes = new ArrayList<>();
        long[] count = {32, 32, 32};
        for (int i = 0; i < 16; i++) {
            long[] start = new long[count.length];
            for (int d = 0; d < start.length; d++) {
                start[d] = random.nextLong(whole.count(d) - count[d] + 1);
            }
            cubes.add(Box.of(start, count));
        }
        return cubes;
    }

    private static Box slice(Box whole, int dimension, long first, long thickness) {
        long[] start = whole.start();
        long[] count = whole.count();
        start[dimension] = first;
        count[dimension] = thickness;
        return Box.of(start, count);
    }
}
