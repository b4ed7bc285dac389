package org.jadios.benchmarks.kernels;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jadios.Box;
import org.jadios.benchmarks.workload.ArrayTransfer;
import org.jadios.benchmarks.workload.SyntheticField;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** The base of the JMH benchmarks that process 512 KiB of test data per call. Operations per nanosecond are GB/s. */
@State(Scope.Thread)
@BenchmarkMode(Mode.Throughput)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(ThroughputBenchmark.BYTES)
public abstract class ThroughputBenchmark {
    /** The size of a piece on the write path, which stays in the cache. */
    static final int BYTES = 512 << 10;

    static final int DOUBLES = BYTES / Double.BYTES;

    final ByteBuffer stored = ByteBuffer.allocateDirect(BYTES).order(ByteOrder.LITTLE_ENDIAN);
    final double[] doubles = new double[DOUBLES];

    ThroughputBenchmark() {
        SyntheticField.generate(
                List.of(new ArrayTransfer(0, 0, 1, Box.ofCount(DOUBLES / 256, 256))), stored::putDouble);
        stored.clear().asDoubleBuffer().get(doubles);
    }
}
