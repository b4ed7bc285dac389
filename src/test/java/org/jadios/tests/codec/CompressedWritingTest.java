package org.jadios.tests.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.jadios.DataType.FLOAT32;
import static org.jadios.DataType.FLOAT64;
import static org.jadios.DataType.INT32;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.Communicator;
import org.jadios.DamagedException;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.ThreadRanks;
import org.jadios.UsageException;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.tests.support.Log;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** zfp in both engines, and HDF5's zstd and Blosc filters: on several ranks, with append, and where zfp must give up. */
@Timeout(60)
class CompressedWritingTest {
    private static final Wave WAVE = new Wave(21, 45, 50);
    private static final Map<String, String> ACCURACY = Map.of("accuracy", "0.01");

    @TempDir
    Path dir;

    private static AdiosIO io(Communicator comm, Path dataset, String operator, Map<String, String> parameters) {
        AdiosIO io = Adios.create(comm).declareIO("sim");
        io.setParameter("Durability", "None");
        if (dataset.endsWith("plain.h5")) {
            io.setParameter("Layout", "Plain");
        }
        io.addOperation("T", operator, parameters);
        return io;
    }

    private static void append(Path dataset, int ranks, String operator, Map<String, String> parameters) {
        ThreadRanks.run(ranks, comm -> {
            AdiosIO io = io(comm, dataset, operator, parameters);
            try (WriteEngine out = io.openAppender(dataset)) {
                WAVE.put(out, WAVE.define(io, "T"), out.beginStep(), comm);
                out.endStep();
            }
        });
    }

    private static double[] read(Path dataset, long step) {
        try (ReadEngine in = Adios.open(dataset)) {
            return in.get(variable(in), Selection.all().atStep(step));
        }
    }

    private static Variable<double[]> variable(ReadEngine in) {
        return in.variable(in.variables().get(0).name(), FLOAT64);
    }

    @ParameterizedTest
    @CsvSource({
        "a.bp, zfp, accuracy, 0.01, zfp, 0.01",
        "a.bp, zfp, precision, 24, zfp, 0.001",
        "a.bp, zfp, rate, 12, zfp, 0.001",
        "a.h5, zfp, accuracy, 0.01, zfp, 0.01",
        "a.nc, zfp, accuracy, 0.01, zfp, 0.01",
        "a.nc, zfp, rate, 12, zfp, 0.001",
        "plain.h5, zfp, precision, 24, zfp, 0.001",
        "a.h5, zstd, hdf5filter, zstd, shuffle zstd, 0",
        "a.nc, zstd, hdf5filter, zstd, shuffle zstd, 0",
        "a.nc, zstd, hdf5filter, blosc, blosc, 0",
        "plain.h5, zstd, hdf5filter, blosc, blosc, 0"
    })
    void ranksAndAppendsKeepTheBound(
            String name, String operator, String key, String value, String filters, double bound) {
        Path dataset = dir.resolve(name);
        int steps = name.equals("plain.h5") ? 1 : 2;
        try (Log log = new Log()) {
            for (int step = 0; step < steps; step++) {
                append(dataset, 3 - step, operator, Map.of(key, value));
            }
            assertThat(log.lines()).isEmpty();
        }
        for (int step = 0; step < steps; step++) {
            assertThat(WAVE.error(step, read(dataset, step))).isBetween(bound / 1e4, bound);
            try (ReadEngine in = Adios.open(dataset)) {
                assertThat(in.operators(variable(in), step)).containsExactlyInAnyOrder(filters.split(" "));
            }
        }
        assertThat(Adios.create().declareIO("check").verify(dataset).damage()).isEmpty();
    }

