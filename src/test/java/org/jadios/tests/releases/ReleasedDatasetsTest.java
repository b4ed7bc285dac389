package org.jadios.tests.releases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.jhdf.HdfFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.jadios.Adios;
import org.jadios.Attribute;
import org.jadios.Block;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.Memory;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Variable;
import org.jadios.Verification;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What any release stored opens, whole, in this one. The datasets in {@code resources/releases} are never rewritten. */
class ReleasedDatasetsTest {
    private static final Path RELEASES = Tools.root().resolve("src/test/resources/releases");
    private static final long G = 0x9E3779B97F4A7C15L;

    @TempDir
    Path dir;

    static List<Path> releases() throws IOException {
        try (Stream<Path> releases = Files.list(RELEASES)) {
            return releases.sorted().toList();
        }
    }

    static List<Path> datasets() throws IOException {
        return releases().stream()
                .flatMap(release -> Fixture.NAMES.stream().map(release::resolve))
                .toList();
    }

    @Test
    void theFirstReleaseLeftEachOfItsFormatVersions() throws IOException {
        Path first = RELEASES.resolve("1.0.0");
        assertThat(Files.readString(first.resolve("fixture.bp/md.0"), StandardCharsets.ISO_8859_1)
                        .contains("JADIOSCK\1\0"))
                .as("version 1 of the checksum extension")
                .isTrue();
        assertThat(Files.readString(first.resolve(Fixture.INDEXED + "/data.0"), StandardCharsets.ISO_8859_1)
                                .split("jadiosC1", -1)
                                .length
                        - 1)
                .as("indices of Blosc chunks")
                .isEqualTo(Fixture.COMPRESSED.size());
        try (HdfFile file = new HdfFile(first.resolve("fixture.h5"))) {
            assertThat((long[])
                            file.getByPath("/Step0").getAttribute("jadios_step").getData())
                    .as("the version of the HDF5 layout comes first")
                    .startsWith(1);
        }
    }

    @ParameterizedTest
    @MethodSource("releases")
    void blocksWithAnIndexOfChunksReadWholeAndInPart(Path release) {
        Path dataset = release.resolve(Fixture.INDEXED);
        int[] expected = Fixture.staircase();
        try (ReadEngine in = Adios.open(dataset)) {
            for (String name : Fixture.COMPRESSED.keySet()) {
                Variable<int[]> variable = in.variable(name, DataType.INT32);
                for (int start : new int[] {1_090_000, 520_000, 0}) {
                    int end = start == 0 ? expected.length : start + 10_000;
                    int[] part = in.get(variable, Selection.box(Box.of(new long[] {start}, new long[] {end - start})));
                    assertThat(Arrays.mismatch(part, Arrays.copyOfRange(expected, start, end)))
                            .as("first difference in %s from %d", name, start)
                            .isEqualTo(-1);
                }
            }
        }
        assertThat(Adios.create().declareIO("check").verify(dataset).damage()).isEmpty();
    }

    @Test
    void thisReleaseHasLeftItsOwn() {
        assertThat(RELEASES.resolve(System.getProperty("jadios.version").replace("-SNAPSHOT", "")))
                .isNotEmptyDirectory();
    }

    @ParameterizedTest
    @MethodSource("datasets")
    void everythingReadsAndIsChecked(Path dataset) {
        assertHolds(dataset, Fixture.STEPS);
    }

