package org.jadios.tests.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.jadios.DataType.CHAR;
import static org.jadios.DataType.FLOAT32;
import static org.jadios.DataType.FLOAT64;
import static org.jadios.DataType.INT32;
import static org.jadios.DataType.INT64;
import static org.jadios.DataType.STRING;

import io.jhdf.HdfFile;
import io.jhdf.WritableHdfFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.DamagedException;
import org.jadios.MinMax;
import org.jadios.PieceCursor;
import org.jadios.Query;
import org.jadios.QueryPart;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.StreamEngine;
import org.jadios.UsageException;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What small random datasets do not reach: many pieces, precision, kinds of variables, parts and failures. */
class QueryTest {
    @TempDir
    Path dir;

    private Path write(String name, BiConsumer<AdiosIO, WriteEngine> step) {
        AdiosIO io = Adios.create().declareIO("writer");
        io.setParameter("Durability", "None");
        if (name.startsWith("packed")) {
            io.addOperation("v", "zstd", Map.of());
        }
        try (WriteEngine out = io.openWriter(dir.resolve(name))) {
            out.beginStep();
            step.accept(io, out);
            out.endStep();
        }
        return dir.resolve(name);
    }

    /** Writes 0, 1, 2 and so on, plus an offset, in blocks of whole rows. */
    private Path ramp(String name, int blocks, int rows, int columns, int offset) {
        return write(name, (io, out) -> {
            Variable<int[]> v = io.defineVariable("v", INT32, Shape.global((long) blocks * rows, columns));
            for (int block = 0, size = rows * columns; block < blocks; block++) {
                out.put(
                        v,
                        Box.of(new long[] {(long) block * rows, 0}, new long[] {rows, columns}),
                        IntStream.range(offset + block * size, offset + (block + 1) * size)
                                .toArray());
            }
        });
    }

    private static PieceCursor open(Path path, QueryPart part) {
        return Adios.create().declareIO("task").openPart(path, part);
    }

