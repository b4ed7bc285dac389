package org.jadios.benchmarks.workload;

import java.util.List;
import java.util.function.DoubleConsumer;

/**
 * A hash of a sequence of doubles, with which the benchmarks check that a contestant read the right values. Each update
 * is a bijection, so one wrong value always changes it. {@code adios2_driver.cpp} computes the same hash.
 */
public final class ValueDigest implements DoubleConsumer {
    private long value;

    /** Returns the digest of the right values. */
    public static long expected(List<ArrayTransfer> transfers) {
        ValueDigest digest = new ValueDigest();
        SyntheticField.generate(transfers, digest);
        return digest.value();
    }

    @Override
    public void accept(double element) {
        value = Long.rotateLeft((value + Double.doubleToRawLongBits(element)) * 0x9E3779B97F4A7C15L, 29);
    }

    /** Returns the hash of the values so far. */
    public long value() {
        return value;
    }
}
