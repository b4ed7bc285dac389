package org.jadios.tests.series;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.DamagedException;
import org.jadios.DataType;
import org.jadios.NotFoundException;
import org.jadios.ReadBatch;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.ThreadRanks;
import org.jadios.UnsupportedException;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.tests.faults.FaultyDisk;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads a file per step as one dataset. */
class SeriesReadingTest {
    @TempDir
    Path dir;

    @ParameterizedTest
    @ValueSource(strings = {".bp", ".h5"})
    void filesAreStepsInNumericOrderWhateverTheirGapsAndPadding(String ending) throws IOException {
        Steps.write(dir.resolve("d_100" + ending), 100);
        Steps.write(dir.resolve("d_9" + ending), 9);
        Steps.write(dir.resolve("d_0020" + ending), 20);
        Files.writeString(dir.resolve("d_notes" + ending), "no number");
        Files.writeString(dir.resolve("d_5" + ending + ".bak"), "another ending");

        assertThat(Steps.numbers(dir.resolve("d_%T" + ending))).containsExactly(9L, 20L, 100L);
        try (ReadEngine in = Adios.open(dir.resolve("d_%04T" + ending))) {
            assertThat(in.stepCount()).isEqualTo(1);
            assertThat(in.file(0)).isEqualTo(dir.resolve("d_0020" + ending));
            assertThat(in.info().format()).isEqualTo(ending.equals(".bp") ? "BP5" : "HDF5");
            assertThat(in.info().notices()).singleElement().asString().contains("2 file(s) with another padding");
        }
        try (ReadEngine in = Steps.io("SelectSteps", "0 2").openReader(dir.resolve("d_%T" + ending))) {
            assertThat(Steps.check(in, 1)).isEqualTo(100);
        }
    }

    @Test
    void twoFilesOfOneNumberAndNoFileAreErrors() {
        Steps.write(dir.resolve("d_7.bp"), 7);
        Steps.write(dir.resolve("d_007.bp"), 7);
        assertThatThrownBy(() -> Adios.open(dir.resolve("d_%T.bp")))
                .hasMessageContaining("d_007.bp and d_7.bp have the same number");
        assertThat(Steps.numbers(dir.resolve("d_%03T.bp"))).containsExactly(7L);
        assertThatThrownBy(() -> Adios.open(dir.resolve("none/e_%T.bp")))
                .isInstanceOf(NotFoundException.class)
                .hasMessageContaining("fits the pattern");
        assertThatThrownBy(() -> Adios.open(dir.resolve("d_%T_%T.bp"))).hasMessageContaining("one %T");
    }

