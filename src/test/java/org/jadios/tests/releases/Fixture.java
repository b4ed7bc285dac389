package org.jadios.tests.releases;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Attribute;
import org.jadios.Box;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.Memory;
import org.jadios.Shape;
import org.jadios.ThreadRanks;
import org.jadios.Variable;
import org.jadios.WriteEngine;

/**
 * The content of the datasets that each release leaves for all later ones to read. Every value follows from the step
 * and the rank. What is here must never change: a release that can store more gets a class of its own.
 */
public final class Fixture {
    static final List<String> NAMES = List.of("fixture.bp", "fixture.h5");

    /** The files in the other layouts of HDF5, which releases from 2.0.0 on have. */
    static final Map<String, String> LAYOUTS = Map.of("plain.h5", "Plain", "series.nc", "NetCDF");

    static final int STEPS = 3;
    static final int COLUMNS = 300;
    static final int ROWS = 6;
    static final List<DataType<?, ?>> ELEMENT_TYPES = DataType.all().subList(0, 16).stream()
            .filter(type -> type.size() > 0)
            .toList();
    static final Map<String, Map<String, String>> COMPRESSED = Map.of(
            "zstd", Map.of("compressor", "zstd"),
            "lz4", Map.of("compressor", "lz4", "doshuffle", "BLOSC_BITSHUFFLE"),
            "zlib", Map.of("compressor", "zlib", "doshuffle", "BLOSC_NOSHUFFLE"));

    /** A BP5 dataset with one compressed block per codec, each long enough to end with an index of its chunks. */
    static final String INDEXED = "indexed.bp";

    private Fixture() {}

    /** Writes the datasets into the folder that the argument names, which must be new or empty. */
    public static void main(String[] args) {
        for (String name : NAMES) {
            write(Path.of(args[0], name), 3, 0, STEPS - 1);
            write(Path.of(args[0], name), 2, STEPS - 1, STEPS);
        }
        writeIndexed(Path.of(args[0], INDEXED));
        LAYOUTS.forEach((name, layout) -> appendInLayout(Path.of(args[0], name), layout, 2));
    }

    /** Appends steps to an HDF5 file in one of the {@link #LAYOUTS}. Each has an array, a value and an attribute. */
    static void appendInLayout(Path file, String layout, int steps) {
        for (int i = 0; i < steps; i++) {
            AdiosIO io = Adios.create().declareIO("fixture");
            io.setParameter("Layout", layout);
            try (WriteEngine out = io.openAppender(file)) {
                int step = (int) out.beginStep();
                String group = layout.equals("Plain") ? step + "/" : "";
                io.defineAttribute("progress", DataType.INT32, step);
                out.put(
                        io.defineVariable(group + "field", DataType.FLOAT64, Shape.global(2, COLUMNS)),
                        field(step, 0, 2));
                out.put(io.defineValue(group + "label", DataType.STRING), "stép " + step);
                out.endStep();
            }
        }
    }

    /** Returns the 4.4 MB of each block in {@link #INDEXED}. They compress well, and differ from chunk to chunk. */
    static int[] staircase() {
        return IntStream.range(0, 1_100_000).map(i -> i / 50_000).toArray();
    }

    private static void writeIndexed(Path dataset) {
        AdiosIO io = Adios.create().declareIO("fixture");
        COMPRESSED.forEach((name, parameters) -> io.addOperation(name, "blosc", parameters));
        int[] values = staircase();
        try (WriteEngine out = io.openWriter(dataset)) {
            out.beginStep();
            for (String name : new TreeSet<>(COMPRESSED.keySet())) {
                out.put(
                        io.defineVariable(name, DataType.INT32, Shape.global(values.length)),
                        Box.ofCount(values.length),
                        values);
            }
            out.endStep();
        }
    }

    /** Returns how many ranks wrote a step. The last step is an append. */
    static int ranks(int step) {
        return step < STEPS - 1 ? 3 : 2;
    }

    static double[] field(int step, int firstRow, int rows) {
        return IntStream.range(firstRow * COLUMNS, (firstRow + rows) * COLUMNS)
                .mapToDouble(i -> 0.25 * i - 1000 * step)
                .toArray();
    }

