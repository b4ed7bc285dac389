package org.jadios.cli.jadios;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import org.jadios.Adios;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.cli.testing.Cli;
import org.jadios.cli.testing.Samples;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands refuse a damaged dataset unless they are told to salvage it. */
class SalvageTest {
    @TempDir
    Path dir;

    private Path threeSteps(String name) {
        Samples.Step first = (io, out) -> {
            io.defineAttribute("title", "the title");
            out.put(io.defineVariable("x", DataType.FLOAT64, Shape.global(2)), new double[] {0, 1});
        };
        Samples.Step later = (io, out) -> out.put(io.variable("x", DataType.FLOAT64), new double[] {2, 3});
        return Samples.write(dir.resolve(name), first, later, later);
    }

    private static Path metadataFile(Path dataset, String name) {
        return Files.isDirectory(dataset) ? dataset.resolve(name) : dataset;
    }

    @ParameterizedTest
    @ValueSource(strings = {"d.bp", "d.h5"})
    void aTruncatedDatasetFailsEveryCommand(String name) throws IOException {
        Path dataset = threeSteps(name);
        Path file = metadataFile(dataset, "md.idx");
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), (int) Files.size(file) - 41));
        Path copy = dir.resolve("copy.bp");

        Cli.Result listing = Cli.bpls(dataset, "");
        assertThat(listing.exitCode()).isEqualTo(4);
        assertThat(List.of(
                        listing.err(),
                        Cli.error("convert", dataset, copy),
                        Cli.error("export", dataset, "x", "-t", "0", "-o", dir.resolve("x.npy")),
                        Cli.error("dump", dataset),
                        Cli.error("plot", dataset, "x"),
                        Cli.error("diff", dataset, dataset)))
                .allSatisfy(error -> assertThat(error).contains(name, "--salvage"));
        assertThat(Cli.names(dir)).containsExactly(name);
        assertThat(Cli.finding("verify", dataset)).contains("DAMAGED");

        assertThat(Cli.bpls(dataset, "--salvage -P SelectSteps=0:1").checkedOut())
                .contains("2*{2}");
        assertThat(Cli.ok("convert", "--salvage", "-t", "0:1", dataset, copy)).contains("2 steps");
        assertThat(Cli.ok("verify", "--strict", copy)).contains("intact");
    }

    @ParameterizedTest
    @ValueSource(strings = {"d.bp", "d.h5"})
    void theStepsAfterDamagedAttributesCanBeConverted(String name) throws IOException {
        Path dataset = threeSteps(name);
        Path file = metadataFile(dataset, "md.0");
        Files.writeString(
                file,
                Files.readString(file, StandardCharsets.ISO_8859_1).replace("the title", "the Title"),
                StandardCharsets.ISO_8859_1);
        Path copy = dir.resolve("copy.bp");

        assertThat(Cli.error("convert", "-t", "1:", dataset, copy)).contains("--salvage");
        ByteArrayOutputStream warnings = new ByteArrayOutputStream();
        StreamHandler handler = new StreamHandler(warnings, new SimpleFormatter());
        Logger log = Logger.getLogger("org.jadios");
        log.addHandler(handler);
        try {
            assertThat(Cli.ok("convert", "--salvage", "-t", "1:", dataset, copy))
                    .contains("2 steps");
        } finally {
            log.removeHandler(handler);
            handler.close();
        }

        assertThat(warnings.toString(StandardCharsets.UTF_8)).contains("attributes are left out");
        try (ReadEngine in = Adios.open(copy)) {
            assertThat(in.attributes()).isEmpty();
            assertThat(in.get(
                            in.variable("x", DataType.FLOAT64), Selection.all().atStep(1)))
                    .containsExactly(2, 3);
        }
        assertThat(Cli.bpls(dataset, "-la --salvage").checkedOut())
                .contains("x")
                .doesNotContain("itle");
    }
}
