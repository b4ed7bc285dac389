package org.jadios.benchmarks.driver;

import java.io.EOFException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.LongConsumer;
import org.jadios.Communicator;
import org.jadios.benchmarks.workload.ValueDigest;
import org.jspecify.annotations.Nullable;

/**
 * Does one rank's part of a benchmark job with one I/O library, on a plain Java array for each put or get. Its methods
 * carry out the {@link DriverCommand}s. Until the first timed call, a driver does only what a user's program must.
 */
abstract class IoDriver {
    final DriverPlan plan;
    final double[][] arrays;
    final String[] names;

    /** The ranks of an MPI job, or null in a serial one. */
    final @Nullable Communicator comm;

    long setupNanos;

    /** The answers of the last round, if that was a question. */
    @Nullable
    ValueDigest answers;

    IoDriver(DriverPlan plan, @Nullable Communicator comm) {
        this.plan = plan;
        this.comm = comm;
        this.arrays = new double[plan.transfers.length][];
        for (int i = 0; i < arrays.length; i++) {
            arrays[i] = new double[plan.isQuestion ? 0 : plan.transfers[i].length()];
        }
        this.names = new String[plan.variables];
        for (int i = 0; i < names.length; i++) {
            names[i] = "v" + i;
        }
    }

    abstract long write(Path dataset) throws IOException, InterruptedException;

    abstract long read(Path dataset) throws IOException, InterruptedException;

    long emit(Path dataset) {
        throw new UnsupportedOperationException("This contestant has no steps");
    }

    void follow(Path dataset, LongConsumer arrival) {
        throw new UnsupportedOperationException("This contestant has no steps");
    }

    /** Waits for the other ranks, and returns the clock. */
    final long startTogether() {
        if (comm != null) {
            comm.barrier();
        }
        return Clock.start();
    }

    /** Is loaded just before the first call, which marks that in the JVM's log of classes. */
    static final class Clock {
        private Clock() {}

        static long start() {
            return System.nanoTime();
        }
    }

    final void load(String rawFile) throws IOException {
        try (InputStream in = new FileInputStream(rawFile)) {
            ByteBuffer bytes = ByteBuffer.allocate(1 << 16).order(ByteOrder.nativeOrder());
            for (double[] array : arrays) {
                fill(array, in, bytes);
            }
        }
    }

    final double largestError(String rawFile) throws IOException {
        double largest = 0;
        try (InputStream in = new FileInputStream(rawFile)) {
            ByteBuffer bytes = ByteBuffer.allocate(1 << 16).order(ByteOrder.nativeOrder());
            for (double[] array : arrays) {
                double[] original = new double[array.length];
                fill(original, in, bytes);
                for (int i = 0; i < array.length; i++) {
                    largest = Math.max(largest, Math.abs(array[i] - original[i]));
                }
            }
        }
        return largest;
    }

    final void clear() {
        answers = null;
        for (double[] array : arrays) {
            Arrays.fill(array, Double.NaN);
        }
    }

    final long digest() {
        if (answers != null) {
            return answers.value();
        }
        ValueDigest digest = new ValueDigest();
        for (double[] array : arrays) {
            for (double value : array) {
                digest.accept(value);
            }
        }
        return digest.value();
    }

    @SuppressWarnings("ByteBufferBackingArray") // The buffer wraps a whole array.
    private static void fill(double[] array, InputStream in, ByteBuffer bytes) throws IOException {
        DoubleBuffer doubles = bytes.asDoubleBuffer();
        for (int at = 0; at < array.length; at += doubles.capacity()) {
            int count = Math.min(doubles.capacity(), array.length - at);
            if (in.readNBytes(bytes.array(), 0, count * Double.BYTES) < count * Double.BYTES) {
                throw new EOFException("The raw file is too short");
            }
            doubles.get(0, array, at, count);
        }
    }
}
