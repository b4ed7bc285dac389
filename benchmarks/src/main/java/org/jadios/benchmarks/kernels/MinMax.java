package org.jadios.benchmarks.kernels;

import java.lang.reflect.Array;
import java.util.Random;
import org.jadios.DataType;
import org.jadios.core.kernel.Elements;
import org.jadios.core.kernel.Extremes;
import org.openjdk.jmh.annotations.Benchmark;

/** {@link Extremes}, for each width of element. */
public class MinMax extends Piece {
    private final float[] floats = new float[2 * DOUBLES];
    private final long[] longs = new Random(1).longs(DOUBLES, 0, 1 << 20).toArray();
    private final int[] ints = new Random(1).ints(2 * DOUBLES, 0, 1 << 20).toArray();
    private final short[] shorts = Elements.decode(DataType.INT16, stored.clear());
    private final byte[] bytes = Elements.decode(DataType.INT8, stored.clear());

    public MinMax() {
        for (int i = 0; i < floats.length; i++) {
            floats[i] = (float) doubles[i % DOUBLES];
        }
    }

    @Benchmark
    public Extremes float64() {
        return scan(DataType.FLOAT64, doubles);
    }

    @Benchmark
    public Extremes float32() {
        return scan(DataType.FLOAT32, floats);
    }

    @Benchmark
    public Extremes int64() {
        return scan(DataType.INT64, longs);
    }

    @Benchmark
    public Extremes int32() {
        return scan(DataType.INT32, ints);
    }

    @Benchmark
    public Extremes int16() {
        return scan(DataType.INT16, shorts);
    }

    @Benchmark
    public Extremes int8() {
        return scan(DataType.INT8, bytes);
    }

    @Benchmark
    public Extremes float64InBuffer() {
        Extremes extremes = new Extremes(DataType.FLOAT64);
        extremes.scanStored(stored, 0, DOUBLES);
        return extremes;
    }

    private static <A> Extremes scan(DataType<A, ?> type, A array) {
        Extremes extremes = new Extremes(type);
        extremes.scan(array, 0, Array.getLength(array));
        return extremes;
    }
}
