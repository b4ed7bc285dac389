package org.jadios.benchmarks.kernels;

import java.lang.reflect.Array;
import java.util.Random;
import org.jadios.DataType;
import org.jadios.core.kernel.ElementArray;
import org.jadios.core.kernel.MinMaxScanner;
import org.openjdk.jmh.annotations.Benchmark;

/** Measures how fast {@link MinMaxScanner} finds the minimum and maximum, for each element size. */
public class MinMaxBenchmark extends ThroughputBenchmark {
    private final float[] floats = new float[2 * DOUBLES];
    private final long[] longs = new Random(1).longs(DOUBLES, 0, 1 << 20).toArray();
    private final int[] ints = new Random(1).ints(2 * DOUBLES, 0, 1 << 20).toArray();
    private final short[] shorts = ElementArray.decode(DataType.INT16, stored.clear());
    private final byte[] bytes = ElementArray.decode(DataType.INT8, stored.clear());

    public MinMaxBenchmark() {
        for (int i = 0; i < floats.length; i++) {
            floats[i] = (float) doubles[i % DOUBLES];
        }
    }

    @Benchmark
    public MinMaxScanner float64() {
        return scan(DataType.FLOAT64, doubles);
    }

    @Benchmark
    public MinMaxScanner float32() {
        return scan(DataType.FLOAT32, floats);
    }

    @Benchmark
    public MinMaxScanner int64() {
        return scan(DataType.INT64, longs);
    }

    @Benchmark
    public MinMaxScanner int32() {
        return scan(DataType.INT32, ints);
    }

    @Benchmark
    public MinMaxScanner int16() {
        return scan(DataType.INT16, shorts);
    }

    @Benchmark
    public MinMaxScanner int8() {
        return scan(DataType.INT8, bytes);
    }

    @Benchmark
    public MinMaxScanner float64InBuffer() {
        MinMaxScanner extremes = new MinMaxScanner(DataType.FLOAT64);
        extremes.scanStored(stored, 0, DOUBLES);
        return extremes;
    }

    private static <A> MinMaxScanner scan(DataType<A, ?> type, A array) {
        MinMaxScanner extremes = new MinMaxScanner(type);
        extremes.scan(array, 0, Array.getLength(array));
        return extremes;
    }
}
