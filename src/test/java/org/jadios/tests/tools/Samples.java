package org.jadios.tests.tools;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.Complex;
import org.jadios.DataType;
import org.jadios.Memory;
import org.jadios.Shape;
import org.jadios.ThreadRanks;
import org.jadios.Value;
import org.jadios.Variable;
import org.jadios.WriteEngine;

/** Datasets for the commands to work on. */
final class Samples {
    static final int RANKS = 3;
    static final int STEPS = 3;

    private Samples() {}

    /** Puts one step of a serial dataset. */
    interface Step {
        void put(AdiosIO io, WriteEngine out);
    }

    static Path write(Path path, Step... steps) {
        AdiosIO io = Adios.create().declareIO("sample");
        try (WriteEngine out = io.openWriter(path)) {
            for (Step step : steps) {
                out.beginStep();
                step.put(io, out);
                out.endStep();
            }
        }
        return path;
    }

    /** Writes a dataset whose one variable is the array {@code x}. */
    static <A> Path array(Path path, DataType<A, ?> type, A elements, long... shape) {
        Adios.write(path, "x", type, elements, shape);
        return path;
    }

    static double[] doubles(int count, IntToDoubleFunction element) {
        return IntStream.range(0, count).mapToDouble(element).toArray();
    }

    /** Returns long doubles of 1 plus the given multiples of 2^-63, which a double cannot tell apart. */
    static ByteBuffer justAboveOne(int... ulps) {
        ByteBuffer bytes = ByteBuffer.allocate(16 * ulps.length).order(ByteOrder.LITTLE_ENDIAN);
        for (int ulp : ulps) {
            bytes.putLong(Long.MIN_VALUE + ulp).putLong(16383);
        }
        return bytes.flip();
    }

    /** Writes every kind of variable from three ranks. {@code T[i, j]} is {@code 100 * step + 4 * i + j}. */
    static Path kinds(Path path) {
        ThreadRanks.run(RANKS, comm -> {
            int rank = comm.rank();
            AdiosIO io = Adios.create(comm).declareIO("kinds");
            Variable<double[]> t = io.defineVariable("T", DataType.FLOAT64, Shape.global(6, 4));
            Variable<double[]> grows = io.defineVariable("grows", DataType.FLOAT64, Shape.globalPerStep());
            Variable<double[]> x = io.defineVariable("e/x", DataType.FLOAT64, Shape.joinedRows(2));
            Variable<short[]> columns = io.defineVariable("columns", DataType.UINT16, Shape.joinedAlong(1, 2));
            Variable<int[]> cells = io.defineVariable("cells", DataType.INT32, Shape.local());
            Variable<float[]> holes = io.defineVariable("holes", DataType.FLOAT32, Shape.global(12));
            Variable<double[]> fine = io.defineVariable("fine", DataType.LONG_DOUBLE, Shape.global(RANKS));
            Value<Double> time = io.defineValue("time", DataType.FLOAT64);
            Value<String> phase = io.defineValue("phase", DataType.STRING);
            Value<Complex> z = io.defineValue("z", DataType.COMPLEX128);
            Value<Long> load = io.defineLocalValue("load", DataType.INT64);
            io.defineAttribute("T/unit", "K");
            io.defineArrayAttribute("origin", DataType.FLOAT32, new float[] {0.5f, -1});
            try (WriteEngine out = io.openWriter(path)) {
                for (int step = 0; step < STEPS; step++) {
                    int base = 100 * step + 8 * rank;
                    out.beginStep();
                    io.defineAttribute("stage", DataType.INT32, step / 2);
                    out.put(t, Box.of(new long[] {2L * rank, 0}, new long[] {2, 4}), doubles(8, i -> base + i));
                    out.setShape(grows, RANKS * (step + 1L));
                    out.put(grows, Box.of(rank * (step + 1L), step + 1), doubles(step + 1, i -> base - i));
                    out.put(x, doubles(2 * ((rank + step) % 3), i -> base + i / 4.0));
                    out.put(columns, Box.ofCount(2, 1), new short[] {(short) base, -1});
                    out.put(
                            cells,
                            Box.ofCount(rank + 1, 2),
                            IntStream.range(base, base + 2 * rank + 2).toArray());
                    if (rank == 1) {
                        out.put(cells, Box.ofCount(1, 2), new int[] {-1, -2});
                    }
                    if (step != 1) {
                        float payload = Float.intBitsToFloat(0x7fc01234 + rank);
                        out.put(holes, Box.of(9 - 4L * rank, 2), new float[] {payload, -0f});
                    }
                    out.put(fine, Box.of(rank, 1), Memory.ofBytes(justAboveOne(rank + step)));
                    out.put(load, (long) base);
                    if (rank == 0) {
                        out.put(time, step / 4.0);
                        out.put(phase, step == 0 ? "" : "é " + step);
                        out.put(z, new Complex(step, -1));
                    }
                    out.endStep();
                }
            }
        });
        return path;
    }

    /** Flips the lowest bit of the only stored double that has the given value. */
    static void flip(Path dataset, double value) throws IOException {
        for (String name : Cli.names(dataset)) {
            byte[] bytes = Files.readAllBytes(dataset.resolve(name));
            ByteBuffer view = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
            for (int i = 0; name.startsWith("data.") && i + Double.BYTES <= bytes.length; i++) {
                if (view.getDouble(i) == value) {
                    bytes[i] ^= 1;
                    Files.write(dataset.resolve(name), bytes);
                    return;
                }
            }
        }
        throw new AssertionError(value + " is not stored in " + dataset);
    }
}
