package org.jadios.hdf5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jadios.DataType.CHAR;
import static org.jadios.DataType.COMPLEX64;
import static org.jadios.DataType.FLOAT32;
import static org.jadios.DataType.FLOAT64;
import static org.jadios.DataType.INT16;
import static org.jadios.DataType.INT32;
import static org.jadios.DataType.INT64;
import static org.jadios.DataType.INT8;
import static org.jadios.DataType.STRING;
import static org.jadios.DataType.UINT16;
import static org.jadios.DataType.UINT32;
import static org.jadios.DataType.UINT64;
import static org.jadios.DataType.UINT8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.Memory;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.ThreadRanks;
import org.jadios.UnsupportedException;
import org.jadios.Value;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.tests.steps.NativeJudge;
import org.jadios.tests.steps.Series;
import org.jadios.tests.steps.Steps;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The NetCDF layout holds a variable's steps in one dataset, and reads back as what was put. */
@Timeout(60)
class NetcdfLayoutTest {
    @TempDir
    Path dir;

    private static void step(Path file, String options, BiConsumer<AdiosIO, WriteEngine> puts) {
        AdiosIO io = Steps.io("Durability=None " + options);
        try (WriteEngine out = io.openAppender(file)) {
            out.beginStep();
            puts.accept(io, out);
            out.endStep();
        }
    }

    private static BiConsumer<AdiosIO, WriteEngine> array(String name, double... values) {
        return (io, out) -> out.put(io.defineVariable(name, FLOAT64, Shape.global(values.length)), values);
    }

    private static BiConsumer<AdiosIO, WriteEngine> dimensions(String variable, String... names) {
        return (io, out) -> io.defineArrayAttribute(variable + "/_ARRAY_DIMENSIONS", STRING, names);
    }

    /** A node of the index of chunks has 64 children. */
    @ParameterizedTest
    @CsvSource({"3, 63, ''", "3, 130, Deflate=field", "40001, 15, ''", "40001, 2, Deflate=field Checksums=Off"})
    void stepsAreAppendedAndCutBack(int columns, int steps, String options) {
        Series series = new Series(columns, options + " Durability=None");
        Path file = series.write(dir.resolve("run.nc"), 2, steps);
        series.write(file, 1, 1);
        series.write(file, 3, 2);
        assertThat(List.of(series.check(file), series.checkWithLibrary(file))).containsOnly(steps + 3L);
        new Series(columns, options + " AppendAfterSteps=2").write(file, 2, 1);
        assertThat(List.of(series.check(file), series.checkWithLibrary(file))).containsOnly(3L);
    }

