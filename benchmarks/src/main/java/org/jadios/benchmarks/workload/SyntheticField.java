package org.jadios.benchmarks.workload;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.function.DoubleConsumer;
import org.jadios.Box;

/**
 * Generates the data of all benchmarks, which resembles a simulation's temperature: waves of amplitude 20 around 300
 * that drift with the step, plus noise of 0.001 that fills the low bits. A value depends only on its variable, step and
 * index.
 */
public final class SyntheticField {
    private static final ByteBuffer PIECE = ByteBuffer.allocateDirect(8 << 20).order(ByteOrder.nativeOrder());

    private SyntheticField() {}

    /** Gives the values of the transfers, in order. */
    public static void generate(List<ArrayTransfer> transfers, DoubleConsumer out) {
        for (ArrayTransfer transfer : transfers) {
            for (int i = 0; i < transfer.stepCount(); i++) {
                generate(transfer.variable(), transfer.step() + i, transfer.box(), out);
            }
        }
    }

    /** Writes the values of the transfers to a new file, as raw doubles. */
    public static synchronized void save(List<ArrayTransfer> transfers, Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            PIECE.clear();
            generate(transfers, value -> {
                if (!PIECE.putDouble(value).hasRemaining()) {
                    drain(channel);
                }
            });
            drain(channel);
        }
    }

    private static void drain(FileChannel channel) {
        try {
            PIECE.flip();
            while (PIECE.hasRemaining()) {
                channel.write(PIECE);
            }
            PIECE.clear();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Gives the values of a box, in row-major order. */
    public static void generate(int variable, int step, Box box, DoubleConsumer out) {
        int last = box.ndim() - 1;
        double phase = 0.1 + 0.37 * variable + 0.03 * step;
        ArrayTransfer.forEachRow(box, index -> {
            double amplitude = 20;
            long seed = mix(((long) variable << 32) + step);
            for (int d = 0; d < last; d++) {
                amplitude *= wave(phase + (double) index[d] * 0.0043 * (d + 1));
                seed = mix(seed + index[d]);
            }
            for (long k = index[last], end = box.end(last); k < end; k++) {
                double noise = (double) mix(seed + k) * 0x1p-63;
                out.accept(300 + amplitude * wave(phase + (double) k * 0.0061) + 0.001 * noise);
            }
        });
    }

    /** Two parabolas that look like a sine of period 1, at a fraction of its cost. */
    private static double wave(double x) {
        double u = 2 * (x - Math.floor(x)) - 1;
        return 4 * u * (1 - Math.abs(u));
    }

    private static long mix(long x) {
        long y = (x + 1) * 0x9E3779B97F4A7C15L;
        y = (y ^ (y >>> 32)) * 0x9E3779B97F4A7C15L;
        return y ^ (y >>> 29);
    }
}
