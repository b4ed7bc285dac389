package org.jadios.benchmarks.kernels;

import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.jadios.Box;
import org.jadios.core.kernel.BoxIndex;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** Measures building and searching a {@link BoxIndex} on a grid of 100,000 blocks of 4x4. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class IndexBenchmark {
    private static final int ROWS = 400;
    private static final int COLUMNS = 250;
    private static final int BLOCKS = ROWS * COLUMNS;

    private final long[] starts = new long[2 * BLOCKS];
    private final long[] counts = new long[2 * BLOCKS];
    private final Random random = new Random(1);
    private final BoxIndex index;

    public IndexBenchmark() {
        Arrays.setAll(starts, i -> 4L * (i % 2 == 0 ? i / 2 / COLUMNS : i / 2 % COLUMNS));
        Arrays.fill(counts, 4);
        index = new BoxIndex(BLOCKS, 2, starts, counts);
    }

    @Benchmark
    @OperationsPerInvocation(BLOCKS)
    public BoxIndex buildPerBlock() {
        return new BoxIndex(BLOCKS, 2, starts, counts);
    }

    @Benchmark
    public int[] findSmallBox() {
        long[] start = {random.nextInt(4 * ROWS), random.nextInt(4 * COLUMNS)};
        return index.find(Box.of(start, new long[] {4, 4}));
    }
}
