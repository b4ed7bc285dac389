package org.jadios.tests.older;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.Attribute;
import org.jadios.Block;
import org.jadios.Box;
import org.jadios.Complex;
import org.jadios.DamagedException;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.MinMax;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.Variable;
import org.jadios.tests.codec.Python;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** BP4 and BP3 as ADIOS2 writes them on three ranks. Element i of rank r's block in step s is 100 s + 10 r + i. */
@Tag("slow")
class OlderFormatsTest {
    private static final List<String> TYPES = List.of(
            "int8",
            "int16",
            "int32",
            "int64",
            "uint8",
            "uint16",
            "uint32",
            "uint64",
            "float32",
            "float64",
            "complex64",
            "complex128");

    /** ADIOS2's Python stores int8 as char. */
    private static final List<DataType<?, ?>> OUR_TYPES = DataType.all().stream()
            .filter(type -> type != DataType.LONG_DOUBLE)
            .<DataType<?, ?>>map(type -> type == DataType.INT8 ? DataType.CHAR : type)
            .toList();

    @TempDir
    static Path folder;

    @BeforeAll
    static void write() {
        Python.run(Tools.ADIOS2, 3, "older/write_older.py", folder);
    }

    private static ReadEngine open(String name) {
        return Adios.open(folder.resolve(name + ".bp"));
    }

    private static double[] all(ReadEngine in, String name, long step) {
        return in.get(in.variable(name, DataType.FLOAT64), Selection.all().atStep(step));
    }

    /** Returns the blocks of the three ranks, end to end. */
    private static double[] byRank(int step, int... counts) {
        return IntStream.range(0, 3)
                .flatMap(rank -> IntStream.range(0, counts[rank]).map(i -> 100 * step + 10 * rank + i))
                .asDoubleStream()
                .toArray();
    }

