package org.jadios.cli.testing;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Block;
import org.jadios.Box;
import org.jadios.Complex;
import org.jadios.DataType;
import org.jadios.Memory;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.ThreadRanks;
import org.jadios.Value;
import org.jadios.Variable;
import org.jadios.WriteEngine;

/** Writes, damages and describes the datasets that the tests of the commands work on. */
public final class Samples {
    public static final int RANKS = 3;
    public static final int STEPS = 3;

    /** The name of an attribute that {@link #oddNames} writes. */
    public static final String ODD_NAME = "q\"\\\n[0]é";

    private Samples() {}

    /** Puts one step of a serial dataset. */
    public interface Step {
        void put(AdiosIO io, WriteEngine out);
    }

    public static Path write(Path path, Step... steps) {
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
    public static <A> Path array(Path path, DataType<A, ?> type, A elements, long... shape) {
        Adios.write(path, "x", type, elements, shape);
        return path;
    }

    public static double[] doubles(int count, IntToDoubleFunction element) {
        return IntStream.range(0, count).mapToDouble(element).toArray();
    }

    /** Returns long doubles of 1 plus the given multiples of 2^-63, which a double cannot tell apart. */
    public static ByteBuffer justAboveOne(int... ulps) {
        ByteBuffer bytes = ByteBuffer.allocate(16 * ulps.length).order(ByteOrder.LITTLE_ENDIAN);
        for (int ulp : ulps) {
            bytes.putLong(Long.MIN_VALUE + ulp).putLong(16383);
        }
        return bytes.flip();
    }

    /** Writes every kind of variable from three ranks. {@code T[i, j]} is {@code 100 * step + 4 * i + j}. */
    public static Path kinds(Path path) {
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
    public static void flip(Path dataset, double value) throws IOException {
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

    /** Writes three steps whose names and values need escapes, and whose variables skip steps. */
    public static Path oddNames(Path dataset) {
        AdiosIO io = Adios.create().declareIO("test");
        io.defineAttribute(ODD_NAME, "tab\t\"");
        io.defineAttribute("z", DataType.COMPLEX64, new Complex(0.1f, -2));
        io.defineArrayAttribute("big", DataType.UINT64, new long[] {-1});
        Variable<double[]> field = io.defineVariable("température", DataType.FLOAT64, Shape.global(2, 2));
        Variable<byte[]> cells = io.defineVariable("cells[0]", DataType.UINT8, Shape.local());
        Value<String> label = io.defineValue("label", DataType.STRING);
        try (WriteEngine out = io.openWriter(dataset)) {
            for (int step = 0; step < 3; step++) {
                out.beginStep();
                if (step != 1) {
                    out.put(field, new double[] {step, 0.1, Double.NaN, 1 / 3.0});
                    out.put(cells, Arrays.copyOf(new byte[] {-1}, 1 + step));
                } else {
                    out.put(label, "once");
                }
                out.endStep();
            }
        }
        return dataset;
    }

    /** Returns what a writer leaves that dies after two steps: a copy of its files from before it closed. */
    public static Path crashedWriter(Path dir) throws IOException {
        Path live = dir.resolve("live.bp");
        Path dead = Files.createDirectory(dir.resolve("dead.bp"));
        AdiosIO io = Adios.create().declareIO("dies");
        // Both steps are on disk, so missing bytes are damage and not the trace of a power cut.
        io.setParameter("Durability", "Step");
        Variable<double[]> x = io.defineVariable("x", DataType.FLOAT64, Shape.global(10_000));
        try (WriteEngine out = io.openWriter(live)) {
            for (int step = 0; step < 2; step++) {
                out.beginStep();
                out.put(x, doubles(10_000, i -> i));
                out.endStep();
            }
            for (String name : Cli.names(live)) {
                Files.copy(live.resolve(name), dead.resolve(name));
            }
        }
        return dead;
    }

    /** Lists all that a conversion keeps, block boundaries and stored bytes included, which diff does not see. */
    public static List<String> contents(Path dataset) {
        List<String> lines = new ArrayList<>();
        try (ReadEngine in = Adios.open(dataset)) {
            for (long step = 0; step < in.stepCount(); step++) {
                lines.add(step + " " + in.attributes(step));
                for (Variable<?> variable : in.variables(step)) {
                    String lead = step + " " + variable.name() + " " + variable.type() + " ";
                    Selection all = Selection.all().atStep(step);
                    if (variable.kind().isValue() || variable.name().equals("load")) {
                        lines.add(lead + Arrays.deepToString(new Object[] {in.get(variable, all)}));
                        continue;
                    }
                    lines.add(lead + in.definition(variable, step));
                    for (Block block : in.blocks(variable, step)) {
                        ByteBuffer bytes = ByteBuffer.allocate(
                                        (int) block.box().elementCount() * variable.elementSize())
                                .order(ByteOrder.LITTLE_ENDIAN);
                        in.get(variable, Selection.block(block.number()).atStep(step), Memory.ofBytes(bytes));
                        lines.add(lead + block.box() + " " + HexFormat.of().formatHex(bytes.array()));
                    }
                }
            }
        }
        return lines;
    }
}