    /** Returns a rank's rows of three, of which rank 1 has none in step 0. */
    static int[] particles(int step, int rank) {
        return IntStream.range(0, 3 * Math.abs(rank - 1 + 2 * step))
                .map(i -> 1000 * step + 100 * rank + i)
                .toArray();
    }

    /** Returns two elements of a type as stored bytes, which are valid numbers in every type. */
    static ByteBuffer elements(DataType<?, ?> type, int step) {
        ByteBuffer bytes = ByteBuffer.allocate(2 * type.size()).order(ByteOrder.LITTLE_ENDIAN);
        for (int i = 0; i < bytes.limit(); i++) {
            bytes.put(i, (byte) (type == DataType.LONG_DOUBLE && i % 16 > 9 ? 0 : 0xa1 + i + step));
        }
        return bytes;
    }

    /** Writes the steps from the first up to the end, appending unless the first is 0. */
    static void write(Path dataset, int ranks, int first, int end) {
        ThreadRanks.run(ranks, comm -> {
            AdiosIO io = Adios.create(comm).declareIO("fixture");
            io.setParameter("NumAggregators", "2");
            define(io);
            try (WriteEngine out = first == 0 ? io.openWriter(dataset) : io.openAppender(dataset)) {
                for (int step = first; step < end; step++) {
                    io.defineAttribute("progress", DataType.INT32, step);
                    out.beginStep();
                    put(io, out, comm, step);
                    out.endStep();
                }
            }
        });
    }

    private static void define(AdiosIO io) {
        io.defineVariable("field/plain", DataType.FLOAT64, Shape.global(ROWS, COLUMNS));
        COMPRESSED.forEach((name, parameters) -> {
            io.defineVariable("field/" + name, DataType.FLOAT64, Shape.global(ROWS, COLUMNS));
            io.addOperation("field/" + name, "blosc", parameters);
        });
        io.defineVariable("joined", DataType.INT32, Shape.joinedRows(3));
        io.defineVariable("local", DataType.INT32, Shape.local());
        io.defineVariable("growing", DataType.INT64, Shape.globalPerStep());
        ELEMENT_TYPES.forEach(type -> io.defineVariable("types/" + type, type, Shape.global(2)));
        io.defineValue("time", DataType.FLOAT64);
        io.defineValue("label", DataType.STRING);
        io.defineLocalValue("rank", DataType.INT16);
        io.defineAttribute("field/plain/unit", "°C");
        io.defineAttribute(Attribute.ofArray("axes", DataType.STRING, new String[] {"y", "x"}));
        io.defineAttribute(Attribute.ofArray("origin", DataType.FLOAT32, new float[] {1.5f, -2}));
    }

    private static void put(AdiosIO io, WriteEngine out, Communicator comm, int step) {
        int rank = comm.rank();
        int rows = ROWS / comm.size();
        Box mine = Box.of(new long[] {(long) rank * rows, 0}, new long[] {rows, COLUMNS});
        out.put(io.variable("field/plain", DataType.FLOAT64), mine, field(step, rank * rows, rows));
        for (String name : new TreeSet<>(COMPRESSED.keySet())) {
            out.putDeferred(io.variable("field/" + name, DataType.FLOAT64), mine, field(step, rank * rows, rows));
        }
        out.put(io.variable("joined", DataType.INT32), particles(step, rank));
        out.put(io.variable("local", DataType.INT32), particles(step, rank));
        out.put(io.value("rank", DataType.INT16), (short) (10 * step + rank));
        if (rank == 1) {
            out.put(io.value("time", DataType.FLOAT64), 0.5 * step);
            out.put(io.value("label", DataType.STRING), "stép " + step);
            ELEMENT_TYPES.forEach(
                    type -> out.put(io.variable("types/" + type, type), Memory.ofBytes(elements(type, step))));
        }
        if (rank == 0 && step != 1) {
            Variable<long[]> growing = io.variable("growing", DataType.INT64);
            out.setShape(growing, step + 2);
            out.put(growing, Box.of(new long[] {step + 1}, new long[] {1}), new long[] {Long.MAX_VALUE - step});
        }
    }
}
