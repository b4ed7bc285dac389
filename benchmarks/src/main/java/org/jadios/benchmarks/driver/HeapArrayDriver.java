package org.jadios.benchmarks.driver;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleConsumer;
import org.jadios.benchmarks.workload.ArrayTransfer;

/** The base of the benchmark drivers that keep their data in plain Java arrays, one for each put or get. */
abstract class HeapArrayDriver implements IoDriver {
    final List<ArrayTransfer> transfers;
    final double[][] arrays;

    HeapArrayDriver(List<ArrayTransfer> transfers) {
        this.transfers = transfers;
        this.arrays = transfers.stream().map(t -> new double[t.length()]).toArray(double[][]::new);
    }

    @Override
    public final void load(Path rawFile) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocateDirect(1 << 20).order(ByteOrder.nativeOrder());
        DoubleBuffer doubles = bytes.asDoubleBuffer();
        try (FileChannel in = FileChannel.open(rawFile)) {
            for (double[] array : arrays) {
                for (int at = 0; at < array.length; at += doubles.capacity()) {
                    int count = Math.min(doubles.capacity(), array.length - at);
                    bytes.clear().limit(count * Double.BYTES);
                    while (bytes.hasRemaining()) {
                        if (in.read(bytes) < 0) {
                            throw new EOFException(rawFile.toString());
                        }
                    }
                    doubles.get(0, array, at, count);
                }
            }
        }
    }

    @Override
    public final void clear() {
        for (double[] array : arrays) {
            Arrays.fill(array, Double.NaN);
        }
    }

    @Override
    public final void values(DoubleConsumer out) {
        for (double[] array : arrays) {
            for (double value : array) {
                out.accept(value);
            }
        }
    }
}
