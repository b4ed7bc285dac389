package org.jadios.tests.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jadios.tests.faults.Workload.PLAIN;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.Variable;
import org.jadios.tests.faults.Peer;
import org.jadios.tests.faults.Workload;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A dataset is replaced under its readers by a run with the very same layout, so that only the values differ. They
 * must get the first run's values or an error. ADIOS2 2.11 reuses the files, and the others make new ones.
 */
@Tag("slow")
class OverwriteTest {
    private static final String JADIOS = "jadios";
    private static final int STEPS = 3;

    @TempDir
    Path dir;

    private static void write(String writer, Path dataset, long run, int steps) {
        if (writer.startsWith(JADIOS)) {
            PLAIN.with(writer.substring(JADIOS.length())).write(dataset, 1, run, steps);
        } else {
            new Peer(writer).write(dataset, run, steps).run();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "jadios,jadios",
        "jadios Checksums=Off,jadios Checksums=Off",
        "jadios," + Tools.ADIOS2,
        "jadios," + Tools.ADIOS2_BLOSC,
        Tools.ADIOS2 + ",jadios",
        Tools.ADIOS2 + "," + Tools.ADIOS2,
        Tools.ADIOS2_BLOSC + "," + Tools.ADIOS2_BLOSC
    })
    void readersAtEveryStageGetNothingOfTheNewRun(String first, String second) {
        Path dataset = dir.resolve("s.bp");
        write(first, dataset, 1, STEPS);
        assertNoMixture(dataset, () -> write(second, dataset, 2, STEPS + 2));
    }

    @ParameterizedTest
    @CsvSource({"''", "Checksums=Off"})
    void cuttingBackAndWritingAgainIsAnOverwriteToo(String options) {
        Workload workload = PLAIN.with(options);
        Path dataset = workload.write(dir.resolve("s.bp"), 1, 1, STEPS);
        assertNoMixture(dataset, () -> workload.with("AppendAfterSteps=1").append(dataset, 2, STEPS + 1));
    }

