package org.jadios.benchmarks.kernels;

import org.jadios.DataType;
import org.jadios.codec.shuffle.Shuffles;
import org.jadios.core.kernel.ElementArray;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** Measures Blosc's byte and bit shuffles in {@link Shuffles}, in both directions. */
public class ShuffleBenchmark extends ThroughputBenchmark {
    @Param({"2", "4", "8"})
    public int elementSize;

    private final byte[] from = ElementArray.encode(DataType.FLOAT64, doubles);
    private final byte[] spare = new byte[BYTES];
    private final byte[] to = new byte[BYTES];

    @Benchmark
    public void bytes() {
        Shuffles.shuffle(from, to, BYTES, elementSize);
    }

    @Benchmark
    public void bytesBack() {
        Shuffles.unshuffle(from, to, BYTES, elementSize);
    }

    @Benchmark
    public void bits() {
        Shuffles.shuffleBits(from, spare, to, BYTES, elementSize);
    }

    @Benchmark
    public void bitsBack() {
        Shuffles.unshuffleBits(from, spare, to, BYTES, elementSize);
    }
}