    private static <A> double[] numbers(DataType<A, ?> type, A array, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> type.element(array, i))
                .mapToDouble(value -> value instanceof Complex c ? c.real() : ((Number) value).doubleValue())
                .toArray();
    }

    private static <A> void assertType(ReadEngine in, String name, DataType<A, ?> type) {
        Selection step = Selection.all().atStep(1);
        assertThat(numbers(type, in.get(in.variable(name, type), step), 6)).containsExactly(byRank(1, 2, 2, 2));
        assertThat(numbers(type, in.get(in.variable(name + " value", type), step), 1))
                .containsExactly(100);
        assertThat(numbers(type, in.attribute(name + "/range").array(type), 3)).containsExactly(1, 2, 3);
        assertThat(in.minMax(in.variable(name, type), 1)
                        .map(range -> range.min().intValue() + " " + range.max().intValue()))
                .isEqualTo(type.isComplex() || type == DataType.CHAR ? Optional.empty() : Optional.of("100 121"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"BP4", "BP3"})
    void readsEveryType(String format) {
        try (ReadEngine in = open(format)) {
            assertThat(in.info().format()).isEqualTo(format);
            assertThat(in.info().producer()).isEqualTo("ADIOS-BP v" + Tools.ADIOS2);
            assertThat(in.info().notices()).isEmpty();
            assertThat(in.stepCount()).isEqualTo(3);
            for (int i = 0; i < TYPES.size(); i++) {
                assertType(in, TYPES.get(i), OUR_TYPES.get(i));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"BP4", "BP3"})
    void readsEveryKind(String format) {
        try (ReadEngine in = open(format)) {
            Variable<double[]> local = in.variable("local", DataType.FLOAT64);
            assertThat(local.kind()).isEqualTo(Kind.LOCAL_ARRAY);
            for (int step = 0; step < 3; step++) {
                int base = 100 * step;
                assertThat(all(in, "row", step)).containsExactly(byRank(step, 4, 4, 4));
                assertThat(in.get(in.value("text", DataType.STRING), step)).isEqualTo("step " + step + " of rank 0");
                assertThat(in.get(
                                in.variable("each", DataType.INT32),
                                Selection.all().atStep(step)))
                        .containsExactly(base, base + 10, base + 20);
                assertThat(in.shape(in.variable("joined", DataType.FLOAT64), step))
                        .containsExactly(3L * step + 3, 2);
                assertThat(all(in, "joined", step)).containsExactly(byRank(step, 2 * step, 2 * step + 2, 2 * step + 4));
                assertThat(all(in, "joined columns", step))
                        .containsExactly(base, base + 10, base + 20, base + 1, base + 11, base + 21);
                assertThat(all(in, "uneven", step)).containsExactly(byRank(step, 1, 2, 3));
                assertThat(all(in, "growing", step)).containsExactly(byRank(step, step, step, step));
                assertThat(in.blocks(local, step).stream().map(Block::box))
                        .containsExactly(Box.ofCount(0, 0), Box.ofCount(1, 2), Box.ofCount(2, 4));
                assertThat(in.get(local, Selection.block(2).atStep(step))).containsExactly(byRank(step, 0, 0, 8));
                assertThat(in.minMax(local, step)).contains(new MinMax(base + 10.0, base + 27.0));
            }
            assertThat(in.variables(0))
                    .as("an array whose shape is all zeros at first")
                    .anyMatch(variable -> variable.name().equals("growing") && variable.kind() == Kind.GLOBAL_ARRAY);
            assertThat(in.steps(in.variable("sparse", DataType.FLOAT64))).containsExactly(0, 2);
            assertThat(all(in, "sparse", 2)).containsExactly(0, 220, 221, 0);
        }
    }

    /** ADIOS2 counts all of the string's bytes towards later positions, but stores only some in the data file. */
    @ParameterizedTest
    @ValueSource(strings = {"BP4", "BP3"})
    void recoversALongStringAndRefusesTheWrongPositionsAfterIt(String format) {
        try (ReadEngine in = open("long text in " + format)) {
            assertThat(in.get(in.value("long text", DataType.STRING))).isEqualTo("x".repeat(70_000) + "end");
            assertThat(all(in, "row", 0)).containsExactly(byRank(0, 4, 4, 4));
            assertThatThrownBy(() -> all(in, "row", 1))
                    .isInstanceOf(DamagedException.class)
                    .hasMessageContaining("65,535");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"BP4", "BP3"})
    void readsAttributesOfEveryForm(String format) {
        try (ReadEngine in = open(format)) {
            assertThat(in.attributes().values())
                    .contains(
                            Attribute.of("unit", DataType.STRING, "°K"),
                            Attribute.of("blank", DataType.STRING, ""),
                            Attribute.ofArray("names", DataType.STRING, new String[] {"a", "", "ccc"}),
                            Attribute.ofArray("one name", DataType.STRING, new String[] {"a"}),
                            Attribute.of("from rank 2", DataType.INT32, 2),
                            Attribute.of("late", DataType.FLOAT64, 1.5));
            assertThat(in.attributes(0)).containsKey("unit").doesNotContainKey("late");
        }
    }

    @Test
    void recoversALongStringAttributeAndLeavesOutOnlyAnAmbiguousList() {
        try (ReadEngine in = open("long attribute")) {
            assertThat(in.attributes()).containsOnlyKeys("long", "short");
            assertThat(in.attribute("long").value(DataType.STRING)).isEqualTo("y".repeat(140_000));
        }
    }

    @Test
    void aStepWithoutPutsIsEmpty() {
        try (ReadEngine in = open("gaps")) {
            assertThat(in.stepCount()).isEqualTo(4);
            assertThat(in.steps(in.variable("row", DataType.FLOAT64))).containsExactly(1, 3);
            assertThat(all(in, "row", 3)).containsExactly(byRank(3, 4, 4, 4));
        }
    }

    @Test
    void mergesTheRecordsOfAFlushedStep() {
        try (ReadEngine in = open("flushed")) {
            assertThat(in.stepCount()).isEqualTo(2);
            assertThat(all(in, "a", 1)).containsExactly(100, 110, 120, 101, 111, 121);
            assertThat(all(in, "row", 1)).containsExactly(byRank(1, 4, 4, 4));
        }
    }

    @Test
    void refusesTheWrongPositionsOfFlushStepsCount() {
        try (ReadEngine in = open("misplaced")) {
            assertThatThrownBy(() -> all(in, "row", 0))
                    .isInstanceOf(DamagedException.class)
                    .hasMessageContainingAll("FlushStepsCount", "data.0");
            assertThat(all(in, "row", 1)).containsExactly(byRank(1, 4, 4, 4));
        }
    }

    @Test
    void readsWithoutStatisticsAndWithThoseOfParts() {
        try (ReadEngine without = open("no statistics");
                ReadEngine parts = open("part statistics")) {
            Variable<double[]> a = without.variable("a", DataType.FLOAT64);
            assertThat(without.minMax(a, 0)).isEmpty();
            assertThat(parts.minMax(a, 0)).contains(new MinMax(0.0, 28.0));
            assertThat(all(without, "a", 0)).containsExactly(byRank(0, 9, 9, 9)).containsExactly(all(parts, "a", 0));
        }
    }

    @Test
    void followsAnAppend() {
        try (ReadEngine in = open("appended")) {
            assertThat(in.stepCount()).isEqualTo(4);
            assertThat(all(in, "row", 3)).containsExactly(byRank(3, 4, 4, 4));
            assertThat(in.attributes(1).get("first step").values()).containsExactly(0);
            assertThat(in.attribute("first step").values()).containsExactly(2);
        }
    }

    @Test
    void opensDatasetsWithoutVariables() {
        try (ReadEngine nothing = open("nothing");
                ReadEngine attributes = open("attributes alone")) {
            assertThat(nothing.variables()).isEmpty();
            assertThat(nothing.attributes()).isEmpty();
            assertThat(attributes.attributes().values()).containsExactly(Attribute.of("a", DataType.STRING, "b"));
        }
    }

    @Test
    void aBp3SubfileOpensAlone() {
        try (ReadEngine in = Adios.open(folder.resolve("BP3.bp.dir/BP3.bp.0"))) {
            assertThat(in.get(
                            in.variable("row", DataType.FLOAT64),
                            Selection.block(0).atStep(2)))
                    .containsExactly(byRank(2, 4, 0, 0));
        }
    }

    @Test
    void reversesTheDimensionsOfAColumnMajorWriter(@TempDir Path copies) throws IOException {
        Path dataset = Datasets.copy(folder.resolve("BP4.bp"), copies);
        Datasets.edit(dataset.resolve("md.0"), text -> text.replace("io1n", "io1y"));
        try (ReadEngine in = Adios.open(dataset)) {
            assertThat(in.info().columnMajor()).isTrue();
            assertThat(in.shape(in.variable("row", DataType.FLOAT64), 0)).containsExactly(4, 3);
            assertThat(all(in, "row", 0)).containsExactly(0, 10, 20, 1, 11, 21, 2, 12, 22, 3, 13, 23);
            assertThat(in.definition(in.variable("joined columns", DataType.FLOAT64), 0))
                    .isEqualTo(Shape.joinedRows(2));
            assertThat(all(in, "joined columns", 0)).containsExactly(byRank(0, 2, 2, 2));
        }
    }

    @Test
    void damageInOneStepLeavesTheOthers(@TempDir Path copies) throws IOException {
        Path dataset = Datasets.copy(folder.resolve("appended.bp"), copies);
        Datasets.edit(dataset.resolve("md.0"), text -> text.substring(0, 150) + "?".repeat(250) + text.substring(400));
        try (ReadEngine in = Adios.open(dataset)) {
            Variable<?> row = in.variables(3).get(0);
            assertThatThrownBy(() -> in.blocks(row, 0))
                    .isInstanceOf(DamagedException.class)
                    .hasMessageContaining("md.0");
            assertThat(in.blocks(row, 1)).hasSize(3);
        }
    }

    @Test
    void tellsBp4OverBp5FromBp5WithAFlippedVersion(@TempDir Path ours) throws IOException {
        Path over = Datasets.copy(folder.resolve("appended.bp"), ours);
        Files.write(over.resolve("mmd.0"), new byte[100]);
        try (ReadEngine in = Adios.open(over)) {
            assertThat(in.info().format()).isEqualTo("BP4");
            assertThat(all(in, "row", 0)).containsExactly(byRank(0, 4, 4, 4));
        }
        Path flipped = ours.resolve("flipped.bp");
        Adios.write(flipped, "a", DataType.FLOAT64, new double[] {1, 2});
        Datasets.edit(flipped.resolve("md.idx"), text -> text.substring(0, 37) + '\4' + text.substring(38));
        assertThatThrownBy(() -> Adios.open(flipped)).isInstanceOf(AdiosException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"BP4", "BP3"})
    void appendingSaysToUseBp5(String format) throws IOException {
        Path dataset = folder.resolve(format + ".bp");
        Path metadata = Files.isDirectory(dataset) ? dataset.resolve("md.0") : dataset;
        byte[] before = Files.readAllBytes(metadata);
        assertThatThrownBy(() -> Adios.create().declareIO("append").openAppender(dataset))
                .isInstanceOf(AdiosException.class)
                .hasMessageContainingAll(format, "BP5");
        assertThat(metadata).hasBinaryContent(before);
    }
}