    @ParameterizedTest
    @CsvSource({"jadios,jadios", "jadios Checksums=Off,jadios Checksums=Off", Tools.ADIOS2 + ",jadios"})
    void neitherDoesAReaderWithRandomAccess(String first, String second) {
        Path dataset = dir.resolve("s.bp");
        write(first, dataset, 1, STEPS);
        try (ReadEngine untouched = PLAIN.io().openReader(dataset);
                ReadEngine listed = PLAIN.io().openReader(dataset)) {
            listed.variables(0);
            write(second, dataset, 2, STEPS);
            for (int step = 0; step < STEPS; step++) {
                assertFirstRunOrError(untouched, step, dataset);
                assertFirstRunOrError(listed, step, dataset);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"BP5", "BP4", "BP3", "HDF5", "h5py"})
    void norWhenAnotherProgramsDatasetIsRenamedOverIt(String engine) throws IOException {
        Path script = Tools.root().resolve("src/test/resources/stream/write_twins.py");
        Command.run(List.of("env", "UCX_TLS=self,sm"), Tools.adios2(Tools.ADIOS2, "python"), script, engine, dir)
                .checkedOut();
        Path dataset = dir.resolve("1/data.bp");
        try (ReadEngine in = Adios.open(dataset)) {
            Variable<double[]> v = in.variable(engine.equals("h5py") ? "/v" : "v", DataType.FLOAT64);
            assertThat(in.shape(v, 0)).containsExactly(1000);
            Files.move(dir.resolve("1"), dir.resolve("old"));
            Files.move(dir.resolve("2"), dir.resolve("1"));
            assertThatThrownBy(() -> in.get(v, Selection.all()))
                    .isInstanceOf(AdiosException.class)
                    .hasMessageContainingAll(dataset.toString(), "overwritten");
        }
    }

    @ParameterizedTest
    @CsvSource({"BP5", "BP4", "BP3"})
    void norWhenAdios2RewritesTheSameFiles(String engine) throws IOException {
        Path script = Tools.root().resolve("src/test/resources/stream/write_twins.py");
        Command.run(List.of("env", "UCX_TLS=self,sm"), Tools.adios2(Tools.ADIOS2, "python"), script, engine, dir)
                .checkedOut();
        Path dataset = dir.resolve("1/data.bp");
        try (ReadEngine in = Adios.open(dataset);
                Stream<Path> second = Files.walk(dir.resolve("2"))) {
            Variable<double[]> v = in.variable("v", DataType.FLOAT64);
            in.get(v, Selection.all());
            for (Path file : second.filter(Files::isRegularFile).toList()) {
                byte[] bytes = Files.readAllBytes(file);
                if (engine.equals("BP4") && file.endsWith("md.idx")) {
                    // The time of writing, in seconds, which the twins may share.
                    bytes[64 + 48] ^= 0x40;
                }
                Files.write(dir.resolve("1").resolve(dir.resolve("2").relativize(file)), bytes);
            }
            assertThatThrownBy(() -> in.get(v, Selection.all()))
                    .isInstanceOf(AdiosException.class)
                    .hasMessageContainingAll(dataset.toString(), "overwritten");
        }
    }

    private static void assertFirstRunOrError(ReadEngine in, long step, Path dataset) {
        for (Workload.Probe probe : PLAIN.probes(in, 1, step)) {
            try {
                probe.check();
            } catch (AdiosException e) {
                assertThat(e).hasMessageContaining(dataset.toString());
            }
        }
    }

    /** One reader per stage: it has begun some steps, and has or has not opened the data file. */
    private static void assertNoMixture(Path dataset, Runnable overwrite) {
        List<StreamEngine> readers = new ArrayList<>();
        try {
            for (int stage = 0; stage < 2 * STEPS; stage++) {
                StreamEngine in = PLAIN.io().openStream(dataset);
                readers.add(in);
                for (int step = 0; step <= stage / 2; step++) {
                    assertThat(in.beginStep(Duration.ZERO)).isEqualTo(StepStatus.OK);
                }
                if (stage % 2 == 1) {
                    PLAIN.check(in, in.currentStep());
                }
            }
            overwrite.run();
            SoftAssertions.assertSoftly(softly -> {
                for (StreamEngine in : readers) {
                    softly.assertThatCode(() -> readOn(in, dataset))
                            .as("stage %s", readers.indexOf(in))
                            .doesNotThrowAnyException();
                }
            });
        } finally {
            readers.forEach(StreamEngine::close);
        }
    }

    private static void readOn(StreamEngine in, Path dataset) {
        try {
            do {
                assertFirstRunOrError(in, in.currentStep(), dataset);
            } while (in.beginStep(Duration.ZERO) == StepStatus.OK);
            assertThat(in.beginStep(Duration.ZERO)).isEqualTo(StepStatus.END_OF_STREAM);
        } catch (AdiosException e) {
            assertThat(e).hasMessageContaining(dataset.toString());
        }
    }

    @ParameterizedTest
    @CsvSource({"''", "Checksums=Off"})
    void readersRaceWithRunAfterRun(String options) {
        Path dataset = dir.resolve("s.bp");
        Workload workload = PLAIN.with(options).with("BeginStepPollingFrequencySecs=0");
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
            for (int run = 1; run <= 150; run++) {
                workload.write(dataset, 1, run, STEPS);
            }
        });
        List<Long> runs = new ArrayList<>();
        try {
            for (boolean last = false; !last; ) {
                last = writer.isDone();
                runs.clear();
                try (StreamEngine in = workload.io().openStream(dataset)) {
                    while (in.beginStep(Duration.ofMillis(5)) == StepStatus.OK) {
                        runs.add(workload.check(in, in.currentStep()));
                    }
                } catch (AdiosException e) {
                    assertThat(e).hasMessageContaining(dataset.toString());
                }
                assertThat(runs.stream().distinct()).hasSizeLessThanOrEqualTo(1);
            }
        } finally {
            writer.join();
        }
        assertThat(runs).containsExactly(150L, 150L, 150L);
    }
}
