package org.jadios.tests.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.cli.testing.Cli.error;
import static org.jadios.cli.testing.Cli.ok;
import static org.jadios.cli.testing.Cli.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.DataType;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.WriteEngine;
import org.jadios.examples.Example;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Log;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** openPMD-api reads what {@code jadios convert} makes of its series, and what the example writes. */
@Tag("slow")
class OpenPmdInteropTest {
    private static final String ALL = "0,50,100";
    private static final List<String> SAMPLES =
            List.of("bp/d_%06T.bp", "h5/d_%T.h5", "variables.bp", "groups.bp", "groups.h5");
    private static Path samples;

    private final List<String> jobs = new ArrayList<>();

    @TempDir
    Path dir;

    @BeforeAll
    static void writeSamples(@TempDir Path shared) {
        samples = shared;
        python("openpmd_samples.py", shared).checkedOut();
    }

    private static Command.Result python(String script, Path argument) {
        return Command.run(
                Tools.installed("xarray", "python"),
                Tools.root().resolve("src/test/resources/tools").resolve(script),
                argument);
    }

    private Path convert(String sample, String output, String iterations, String components, String... options) {
        Path copy = dir.resolve(jobs.size() + "-" + output);
        ok(Stream.concat(Stream.of("convert", samples.resolve(sample), copy), Stream.of(options))
                .toArray());
        expect(samples.resolve(sample), copy, iterations, components);
        return copy;
    }

    private void expect(Path original, Path copy, String iterations, String components) {
        jobs.add(original + "\t" + copy + "\t" + iterations + "\t" + components);
    }

    private void assertOpenPmdApiAgrees() throws IOException {
        Command.Result result = python("openpmd_compare.py", Files.write(dir.resolve("jobs"), jobs));
        assertThat(result.checkedOut()).matches("compared [1-9]\\d+\n");
        assertThat(result.err()).doesNotContainIgnoringCase("cannot").doesNotContainIgnoringCase("error");
    }

    @Test
    void everyEncodingAndFormatConvertsToEveryOtherWholeOrInPart() throws IOException {
        for (String sample : SAMPLES) {
            for (String output : List.of("one.bp", "one.h5", "d_%T.bp", "d_%04T.h5")) {
                convert(sample, output, ALL, ".*", output.endsWith("h5") ? "-z=zlib" : "--ranks=2");
                if (sample.equals("groups.h5")) {
                    convert(sample, output, "50", ".*", "-v", "data/50");
                } else {
                    convert(sample, output, "50,100", ".*", "--steps", "1:");
                }
            }
            for (String output : List.of("one.bp", "one.h5")) {
                convert(sample, output, ALL, "meshes/rho", "-v", "**/rho");
                convert(sample, output, ALL, "particles/e/(position.*|mass)", "-v", "**/e/position");
            }
            convert(sample, "one.h5", ALL, "(?!particles/ion|meshes/E/y).*", "-x", "**/ion", "-x", "**/E/y");
        }
        for (String sample : List.of("groups.h5", "variables.bp")) {
            assertThat(ok("diff", samples.resolve(sample), convert(sample, sample, ALL, ".*")))
                    .isEmpty();
        }
        try (Log log = new Log()) {
            // Some arrays begin in a later iteration, which is no reason to warn of their operations.
            ok("convert", samples.resolve("variables.bp"), dir.resolve("packed_%T.bp"), "-z", "zstd");
            assertThat(log.lines()).isEmpty();
        }
        Path again = dir.resolve("again.bp");
        ok("convert", convert("variables.bp", "one.h5", ALL, ".*"), again, "--steps", "0,2");
        expect(samples.resolve("variables.bp"), again, "0,100", ".*");
        assertOpenPmdApiAgrees();
    }

    @Test
    void iterationsMayDifferAndComeInAnyOrder() throws IOException {
        for (String sample : List.of("uneven/d_%T.bp", "uneven.bp")) {
            for (String output : List.of("one.h5", "d_%T.bp", "d_%T.h5")) {
                convert(sample, output, ALL, ".*", "--ranks=2");
            }
        }
        // The files of a series share one name for what the input has under a name for each iteration.
        convert("uneven.bp", "d_%T.bp", ALL, ".*", "-z=zfp", "--accuracy=1", "--exact=/data/100/particles/**");
        assertOpenPmdApiAgrees();
    }

    @Test
    void convertTellsWhatOpenPmdApiWouldNotReadAsItWas() {
        assertThat(error("convert", samples.resolve("groups.h5"), dir.resolve("d_%T.bp4")))
                .contains("take it for BP4");
        assertThat(run("convert", samples.resolve("uneven/d_%T.bp"), dir.resolve("a.bp"), "-x=**/rho", "-z=lz4")
                        .err())
                .contains("iterations without '/data/seeded' show", "built with Blosc");
        assertThat(run("convert", samples.resolve("bp/d_%T.bp"), dir.resolve("b.bp"))
                        .err())
                .isEmpty();

        Path twice = dir.resolve("b.bp");
        AdiosIO io = Adios.create().declareIO("restart");
        io.defineArrayAttribute("/data/snapshot", DataType.UINT64, new long[] {50});
        try (WriteEngine out = io.openAppender(twice)) {
            out.beginStep();
            out.endStep();
        }
        for (String output : List.of("c.h5", "c_%T.bp")) {
            assertThat(error("convert", twice, dir.resolve(output))).contains("steps 1 and 3 both have iteration 50");
        }
    }

    @Test
    void aStreamTakesTheNewestHdf5FileOnlyOnceItHasStoodStill() {
        try (StreamEngine in = Adios.create().declareIO("in").openStream(samples.resolve("h5/d_%T.h5"))) {
            assertThat(List.of(in.beginStep(Duration.ZERO), in.beginStep(Duration.ZERO), in.beginStep(Duration.ZERO)))
                    .containsExactly(StepStatus.OK, StepStatus.OK, StepStatus.NOT_READY);
            assertThat(in.beginStep(Duration.ofSeconds(60))).isEqualTo(StepStatus.OK);
            assertThat(in.attribute("/data/%T/time").asDouble()).isEqualTo(50);
        }
    }

    @Test
    void theExampleReadsInSiUnitsAndWritesWhatOpenPmdApiReads() throws IOException {
        List<String> example = Tools.java(Example.class);
        // The field is at most (23 + 100, 0, 7) GV/m, and 110 electrons each have (2e-22)^2 / (2 * 2e-30) J.
        assertThat(Command.run(example, "openpmd", "--from", samples.resolve("h5/d_%T.h5"))
                        .checkedOut())
                .hasLineCount(3)
                .endsWith("Iteration 100 at 5.000e-14 s: max |E| 1.2320e+11 V/m, sum of px^2/2m 1.1000e-12 J\n");
        Path bp = dir.resolve("p_%06T.bp");
        Path h5 = dir.resolve("p_%06T.h5");
        assertThat(Command.run(example, "openpmd", "--out", bp, "--ranks", 3).checkedOut())
                .contains("Iteration 50 at 2.500e-14 s: max |E| 9.8438e+08 V/m")
                .isEqualTo(Command.run(example, "openpmd", "--out", h5).checkedOut());
        expect(bp, h5, ALL, ".*");
        expect(h5, bp, ALL, ".*");
        assertOpenPmdApiAgrees();
    }
}
