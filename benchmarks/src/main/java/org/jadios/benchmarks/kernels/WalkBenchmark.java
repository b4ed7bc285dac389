package org.jadios.benchmarks.kernels;

import org.jadios.DataType;
import org.jadios.core.kernel.BoxWalk;
import org.jadios.core.kernel.ElementArray;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** Measures {@link BoxWalk} by copying a box, row by row, into an array of twice its width. */
public class WalkBenchmark extends ThroughputBenchmark {
    @Param({"1", "4", "32", "256"})
    public int rowLength;

    private final ElementArray target = ElementArray.ofArray(DataType.FLOAT64, Double.BYTES, new double[2 * DOUBLES]);

    @Benchmark
    public void copyRows() {
        long[] extents = {DOUBLES / rowLength, rowLength};
        new BoxWalk(extents, 0, BoxWalk.strides(extents), 0, new long[] {2L * rowLength, 1})
                .forEach(
                        0,
                        DOUBLES,
                        (from, to, length) -> target.copyIn(stored, (int) from * Double.BYTES, (int) to, length));
    }
}