    @ParameterizedTest
    @MethodSource("datasets")
    void anAppendContinuesIt(Path dataset) throws IOException {
        Path copy = dir.resolve(dataset.getFileName());
        try (Stream<Path> files = Files.walk(dataset)) {
            for (Path file : files.toList()) {
                Files.copy(file, copy.resolve(dataset.relativize(file)));
            }
        }
        Fixture.write(copy, 2, Fixture.STEPS, Fixture.STEPS + 1);
        assertHolds(copy, Fixture.STEPS + 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain.h5", "series.nc"})
    void theOtherLayoutsOfHdf5ReadAndGoOn(String name) throws IOException {
        String layout = Fixture.LAYOUTS.get(name);
        for (Path release : releases().subList(1, releases().size())) {
            Path copy = Files.copy(release.resolve(name), dir.resolve(release.getFileName() + name));
            Fixture.appendInLayout(copy, layout, 1);
            try (ReadEngine in = Adios.open(copy)) {
                assertThat(in.stepCount()).isEqualTo(3);
                for (int step = 0; step < 3; step++) {
                    String group = layout.equals("Plain") ? step + "/" : "";
                    assertThat(in.get(
                                    in.variable(group + "field", DataType.FLOAT64),
                                    Selection.all().atStep(step)))
                            .isEqualTo(Fixture.field(step, 0, 2));
                    assertThat(in.get(in.value(group + "label", DataType.STRING), step))
                            .isEqualTo("stép " + step);
                    assertThat(in.attributes(step).values())
                            .containsExactly(Attribute.of("progress", DataType.INT32, step));
                }
            }
        }
    }

    @Test
    void stringsLossyArraysAndFlagsOfBlocksRead() throws IOException {
        for (Path release : releases().subList(1, releases().size())) {
            for (String name : StringsAndZfpFixture.NAMES) {
                try (ReadEngine in = Adios.open(release.resolve(name))) {
                    assertThat(in.get(in.variable("strings", DataType.STRING), Selection.all()))
                            .containsExactlyElementsOf(StringsAndZfpFixture.STRINGS);
                    Variable<double[]> lossy = in.variable("lossy", DataType.FLOAT64);
                    assertThat(in.operators(lossy, 0)).containsExactly("zfp");
                    assertThat(in.get(lossy, Selection.all()))
                            .containsExactly(StringsAndZfpFixture.wave(), within(StringsAndZfpFixture.ACCURACY));
                    assertThat(in.blocks(in.variable("gaps", DataType.FLOAT64), 0))
                            .extracting(Block::mayHaveNaN)
                            .containsExactly(false, true);
                }
                assertThat(Adios.create()
                                .declareIO("check")
                                .verify(release.resolve(name))
                                .damage())
                        .isEmpty();
            }
        }
    }

    private static void assertHolds(Path dataset, int steps) {
        try (ReadEngine in = Adios.open(dataset)) {
            assertThat(in.stepCount()).isEqualTo(steps);
            assertThat(in.info().notices()).isEmpty();
            assertThat(in.variables()).hasSize(10 + Fixture.ELEMENT_TYPES.size());
            for (int step = 0; step < steps; step++) {
                assertFields(in, step);
                assertRanksParts(in, step);
                assertValuesAndAttributes(in, step);
            }
        }
        Verification verification = Adios.create().declareIO("check").verify(dataset);
        assertThat(verification.damage()).isEmpty();
        assertThat(verification.checkedBytes()).isGreaterThan(steps * 4L * Fixture.ROWS * Fixture.COLUMNS * 8);
    }

    private static void assertFields(ReadEngine in, int step) {
        Selection all = Selection.all().atStep(step);
        double[] expected = Fixture.field(step, 0, Fixture.ROWS);
        for (String name : List.of("plain", "zstd", "lz4", "zlib")) {
            Variable<double[]> field = in.variable("field/" + name, DataType.FLOAT64);
            assertThat(in.get(field, all)).isEqualTo(expected);
            assertThat(in.operators(field, step).isEmpty()).isEqualTo(name.equals("plain"));
            assertThat(in.minMax(field, step).orElseThrow().max().doubleValue())
                    .isEqualTo(expected[expected.length - 1]);
        }
        for (DataType<?, ?> type : Fixture.ELEMENT_TYPES) {
            ByteBuffer bytes = ByteBuffer.allocate(2 * type.size()).order(ByteOrder.LITTLE_ENDIAN);
            in.get(in.variable("types/" + type, type), all, Memory.ofBytes(bytes));
            assertThat(bytes).as("%s", type).isEqualTo(Fixture.elements(type, step));
        }
        Variable<long[]> growing = in.variable("growing", DataType.INT64);
        if (step == 1) {
            assertThat(in.steps(growing)).doesNotContain(1);
        } else {
            long[] holesThenOne = new long[step + 2];
            holesThenOne[step + 1] = Long.MAX_VALUE - step;
            assertThat(in.get(growing, all)).isEqualTo(holesThenOne);
        }
    }

    private static void assertRanksParts(ReadEngine in, int step) {
        int ranks = Fixture.ranks(step);
        Variable<int[]> joined = in.variable("joined", DataType.INT32);
        assertThat(joined.kind()).isEqualTo(Kind.JOINED_ARRAY);
        assertThat(in.get(joined, Selection.all().atStep(step)))
                .isEqualTo(IntStream.range(0, ranks)
                        .flatMap(rank -> IntStream.of(Fixture.particles(step, rank)))
                        .toArray());
        Variable<int[]> local = in.variable("local", DataType.INT32);
        assertThat(in.blocks(local, step)).hasSize(ranks);
        for (int rank = 0; rank < ranks; rank++) {
            Selection block = Selection.block(rank).atStep(step);
            assertThat(in.get(local, block)).isEqualTo(Fixture.particles(step, rank));
            assertThat(in.get(in.value("rank", DataType.INT16), block)).isEqualTo((short) (10 * step + rank));
        }
    }

    private static void assertValuesAndAttributes(ReadEngine in, int step) {
        assertThat(in.get(in.value("time", DataType.FLOAT64), step)).isEqualTo(0.5 * step);
        assertThat(in.get(in.value("label", DataType.STRING), step)).isEqualTo("stép " + step);
        assertThat(in.attributes(step).values())
                .containsExactly(
                        Attribute.ofArray("axes", DataType.STRING, new String[] {"y", "x"}),
                        Attribute.of("field/plain/unit", DataType.STRING, "°C"),
                        Attribute.ofArray("origin", DataType.FLOAT32, new float[] {1.5f, -2}),
                        Attribute.of("progress", DataType.INT32, step));
    }

    /** Follows {@code docs/formats.md}, and uses nothing of the engine. */
    @Test
    void checksumsAreAsTheManualSays() throws IOException {
        Path dataset = dir.resolve("one.bp");
        Adios.write(dataset, "x", DataType.FLOAT64, Fixture.field(0, 0, 2));
        byte[] index = Files.readAllBytes(dataset.resolve("md.idx"));
        ByteBuffer block =
                ByteBuffer.wrap(Files.readAllBytes(dataset.resolve("md.0"))).order(ByteOrder.LITTLE_ENDIAN);
        ByteBuffer data =
                ByteBuffer.wrap(Files.readAllBytes(dataset.resolve("data.0"))).order(ByteOrder.LITTLE_ENDIAN);
        int trailer = block.limit() - 40;

        assertThat(block.getLong(trailer + 8)).isZero();
        assertThat(block.getLong(trailer + 16)).isEqualTo(-1);
        assertThat(new String(block.array(), trailer + 24, 12, StandardCharsets.ISO_8859_1))
                .startsWith("JADIOSCK\1\0\7\0");
        CRC32C crc = new CRC32C();
        crc.update(index, 0, 39);
        crc.update(index, 40, index.length - 40);
        crc.update(block.array(), 0, trailer + 36);
        assertThat(block.getInt(trailer + 36)).isEqualTo((int) crc.getValue());

        int size = 2 * Fixture.COLUMNS * 8;
        long key = block.getLong(trailer) * G * G;
        assertThat(data.limit()).isEqualTo(size + 8);
        for (int page = 0; page < 2; page++) {
            crc.reset();
            crc.update(data.array(), 4096 * page, Math.min(4096, size - 4096 * page));
            assertThat(data.getInt(size + 4 * page))
                    .isEqualTo((int) crc.getValue() ^ (int) (((key + page) * G) >>> 32));
        }
    }
}