    @Test
    void valuesAndJoinedArraysKeepTheirKindsAndBlocks() {
        Path file = dir.resolve("kinds.nc4");
        ThreadRanks.run(3, comm -> {
            AdiosIO io = Steps.io(comm, "");
            Value<String> note = io.defineValue("note", STRING);
            Value<String> host = io.defineLocalValue("host", STRING);
            Variable<int[]> ids = io.defineVariable("e/ids", INT32, Shape.joinedRows());
            try (WriteEngine out = io.openWriter(file)) {
                for (int step = 0; step < 3; step++) {
                    out.beginStep();
                    out.put(note, "é".repeat(step));
                    out.put(host, "n" + comm.rank());
                    out.put(
                            ids,
                            IntStream.range(0, (step + comm.rank()) % 3)
                                    .map(i -> comm.rank())
                                    .toArray());
                    out.endStep();
                }
            }
        });
        try (ReadEngine in = Adios.open(file);
                NativeJudge judge = NativeJudge.reading(file)) {
            assertThat(in.info().layout()).isEqualTo("NetCDF");
            assertThat(in.variables(1))
                    .extracting(Variable::kind)
                    .containsExactly(Kind.JOINED_ARRAY, Kind.LOCAL_VALUE, Kind.GLOBAL_VALUE);
            assertThat(IntStream.range(0, 3).mapToObj(step -> in.get(in.value("note", STRING), step)))
                    .containsExactly("", "é", "éé");
            assertThat(in.get(in.value("host", STRING), Selection.block(2).atStep(1)))
                    .isEqualTo("n2");
            assertThat(in.get(in.variable("e/ids", INT32), Selection.block(1).atStep(1)))
                    .containsExactly(1, 1);
            assertThat(in.attributes(2)).isEmpty();
            assertThat(judge.read("e/ids")).containsExactly(1, 2, 2, 0, 1, 1, 0, 0, 2);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"Layout=NetCDF", "Layout=Plain"})
    void everyRealTypeReadsBackAsItself(String options) {
        List<DataType<?, ?>> types =
                List.of(INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, UINT64, CHAR, FLOAT32, FLOAT64);
        Path file = dir.resolve("types.h5");
        Function<DataType<?, ?>, ByteBuffer> elements =
                type -> ByteBuffer.wrap("sixteen letters.".getBytes(StandardCharsets.US_ASCII), 0, 2 * type.size())
                        .slice()
                        .order(ByteOrder.LITTLE_ENDIAN);
        step(file, options, (io, out) -> {
            types.forEach(type -> out.putPieces(
                    io.defineVariable(type.name(), type, Shape.global(2)),
                    Box.of(0, 2),
                    (piece, bytes) -> bytes.put(elements.apply(type))));
            out.put(io.defineValue("letter", CHAR), (byte) 'q');
        });
        try (ReadEngine in = Adios.open(file)) {
            for (DataType<?, ?> type : types) {
                ByteBuffer read = ByteBuffer.allocate(2 * type.size()).order(ByteOrder.LITTLE_ENDIAN);
                in.get(in.variable(type.name(), type), Selection.all(), Memory.ofBytes(read));
                assertThat(read).as("%s", type).isEqualTo(elements.apply(type));
            }
            assertThat(in.get(in.value("letter", CHAR), 0)).isEqualTo((byte) 'q');
        }
    }

    @Test
    void aStepThatLacksAVariableIsNaNToOthers() {
        Path file = dir.resolve("gaps.nc");
        step(file, "", array("a", 1));
        step(file, "", array("b", 2).andThen((io, out) -> out.put(io.defineValue("time", FLOAT64), 0.5)));
        step(file, "", array("a", 3));
        try (ReadEngine in = Adios.open(file);
                NativeJudge judge = NativeJudge.reading(file)) {
            assertThat(in.steps(in.variable("a", FLOAT64))).containsExactly(0, 2);
            assertThat(Arrays.toString(judge.read("a"))
                            + Arrays.toString(judge.read("b"))
                            + Arrays.toString(judge.read("time")))
                    .isEqualTo("[1.0, NaN, 3.0][NaN, 2.0, NaN][NaN, 0.5, NaN]");
        }
        step(file, "AppendAfterSteps=1", array("a", 4));
        try (NativeJudge judge = NativeJudge.reading(file)) {
            assertThat(judge.read("a")).containsExactly(1, 4);
            assertThat(judge.linkCount("/"))
                    .as("a, its dimension, time and the journal's group")
                    .isEqualTo(4);
        }
    }

    @Test
    void coordinatesAreStoredOnceAndMayBePutAgainUnchanged() {
        Path file = dir.resolve("grid.nc");
        step(file, "", dimensions("T", "x").andThen(array("T", 1, 2)));
        step(file, "", array("x", 0.5, 1.5));
        step(file, "", array("x", 0.5, 1.5).andThen(array("T", 3, 4)));
        assertThatThrownBy(() -> step(file, "", array("x", 0.5, 2.5)))
                .hasMessageContainingAll("'x'", "coordinates", "values change");
        try (ReadEngine in = Adios.open(file);
                NativeJudge judge = NativeJudge.reading(file)) {
            assertThat(judge.read("x")).containsExactly(0.5, 1.5);
            assertThat(in.stepCount()).isEqualTo(3);
            assertThat(in.get(in.variable("x", FLOAT64), Selection.all().overSteps(1, 2)))
                    .containsExactly(0.5, 1.5, 0.5, 1.5);
            assertThat(in.attributes(2)).containsOnlyKeys("T/_ARRAY_DIMENSIONS");
        }
        step(file, "AppendAfterSteps=1", array("x", 7, 8));
        assertThat(Adios.read(file, "x", FLOAT64)).containsExactly(7, 8);
    }