    @Test
    void otherPercentSignsAreOrdinaryCharacters() throws IOException {
        for (String name : List.of("100%.bp", "50%Tungsten.bp", "a%20T.h5")) {
            Steps.write(dir.resolve(name), 0);
            assertThat(dir.resolve(name)).exists();
        }
        assertThat(Steps.numbers(Steps.write(dir.resolve("5%_(a+)[%T].bp"), 3, 4)))
                .containsExactly(3L, 4L);
        Path literal = Files.move(dir.resolve("100%.bp"), dir.resolve("5%T.bp"));
        try (ReadEngine in = Adios.open(literal)) {
            assertThat(in.file(0)).isEqualTo(literal);
            assertThat(Steps.check(in, 0)).isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"d_%T.bp", "d_%T.h5"})
    void onlyTheFilesThatAreNeededAreOpenedAndFewAtOnce(String name) {
        Path pattern = dir.resolve(name);
        AdiosIO io = Steps.io();
        Variable<long[]> packed = io.defineVariable("packed", DataType.INT64, Shape.global(500));
        Variable<String[]> words = io.defineVariable("words", DataType.STRING, Shape.global(1));
        io.addOperation("packed", "blosc", Map.of("compressor", "zlib"));
        try (WriteEngine out = io.openWriter(pattern)) {
            for (long step = 0; step < 30; step++) {
                assertThat(out.beginStep()).isEqualTo(step);
                out.put(io.variable("x", DataType.INT64), Steps.rows(step));
                out.put(packed, Arrays.copyOf(Steps.rows(step), 500));
                out.put(words, new String[] {"step " + step});
                out.endStep();
            }
        }
        AtomicLong mostOpen = new AtomicLong();
        FaultyDisk disk = new FaultyDisk();
        Set<String> touched = ConcurrentHashMap.newKeySet();
        disk.listen(event -> {
            mostOpen.accumulateAndGet(disk.stillOpen(), Math::max);
            touched.add(dir.relativize(event.file()).getName(0).toString());
        });
        try (ReadEngine in = Adios.open(disk.wrap(pattern))) {
            Selection third = Selection.box(Box.of(3, 1));
            assertThat(in.get(in.variable("/x", DataType.INT64), third.atStep(12)))
                    .containsExactly(15);
            assertThat(touched)
                    .filteredOn(file -> file.startsWith("d_"))
                    .containsOnly(name.replace("%T", "12"), name.replace("%T", "29"));

            for (String variable : List.of("x", "packed", "x")) {
                assertThat(in.get(in.variable(variable, DataType.INT64), third.overSteps(0, 30)))
                        .isEqualTo(LongStream.range(3, 33).toArray());
            }
            assertThat(in.get(words, Selection.all().overSteps(0, 30)))
                    .hasSize(30)
                    .endsWith("step 29");
        }
        assertThat(mostOpen.get()).isBetween(1L, 28L);
        assertThat(disk.stillOpen()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {".bp", ".h5"})
    void aHalfWrittenLastFileIsLeftOutButOneInTheMiddleIsDamage(String ending) throws IOException {
        Path pattern = dir.resolve("d_%T" + ending);
        Steps.write(dir.resolve("d_1" + ending), 1);
        Path half = Steps.write(dir.resolve("d_2" + ending), 2);
        Path cut = ending.equals(".bp") ? half.resolve("md.0") : half;
        Files.write(cut, Arrays.copyOf(Files.readAllBytes(cut), 100));
        try (ReadEngine in = Adios.open(pattern)) {
            assertThat(in.stepCount()).isEqualTo(1);
            assertThat(in.info().notices()).singleElement().asString().contains("left out", "d_2");
        }
        assertThat(Steps.io().verify(pattern).damage()).isNotEmpty().allMatch(line -> line.startsWith("d_2"));

        Steps.write(dir.resolve("d_3" + ending), 3);
        try (ReadEngine in = Adios.open(pattern)) {
            assertThat(Steps.check(in, 2)).isEqualTo(3);
            assertThatThrownBy(in::variables)
                    .isInstanceOf(DamagedException.class)
                    .hasMessageContainingAll("d_2", "Salvage");
        }
        try (ReadEngine in = Steps.io("Salvage", "On").openReader(pattern)) {
            assertThat(in.steps(in.variable("x", DataType.INT64))).containsExactly(0, 2);
        }
    }

    @Test
    void damageToTheLastFileOfAClosedSeriesIsAnError() throws IOException {
        Path pattern = Steps.write(dir.resolve("d_%T.bp"), 1, 2);
        Files.write(dir.resolve("d_2.bp/md.0"), new byte[10]);
        assertThatThrownBy(() -> Adios.open(pattern)).isInstanceOf(DamagedException.class);
    }

    @Test
    void aFileOfSeveralStepsIsRefusedByName() {
        Steps.write(dir.resolve("d_1.bp"), 0, 1);
        assertThatThrownBy(() -> Adios.open(dir.resolve("d_%T.bp")))
                .isInstanceOf(UnsupportedException.class)
                .hasMessageContaining("d_1.bp holds 2 steps");
    }

    @Test
    void aFileThatIsReplacedUnderAReaderIsNotMistakenForTheOldOne() {
        AdiosIO io = Steps.io("Checksums", "Off");
        Path pattern = dir.resolve("d_%T.bp");
        Steps.append(io, pattern, 1, 2);
        try (ReadEngine in = Adios.open(pattern)) {
            Variable<long[]> x = in.variable("x", DataType.INT64);
            assertThat(in.shape(x, 0)).containsExactly(Steps.ROWS);
            Steps.write(dir.resolve("d_1.bp"), 77);
            assertThatThrownBy(() -> in.get(x, Selection.all().atStep(0))).hasMessageContaining("overwritten");
        }
    }

    @Test
    void allRanksHaveTheFilesThatRankZeroListed() {
        Path pattern = Steps.write(dir.resolve("d_%T.bp"), 10, 20);
        ThreadRanks.run(3, comm -> {
            try (ReadEngine in = Steps.io(comm).openReader(pattern)) {
                if (comm.rank() == 0) {
                    Steps.write(dir.resolve("d_5.bp"), 5);
                }
                comm.barrier();
                assertThat(Steps.check(in, 0)).isEqualTo(10);
                ReadBatch batch = in.batch();
                var last = batch.add(
                        in.variable("x", DataType.INT64), Selection.all().atStep(1));
                batch.runAggregated(1);
                assertThat(last.get()).isEqualTo(Steps.rows(20));
            }
        });
    }

    @Test
    void theGroupOfAnOpenPmdIterationHasOneNameInAllFiles() {
        Path pattern = dir.resolve("d_%T.bp");
        AdiosIO io = Steps.io();
        Variable<double[]> rho = io.defineVariable("/data/%T/meshes/rho", DataType.FLOAT64, Shape.global(1));
        io.defineAttribute("/openPMD", "1.1.0");
        try (WriteEngine out = io.openWriter(pattern)) {
            for (int iteration : new int[] {0, 50}) {
                out.beginStep(iteration);
                io.defineAttribute("/data/%T/time", DataType.FLOAT32, iteration / 4f);
                out.put(rho, new double[] {iteration});
                out.endStep();
            }
        }
        try (ReadEngine in = Adios.open(dir.resolve("d_50.bp"))) {
            assertThat(in.variables()).extracting(Variable::name).containsExactly("/data/50/meshes/rho");
            assertThat(in.attributes()).containsOnlyKeys("/openPMD", "/data/50/time");
        }
        try (ReadEngine in = Adios.open(pattern)) {
            assertThat(in.get(rho, Selection.all().overSteps(0, 2))).containsExactly(0, 50);
            assertThat(in.attribute("data/%T/time", 1).asDouble()).isEqualTo(12.5);
            assertThat(in.attribute("/data/%T/time", 0).asDouble()).isZero();
        }
    }
}
