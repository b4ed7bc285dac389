package org.jadios.tests.mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.WriteEngine;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Command.Result;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Runs the examples through their script, on thread ranks and under MPI. */
@Tag("slow")
class ExamplesTest {
    static final List<String> MPIS = Tools.MPIS;

    private static final List<String> SMALL = List.of("--rows", "50", "--columns", "30", "--steps", "3");

    @TempDir
    Path folder;

    private static List<Object> example() {
        return List.of(
                "env",
                "JAVA_HOME=" + System.getProperty("java.home"),
                "JAVA_OPTS=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Duser.language=de",
                Tools.root().resolve("bin/example"));
    }

    @Test
    void watchSeesOverSstWhatItSeesInAFile() {
        Path file = folder.resolve("heat.bp");
        Path stream = folder.resolve("heat");
        Command.run(example(), "heat", SMALL, "--out", file).checkedOut();
        String fromFile = Command.run(example(), "watch", "--from", file).checkedOut();
        try (Command heat = Command.start(example(), "heat", SMALL, "--engine", "SST", "--out", stream)) {
            assertThat(Command.run(Tools.mpiexec("mpich", 2), example(), "watch", "--engine", "SST", "--from", stream)
                            .checkedOut())
                    .contains("Step 2: min")
                    .isEqualTo(fromFile.replace("heat.bp", "heat"));
            assertThat(heat.await(Duration.ofSeconds(60)).checkedOut())
                    .startsWith("Wrote 3 steps")
                    .hasLineCount(1);
        }
        assertThat(folder.toFile().list()).containsExactly("heat.bp");
    }

    @Test
    void checkpointsRotateUnderMpiAndTheNewestRestartsOnOtherRanks() {
        Path pattern = folder.resolve("ckpt_%T.bp");
        Command.run(
                        Tools.mpiexec("mpich", 3),
                        example(),
                        "checkpoint",
                        "--particles",
                        500,
                        "--out",
                        pattern,
                        "--set",
                        "KeepNewest=2")
                .checkedOut();
        assertThat(folder.toFile().list()).containsOnly(".ckpt_%T.bp.closed", "ckpt_20.bp", "ckpt_30.bp");
        assertThat(Command.run(Tools.mpiexec("mpich", 2), example(), "restart", "--from", pattern)
                        .checkedOut())
                .contains("Iteration 30: read 500 particles", "bit for bit");
    }

    @Test
    void heatWritesTheSamePlateOnAnyRanksInBothFormats() {
        Path bp = folder.resolve("heat.bp");
        Path h5 = folder.resolve("heat.h5");
        assertThat(Command.run(example(), "heat", SMALL, "--ranks", 7, "--out", bp, "--set", "NumAggregators=2")
                        .checkedOut())
                .containsPattern(
                        "Wrote 3 steps to .* on 7 rank.*: .* [0-9]+\\.[0-9] MB/s\nRead back and checked .* MB/s");
        Command.run(example(), "heat", SMALL, "--ranks", 2, "--out", h5).checkedOut();
        assertThat(Adios.read(h5, "T", DataType.FLOAT64))
                .hasSize(1500)
                .isEqualTo(Adios.read(bp, "T", DataType.FLOAT64));
        assertThat(Command.run(Tools.adios2(Tools.ADIOS2, "bpls"), "-la", bp).checkedOut())
                .containsPattern("double +T +3\\*\\{50, 30\\} = 300\\.[0-9]+ / [4-8][0-9][0-9]\\.")
                .containsPattern("T/unit +attr += \"K\"");
        String lastStep = "import adios2, sys; "
                + "print(*adios2.FileReader(sys.argv[1]).read('T', step_selection=[2, 1]).ravel().tolist())";
        String printed = Command.run(Tools.adios2(Tools.ADIOS2, "python"), "-c", lastStep, bp)
                .checkedOut();
        assertThat(Arrays.stream(printed.strip().split(" ", -1))
                        .mapToDouble(Double::parseDouble)
                        .toArray())
                .isEqualTo(Adios.read(bp, "T", DataType.FLOAT64));
    }

    @Test
    void heatTakesAConfigurationFile() throws IOException {
        Path dataset = folder.resolve("packed.bp");
        Path config = Files.writeString(folder.resolve("adios2.yaml"), """
                - IO: example
                  Variables:
                    - Variable: T
                      Operations:
                        - Type: zstd
                """);
        Command.run(example(), "heat", SMALL, "--out", dataset, "--config", config)
                .checkedOut();
        try (ReadEngine in = Adios.open(dataset)) {
            assertThat(in.operators(in.variable("T", DataType.FLOAT64), 2)).containsExactly("blosc");
        }
    }

