package org.jadios.benchmarks.kernels;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jadios.DataType;
import org.jadios.core.kernel.ElementArray;
import org.jadios.storage.ByteBuilder;
import org.openjdk.jmh.annotations.Benchmark;

/** Measures copies between a caller's array and stored bytes, by {@link ElementArray} and {@link ByteBuilder}. */
public class CopyBenchmark extends ThroughputBenchmark {
    private final ElementArray elements = ElementArray.ofArray(DataType.FLOAT64, Double.BYTES, doubles);
    private final ByteBuffer bigEndian = stored.duplicate().order(ByteOrder.BIG_ENDIAN);
    private final ByteBuffer longDoubles = ByteBuffer.allocateDirect(BYTES).order(ByteOrder.LITTLE_ENDIAN);
    private final ByteBuilder builder = new ByteBuilder();

    public CopyBenchmark() {
        toLongDoubles();
    }

    @Benchmark
    public void toStored() {
        elements.copyOut(0, DOUBLES, stored, 0);
    }

    @Benchmark
    public void fromStored() {
        elements.copyIn(stored, 0, 0, DOUBLES);
    }

    @Benchmark
    public void fromBigEndian() {
        elements.copyIn(bigEndian, 0, 0, DOUBLES);
    }

    @Benchmark
    public void fill() {
        elements.fill(0, DOUBLES, stored);
    }

    @Benchmark
    public final void toLongDoubles() {
        ElementArray.ofArray(DataType.LONG_DOUBLE, 16, doubles).copyOut(0, DOUBLES / 2, longDoubles, 0);
    }

    @Benchmark
    public void fromLongDoubles() {
        ElementArray.ofArray(DataType.LONG_DOUBLE, 16, doubles).copyIn(longDoubles, 0, 0, DOUBLES / 2);
    }

    @Benchmark
    public ByteBuilder buildMetadata() {
        builder.clear();
        for (int i = 0; i < DOUBLES; i++) {
            builder.putLong(i);
        }
        return builder;
    }
}