    @Test
    void aChunkThatRanksShareIsCompressedOnce() throws IOException {
        // The first of its two chunks is larger than a piece.
        Wave wide = new Wave(5, 150, 201);
        for (int ranks : new int[] {1, 3}) {
            Path dataset = dir.resolve(ranks + ".h5");
            ThreadRanks.run(ranks, comm -> {
                AdiosIO io = io(comm, dataset, "zfp", ACCURACY);
                try (WriteEngine out = io.openWriter(dataset)) {
                    wide.put(out, wide.define(io, "T"), out.beginStep(), comm);
                    out.endStep();
                }
            });
        }
        assertThat(wide.error(0, read(dir.resolve("3.h5"), 0))).isLessThanOrEqualTo(0.01);
        assertThat(Arrays.mismatch(read(dir.resolve("3.h5"), 0), read(dir.resolve("1.h5"), 0)))
                .isEqualTo(-1);
        assertThat(Files.size(dir.resolve("3.h5"))).isLessThan(2L * wide.values(0).length);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.bp", "a.h5"})
    void localAndSparseArraysOfFloatsKeepTheBound(String name) {
        Path dataset = dir.resolve(name);
        float[] values = new float[3000];
        for (int i = 0; i < values.length; i++) {
            values[i] = (float) Math.sqrt(i + 1);
        }
        Box place = Box.of(new long[] {7, 5_000_003}, new long[] {3, 1000});
        try (Log unused = new Log()) {
            ThreadRanks.run(2, comm -> {
                AdiosIO io = io(comm, dataset, "zfp", ACCURACY);
                io.addOperation("sparse", "zfp", ACCURACY);
                Variable<float[]> sparse = io.defineVariable("sparse", FLOAT32, Shape.global(100, 10_000_000));
                try (WriteEngine out = io.openWriter(dataset)) {
                    out.beginStep();
                    out.putDeferred(io.defineVariable("T", FLOAT32, Shape.local()), Box.ofCount(30, 100), values);
                    if (comm.rank() == 1) {
                        out.put(sparse, place, values);
                    }
                    out.endStep();
                }
            });
        }
        try (ReadEngine in = Adios.open(dataset)) {
            assertThat(in.get(in.variable("T", FLOAT32), Selection.block(1)))
                    .isNotEqualTo(values)
                    .containsExactly(values, within(0.01f));
            Variable<float[]> sparse = in.variable("sparse", FLOAT32);
            assertThat(in.get(sparse, Selection.box(place))).containsExactly(values, within(0.01f));
            assertThat(in.get(sparse, Selection.box(Box.of(new long[] {7, 5_000_000}, new long[] {3, 3}))))
                    .containsOnly(0);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.bp", "a.h5", "a.nc", "plain.h5"})
    void whatZfpCannotBoundIsStoredExactlyWithAWarning(String name) {
        for (double odd : new double[] {Double.NaN, Double.NEGATIVE_INFINITY, 1e36}) {
            Path dataset = dir.resolve(name);
            double[] values = WAVE.values(0);
            values[values.length - 1] = odd;
            AdiosIO io = io(Communicator.self(), dataset, "zfp", ACCURACY);
            io.setParameter("MaxBufferSize", "1");
            try (Log log = new Log();
                    WriteEngine out = io.openWriter(dataset)) {
                out.beginStep();
                int[] next = {0};
                out.putPieces(WAVE.define(io, "T"), Box.ofCount(WAVE.shape()), (first, into) -> {
                    while (into.hasRemaining()) {
                        into.putDouble(values[next[0]++]);
                    }
                });
                out.endStep();
                assertThat(log.lines()).singleElement().asString().contains("'T'", "stored exactly");
            }
            double[] read = read(dataset, 0);
            int tail = values.length - 1000;
            assertThat(Arrays.copyOfRange(read, tail, values.length))
                    .isEqualTo(Arrays.copyOfRange(values, tail, values.length));
            assertThat(IntStream.range(0, tail).allMatch(i -> Math.abs(read[i] - values[i]) <= 0.01))
                    .isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.bp", "a.h5", "a.nc"})
    void holesStayZeroAndIntegersAndEmptyBlocksStayExact(String name) {
        Path dataset = dir.resolve(name);
        AdiosIO io = io(Communicator.self(), dataset, "zfp", ACCURACY);
        io.addOperation("id", "zfp", Map.of("rate", "2"));
        Variable<double[]> t = io.defineVariable("T", FLOAT64, Shape.global(8));
        int[] ids = {1, Integer.MAX_VALUE, -7};
        try (Log log = new Log();
                WriteEngine out = io.openWriter(dataset)) {
            out.beginStep();
            out.put(t, Box.of(0, 2), new double[] {Math.PI, -Math.E});
            out.put(t, Box.of(2, 0), new double[0]);
            out.put(io.defineVariable("id", INT32, Shape.global(3)), ids);
            out.endStep();
            assertThat(log.lines()).anyMatch(line -> line.contains("only") && line.contains("float"));
        }
        double[] read = Adios.read(dataset, "T", FLOAT64);
        assertThat(Math.abs(read[0] - Math.PI) + Math.abs(read[1] + Math.E)).isLessThan(0.02);
        assertThat(Arrays.copyOfRange(read, 2, 8)).containsOnly(0);
        assertThat(Adios.read(dataset, "id", INT32)).isEqualTo(ids);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.h5", "a.nc", "plain.h5"})
    void aBoxOfAnHdf5ChunkAtARateEqualsThatPartOfTheWholeAndIsVerified(String name) throws IOException {
        Path dataset = dir.resolve(name);
        append(dataset, 2, "zfp", Map.of("rate", "12"));
        double[] all = read(dataset, 0);
        Selection row = Selection.box(Box.of(new long[] {5, 6, 7}, new long[] {1, 1, 9}));
        int first = (5 * 45 + 6) * 50 + 7;
        try (ReadEngine in = Adios.open(dataset)) {
            assertThat(in.get(variable(in), row)).isEqualTo(Arrays.copyOfRange(all, first, first + 9));
        }
        byte[] file = Files.readAllBytes(dataset);
        file[file.length / 2] ^= 1;
        Files.write(dataset, file);
        assertThatThrownBy(() -> read(dataset, 0))
                .isInstanceOf(DamagedException.class)
                .hasMessageContaining("checksum");
    }

    @Test
    void aHoleStaysZeroWhereAnOverlapMakesUpForItsSize() {
        Path dataset = dir.resolve("a.h5");
        AdiosIO io = io(Communicator.self(), dataset, "zfp", ACCURACY);
        Variable<double[]> t = io.defineVariable("T", FLOAT64, Shape.global(4));
        try (Log unused = new Log();
                WriteEngine out = io.openWriter(dataset)) {
            out.beginStep();
            out.put(t, Box.of(0, 2), new double[] {Math.PI, -Math.E});
            out.put(t, Box.of(1, 2), new double[] {7.123, 0.456});
            out.endStep();
        }
        assertThat(read(dataset, 0)[3]).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.bp", "a.h5"})
    void aRateThatHoldsOnlyTheExponentDoesNotTurnAnArrayIntoZeros(String name) {
        Path dataset = dir.resolve(name);
        AdiosIO io = io(Communicator.self(), dataset, "zfp", Map.of("rate", "3"));
        Wave line = new Wave(100);
        try (Log log = new Log();
                WriteEngine out = io.openWriter(dataset)) {
            line.put(out, line.define(io, "T"), out.beginStep(), Communicator.self());
            out.endStep();
            assertThat(log.lines()).singleElement().asString().contains("'T'", "stored exactly");
        }
        assertThat(read(dataset, 0)).isEqualTo(line.values(0));
    }

    @Test
    void aNetcdfAppendNeverLosesMoreThanItAskedFor() {
        Path dataset = dir.resolve("a.nc");
        append(dataset, 1, "zfp", ACCURACY);
        try (Log log = new Log()) {
            append(dataset, 2, "zfp", Map.of("accuracy", "1e-9"));
            append(dataset, 1, "zstd", Map.of());
            assertThat(log.lines()).hasSize(2).allMatch(line -> line.contains("begun with other filters"));
        }
        append(dataset, 1, "zfp", ACCURACY);
        assertThat(List.of(WAVE.error(1, read(dataset, 1)), WAVE.error(2, read(dataset, 2))))
                .containsOnly(0.0);
        assertThat(WAVE.error(3, read(dataset, 3))).isBetween(1e-6, 0.01);
    }

    @Test
    void hdf5RefusesRanksThatAskForDifferentLosses() {
        Path dataset = dir.resolve("a.h5");
        assertThatThrownBy(() -> ThreadRanks.run(2, comm -> {
                    AdiosIO io = io(comm, dataset, "zfp", Map.of("accuracy", comm.rank() == 0 ? "1" : "0.001"));
                    try (WriteEngine out = io.openWriter(dataset)) {
                        WAVE.put(out, WAVE.define(io, "T"), out.beginStep(), comm);
                        out.endStep();
                    }
                }))
                .hasMessageContaining("different operations on 'T'");
    }

    @Test
    void parametersAreChecked() {
        AdiosIO io = Adios.create().declareIO("sim");
        for (Map<String, String> bad : List.of(Map.<String, String>of(), Map.of("rate", "8", "accuracy", "1"))) {
            assertThatThrownBy(() -> io.addOperation("T", "zfp", bad))
                    .isInstanceOf(UsageException.class)
                    .hasMessageContaining("exactly one of the parameters accuracy, precision and rate");
        }
        for (String accuracy : List.of("0", "-1", "NaN", "1e999", "1f")) {
            assertThatThrownBy(() -> io.addOperation("T", "zfp", Map.of("accuracy", accuracy)))
                    .isInstanceOf(UsageException.class)
                    .hasMessageContaining("must be a number from");
        }
        assertThatThrownBy(() -> io.addOperation("T", "blosc", Map.of("compressor", "lz4", "hdf5filter", "zstd")))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("unless the compressor is zstd");
    }
}