    @Test
    void watchFollowsHeatFromBeforeItStarts() {
        Path dataset = folder.resolve("live.bp");
        try (Command watch = Command.start(example(), "watch", "--from", dataset, "--ranks", 3)) {
            Command.run(Tools.mpiexec("mpich", 2), example(), "heat", SMALL, "--pause", 200, "--out", dataset)
                    .checkedOut();
            List<String> lines =
                    watch.await(Duration.ofSeconds(60)).checkedOut().lines().toList();
            assertThat(lines).hasSize(4).last().isEqualTo("The writer closed " + dataset + " after 3 steps");
            double mean = Double.parseDouble(lines.get(2).replaceAll("Step 2: .*mean ([0-9.]+) K.*", "$1"));
            assertThat(mean)
                    .isCloseTo(
                            Arrays.stream(Adios.read(dataset, "T", DataType.FLOAT64))
                                    .average()
                                    .orElseThrow(),
                            within(1e-3));
        }
    }

    @ParameterizedTest
    @FieldSource("MPIS")
    void aRestartOnFewerRanksEndsLikeAnUninterruptedRun(String mpi) {
        Path dataset = folder.resolve("ckpt.bp");
        assertThat(Command.run(Tools.mpiexec(mpi, 6), example(), "checkpoint", "--out", dataset)
                        .checkedOut())
                .contains("Iteration 30: wrote 100000 particles to " + dataset + " from 6 rank(s)");
        assertThat(Command.run(Tools.mpiexec(mpi, 4), example(), "restart", "--from", dataset)
                        .checkedOut())
                .contains("on 4 rank(s)", "Iteration 50: all 100000 particles are bit for bit");
        try (ReadEngine in = Adios.open(dataset)) {
            var ids = in.variable("id", DataType.INT64);
            assertThat(Arrays.stream(in.get(ids, Selection.block(2).atStep(2))).sum())
                    .as("the particles of a rank change")
                    .isNotEqualTo(Arrays.stream(in.get(ids, Selection.block(2).atStep(0)))
                            .sum());
        }
    }

    @Test
    void aRestartNoticesOneWrongBit() {
        Path good = folder.resolve("good.bp");
        Command.run(example(), "checkpoint", "--out", good, "--particles", 5, "--steps", 1, "--ranks", 8)
                .checkedOut();
        assertThat(Command.run(example(), "restart", "--from", good, "--ranks", 3)
                        .checkedOut())
                .contains("bit for bit");

        double[] velocities = Adios.read(good, "velocity", DataType.FLOAT64);
        velocities[4] = Math.nextUp(velocities[4]);
        Path bad = folder.resolve("bad.bp");
        AdiosIO io = Adios.create().declareIO("bad");
        try (WriteEngine out = io.openWriter(bad)) {
            out.beginStep();
            out.put(
                    io.defineVariable("id", DataType.INT64, Shape.joinedRows()),
                    Adios.read(good, "id", DataType.INT64));
            out.put(
                    io.defineVariable("position", DataType.FLOAT64, Shape.joinedRows(3)),
                    Adios.read(good, "position", DataType.FLOAT64));
            out.put(io.defineVariable("velocity", DataType.FLOAT64, Shape.joinedRows(3)), velocities);
            out.put(io.defineValue("iteration", DataType.INT64), 10L);
            out.endStep();
        }
        assertFails(1, "does not end like an uninterrupted run", "restart", "--from", bad);
    }

    @Test
    void mistakesGetAShortMessage() {
        assertThat(Command.run(example(), "--help").checkedOut()).contains("heat", "watch", "checkpoint", "restart");
        assertFails(2, "'0' is not a whole number from 1", "heat", "--ranks", 0);
        assertFails(2, "Unmatched argument at index 0: 'haet'", "haet");
        assertFails(1, "Each of the 4 ranks needs a row", "heat", "--rows", 3, "--out", folder.resolve("x.bp"));
        assertFails(1, "missing.bp", "restart", "--from", folder.resolve("missing.bp"));
        assertFails(1, "missing.bp", "watch", "--from", folder.resolve("missing.bp"), "--timeout", 0);
    }

    private static void assertFails(int status, String message, Object... arguments) {
        Result result = Command.run(example(), List.of(arguments));
        assertThat(result.err()).contains(message).doesNotContain("\tat ");
        assertThat(result.exitCode()).isEqualTo(status);
    }
}