    @Test
    void whatCannotFitIsRefusedWithTheReason() {
        Path file = dir.resolve("refused.nc");
        step(file, "", dimensions("T", "x").andThen(array("T", 1, 2)));
        Map<String, BiConsumer<AdiosIO, WriteEngine>> cases = Map.of(
                "its shape changes from [2] to [3]", array("T", 1, 2, 3),
                "a local array has no shape",
                        (io, out) -> out.put(io.defineVariable("c", INT32, Shape.local()), new int[1]),
                "netCDF has no type",
                        (io, out) -> out.put(io.defineVariable("z", COMPLEX64, Shape.global(1)), new float[2]),
                "has the length 1, but elsewhere 2", dimensions("U", "x").andThen(array("U", 1)),
                "must be 1 string(s)", dimensions("U", "y", "x").andThen(array("U", 1)),
                "the dimensions [x]", dimensions("T", "y"),
                "not its coordinates", dimensions("U", "T").andThen(array("U", 1)),
                "coordinate of the steps", array("time", 1),
                "netCDF reserves", (io, out) -> io.defineAttribute("T/CLASS", "mine"));
        cases.forEach((reason, puts) -> assertThatThrownBy(() -> step(file, "", puts))
                .isInstanceOf(UnsupportedException.class)
                .hasMessageContainingAll(reason, "refused.nc", "Layout=Steps"));
        assertThat(Adios.read(file, "T", FLOAT64)).containsExactly(1, 2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Layout=NetCDF", "Layout=Plain"})
    void aStreamFollowsTheWriter(String options) {
        Path file = dir.resolve("live.h5");
        Series series = new Series(3, options);
        series.write(file, 1, 1);
        try (StreamEngine in = Steps.io("").openStream(file)) {
            assertThat(in.beginStep(Duration.ZERO)).isEqualTo(StepStatus.OK);
            series.append(Communicator.self(), file, 3, step -> {
                assertThat(in.beginStep(Duration.ZERO)).isEqualTo(StepStatus.OK);
                assertThat(in.get(in.variables(step).get(1), Selection.all())).isEqualTo(new long[] {10 * step});
                assertThat(in.beginStep(Duration.ZERO)).isEqualTo(StepStatus.NOT_READY);
            });
            assertThat(in.beginStep(Duration.ZERO)).isEqualTo(StepStatus.END_OF_STREAM);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"Layout=NetCDF", "Layout=NetCDF Deflate=field", "Layout=Plain"})
    void aFlippedBitGivesTheRightValuesOrAnError(String options) throws IOException {
        Series series = new Series(20, options);
        byte[] whole = Files.readAllBytes(series.write(dir.resolve("whole.h5"), 2, 2));
        int[] places = IntStream.range(0, whole.length)
                .filter(at -> whole[at] != 0 || whole[Math.max(0, at - 2)] != 0)
                .toArray();
        Random random = new Random(options.length());
        int refused = 0;
        for (int fault = 0; fault < 200; fault++) {
            byte[] bytes = whole.clone();
            int at = places[random.nextInt(places.length)];
            bytes[at] ^= (byte) (1 << random.nextInt(8));
            try {
                assertThat(series.check(Files.write(dir.resolve("faulty.h5"), bytes)))
                        .isEqualTo(2);
            } catch (AdiosException e) {
                assertThat(e).hasMessageContaining("faulty.h5");
                refused++;
            } catch (AssertionError e) {
                throw new AssertionError("fault " + fault + " at offset " + at, e);
            }
        }
        assertThat(refused).isBetween(40, 199);
    }
}