    private static int[] drain(PieceCursor piece) {
        IntStream.Builder all = IntStream.builder();
        try (piece) {
            while (piece.next()) {
                IntStream.of(piece.get("v", INT32)).forEach(all);
            }
        }
        return all.build().toArray();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.bp", "a.h5", "packed.bp", "packed.h5"})
    void aLargeSelectionIsWalkedInPiecesAndInParts(String name) {
        Path path = ramp(name, 3, 501, 1003, 0);
        try (ReadEngine in = Adios.open(path)) {
            Box box = Box.of(new long[] {7, 5}, new long[] {1490, 990});
            for (Selection selection :
                    List.of(Selection.all(), Selection.box(box).strided(3, 2))) {
                int[] expected = IntStream.of(in.get(in.variable("v", INT32), selection))
                        .filter(value -> value > 600_000)
                        .toArray();
                Query query = in.query("v").within(selection).where("v > 600000");
                assertThat(Arrays.mismatch(
                                IntStream.of(drain(query.pieces())).sorted().toArray(), expected))
                        .isEqualTo(-1);
                List<QueryPart> parts = query.split(300_000);
                assertThat(parts).hasSizeGreaterThan(1).allMatch(part -> part.bytes() <= 300_000);
                int[] ofParts = parts.stream()
                        .flatMapToInt(part -> IntStream.of(drain(open(path, part))))
                        .sorted()
                        .toArray();
                assertThat(Arrays.mismatch(ofParts, expected)).isEqualTo(-1);
            }
        }
    }

    @Test
    void skippedAndCertainBlocksAreNotRead() throws IOException {
        Path path = ramp("a.bp", 10, 10, 10, 0);
        Files.write(path.resolve("data.0"), new byte[(int) Files.size(path.resolve("data.0"))]);
        try (ReadEngine in = Adios.open(path)) {
            assertThat(in.query().where("200 <= v < 500 and not isnan(v)").count())
                    .isEqualTo(300);
            assertThatThrownBy(in.query().where("v > 250")::count).isInstanceOf(DamagedException.class);
            try (PieceCursor piece = in.query("v").pieces()) {
                assertThatThrownBy(piece::next).isInstanceOf(DamagedException.class);
                assertThatThrownBy(piece::next).hasMessageContaining("failed");
            }
        }
    }

    @Test
    void aHugeSparseArrayCostsOnlyItsBlocks() {
        Path path = write(
                "a.bp",
                (io, out) -> out.put(
                        io.defineVariable("v", INT32, Shape.global(1L << 28, 1L << 28)),
                        Box.of(new long[] {1L << 27, 9}, new long[] {1, 2}),
                        new int[] {3, 5}));
        try (ReadEngine in = Adios.open(path)) {
            assertThat(in.query().where("ishole(v)").count()).isEqualTo((1L << 56) - 2);
            assertThat(in.query().statistics("v").mean()).isEqualTo(4);
            assertThat(drain(in.query("v").where("not v > 4").pieces())).containsExactly(3);
            assertThatThrownBy(in.query("v").within(Selection.all().failOnHoles())::count)
                    .hasMessageContaining("hole");
        }
    }

    @Test
    void theDeviationKeepsItsDigits() {
        Random random = new Random(3);
        List<IntToDoubleFunction> fields = List.of(
                i -> 1e9 + 1e-3 * random.nextGaussian(),
                i -> i % 16_384 == 0 ? 1e12 : random.nextDouble(),
                i -> i == 0 ? 0 : 1e9 + 0.1,
                i -> 1e-200 * (7 + random.nextGaussian()),
                i -> (i < 16_000 ? 1.7e308 : -1.7e308) * random.nextDouble(0.9, 1),
                i -> i % 1000 == 999 ? Double.NaN : -1e15 + i % 2,
                i -> random.nextBoolean() ? Double.MAX_VALUE : -Double.MAX_VALUE,
                i -> i % 2 == 0 ? Double.MAX_VALUE : -Double.MAX_VALUE,
                i -> 0.1);
        for (IntToDoubleFunction field : fields) {
            double[] values = IntStream.range(0, 20_000).mapToDouble(field).toArray();
            Adios.write(dir.resolve("a.bp"), "v", FLOAT64, values);
            try (ReadEngine in = Adios.open(dir.resolve("a.bp"))) {
                PlainScan.expectMoments(
                        "from " + values[0],
                        in.query().statistics("v"),
                        Arrays.stream(values).filter(Double::isFinite).boxed().toList());
            }
        }
        long[] nanoseconds = random.longs(150_000, 1_700_000_000_000_000_000L, 1_700_000_000_000_000_009L)
                .toArray();
        Adios.write(dir.resolve("a.bp"), "v", INT64, nanoseconds);
        try (ReadEngine in = Adios.open(dir.resolve("a.bp"))) {
            PlainScan.expectMoments(
                    "integers",
                    in.query().statistics("v"),
                    Arrays.stream(nanoseconds).boxed().toList());
        }
    }

    @Test
    void aMeanNearZeroKeepsItsDigitsBesideALargeFirstElement() {
        double[] values = new double[20_000];
        Arrays.fill(values, 1e-3);
        values[0] = 1e9;
        values[1] = -1e9;
        Adios.write(dir.resolve("a.bp"), "v", FLOAT64, values);
        try (ReadEngine in = Adios.open(dir.resolve("a.bp"))) {
            assertThat(in.query().statistics("v").mean()).isCloseTo(19_998e-3 / 20_000, within(1e-9));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.bp", "a.h5"})
    void charsAreTheInt8ThatAdios2StoresSo(String name) {
        Path path =
                write(name, (io, out) -> out.put(io.defineVariable("v", CHAR, Shape.global(3)), new byte[] {-7, 1, 3}));
        try (ReadEngine in = Adios.open(path)) {
            assertThat(in.query().where("v < 2").count()).isEqualTo(2);
            assertThat(in.query().statistics("v").minMax()).contains(new MinMax((byte) -7, (byte) 3));
            assertThat(in.query().statistics("v").mean()).isEqualTo(-1);
            assertThat(in.query().histogram("v", -8, 0, 8)).containsExactly(1, 2);
        }
    }

    @Test
    void aNumberMeansForAFloatWhatItLooksLike() {
        Adios.write(dir.resolve("a.bp"), "v", FLOAT32, new float[] {0.1f, 0, Float.NaN, Float.POSITIVE_INFINITY});
        try (ReadEngine in = Adios.open(dir.resolve("a.bp"))) {
            Map.of(
                            "v == 0.1",
                            1,
                            "v > 0.1",
                            1,
                            "v <= 0.1",
                            2,
                            "not v > 0.1",
                            3,
                            "v != 0.1",
                            3,
                            "v == 1e-50",
                            0,
                            "v == 1e39",
                            0,
                            "v < 1e-999999999",
                            1)
                    .forEach((condition, count) -> assertThat(
                                    in.query().where(condition).count())
                            .as(condition)
                            .isEqualTo((long) count));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.bp", "a.h5"})
    void stringsAndRowsAreDeliveredBesideNumbers(String name) {
        Path path = write(name, (io, out) -> {
            out.put(io.defineVariable("v", INT32, Shape.global(4)), new int[] {1, 9, 8, 7});
            out.put(io.defineVariable("name", STRING, Shape.global(4)), new String[] {"a", "b", "c", "d"});
            out.put(io.defineVariable("xy", FLOAT64, Shape.global(4, 2)), Box.ofCount(3, 2), new double[] {
                0, 1, 2, 3, 4, 5
            });
        });
        try (ReadEngine in = Adios.open(path)) {
            Query query = in.query("name", "xy").where("v != 8");
            for (PieceCursor piece :
                    List.of(query.pieces(), open(path, query.split(1000).get(0)))) {
                try (piece) {
                    assertThat(piece.next()).isTrue();
                    assertThat(piece.get("name", STRING)).containsExactly("a", "b");
                    double[] reused = {-1, -1, -1};
                    piece.get("xy", 1, 1, reused);
                    assertThat(reused).containsExactly(2, 3, -1);
                    assertThatThrownBy(() -> piece.get("v", INT32)).hasMessageContaining("only in the condition");
                    assertThat(piece.next() && piece.isHole("xy") && piece.index(0, 0) == 3)
                            .isTrue();
                    assertThat(piece.next()).isFalse();
                }
            }
            assertThatThrownBy(in.query("v").where("xy > 0")::count)
                    .hasMessageContainingAll(name, "step 0", "[4]", "[4, 2]");
            assertThatThrownBy(in.query().where("name > 0")::count).hasMessageContainingAll("'name'", "string");
            assertThatThrownBy(in.query("w")::count).hasMessageContainingAll(name, "no variable 'w'");
            assertThatThrownBy(() -> in.query().histogram("v", 2, 1)).isInstanceOf(UsageException.class);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.bp", "a.h5"})
    void blocksAndSharesSelectWhatAGetSelects(String name) {
        Path path = write(name, (io, out) -> {
            Variable<int[]> v = io.defineVariable("v", INT32, Shape.local());
            for (int rows : new int[] {3, 0, 4, 5}) {
                out.put(
                        v,
                        Box.ofCount(rows, 2),
                        IntStream.range(100 * rows, 102 * rows).toArray());
            }
        });
        try (ReadEngine in = Adios.open(path)) {
            for (Selection selection : List.of(
                    Selection.block(2),
                    Selection.block(3, Box.of(new long[] {1, 1}, new long[] {4, 1}))
                            .strided(3, 1),
                    Selection.share(0, 1).strided(2, 1),
                    Selection.share(1, 2))) {
                int[] expected = in.get(in.variable("v", INT32), selection);
                Query query = in.query("v").within(selection);
                assertThat(drain(query.pieces())).as("%s", selection).isEqualTo(expected);
                assertThat(drain(open(path, query.split(1000).get(0)))).isEqualTo(expected);
            }
        }
    }

    @Test
    void withoutStepsItTakesThoseThatHaveAllVariablesOrAStreamsCurrentOne() {
        Path path = dir.resolve("a.bp");
        AdiosIO io = Adios.create().declareIO("both");
        Variable<int[]> v = io.defineVariable("v", INT32, Shape.global(1));
        Variable<int[]> rare = io.defineVariable("rare", INT32, Shape.global(1));
        try (WriteEngine out = io.openWriter(path)) {
            for (int step = 0; step < 4; step++) {
                out.beginStep();
                out.put(v, new int[] {step});
                if (step % 2 == 0) {
                    out.put(rare, new int[] {1});
                }
                out.endStep();
            }
        }
        try (ReadEngine in = io.openReader(path);
                StreamEngine stream = io.openStream(path)) {
            Query query = in.query("v").where("rare == 1");
            Selection later = Selection.all().overSteps(1, 3);
            assertThat(drain(query.pieces())).containsExactly(0, 2);
            assertThat(drain(query.within(Selection.all().atLastStep()).pieces()))
                    .containsExactly(2);
            assertThat(drain(query.within(later.overWrittenSteps()).pieces())).containsExactly(2);
            assertThatThrownBy(query.within(later)::count).hasMessageContainingAll("'rare'", "step 1");
            stream.beginStep(Duration.ZERO);
            stream.beginStep(Duration.ZERO);
            assertThat(drain(stream.query("v").pieces())).containsExactly(1);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.bp", "a.h5", "a.nc"})
    void aPartSurvivesAnAppendAndRefusesAnotherRun(String name) {
        Path path = ramp(name, 2, 1, 3, 0);
        QueryPart part;
        try (ReadEngine in = Adios.open(path)) {
            part = in.query("v").split(1000).get(0);
        }
        AdiosIO io = Adios.create().declareIO("appender");
        Variable<int[]> v = io.defineVariable("v", INT32, Shape.global(2, 3));
        try (WriteEngine out = io.openAppender(path)) {
            out.beginStep();
            out.put(v, new int[6]);
            out.endStep();
        }
        assertThat(drain(open(path, part))).containsExactly(0, 1, 2, 3, 4, 5);
        ramp(name, 2, 1, 3, 1);
        assertThatThrownBy(() -> drain(open(path, part)))
                .isInstanceOf(AdiosException.class)
                .hasMessageContaining("overwritten");
    }

    @Test
    void aPartOfAnotherProgramsFileIsTiedToItsTimeAndSize() throws IOException {
        Path path = dir.resolve("foreign.h5");
        try (WritableHdfFile file = HdfFile.write(path)) {
            file.putDataset("v", new int[] {4, 5});
        }
        QueryPart part;
        try (ReadEngine in = Adios.open(path)) {
            part = in.query("/v").split(1000).get(0);
        }
        try (PieceCursor piece = open(path, part)) {
            assertThat(piece.next()).isTrue();
            assertThat(piece.get("/v", INT32)).containsExactly(4, 5);
        }
        Files.setLastModifiedTime(path, FileTime.fromMillis(0));
        assertThatThrownBy(() -> open(path, part)).hasMessageContaining("overwritten");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.bp", "packed.h5"})
    void aPartCarriesOnlyItsOwnBlocks(String name) throws IOException {
        List<Integer> sizes = new ArrayList<>();
        for (int blocks : new int[] {4, 40}) {
            try (ReadEngine in = Adios.open(ramp(name, blocks, 64, 1024, 0))) {
                sizes.add(PlainScan.serialized(in.query("v").split(1 << 19).get(1)).length);
            }
        }
        assertThat(sizes.get(1)).isEqualTo(sizes.get(0));
    }
}
