package org.jadios.benchmarks.workload;

import java.util.List;
import java.util.function.DoubleConsumer;

/**
 * A hash of a sequence of doubles, with which the benchmarks check that a contestant read the right values. It adds
 * up a bijection of each value, so one wrong value always changes it. The C++ and Python drivers compute the same hash.
 */
public final class ValueDigest implements DoubleConsumer {
    private static final long ODD = 0x9E3779B97F4A7C15L;

    private long value;
    private long index;

    /** Returns the digest of the right values. */
    public static long expected(List<ArrayTransfer> transfers) {
        ValueDigest digest = new ValueDigest();
        SyntheticField.generate(transfers, digest);
        return digest.value();
    }

    @Override
    public void accept(double element) {
        long mixed = Double.doubleToRawLongBits(element) + index++ * ODD;
        value += (mixed ^ (mixed >>> 32)) * ODD;
    }

    /** Returns the hash of the values so far. */
    public long value() {
        return value;
    }
}
