package org.jadios.cli.jadios;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.jadios.DataType;
import org.jadios.cli.testing.Cli;
import org.jadios.cli.testing.Samples;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExcludeTest {
    @TempDir
    Path dir;

    @ParameterizedTest
    @ValueSource(strings = {"d.bp", "d.h5"})
    void aNameThatNoStepHasIsAnError(String name) {
        Path dataset = Samples.write(
                dir.resolve(name),
                (io, out) -> out.put(io.defineValue("early", DataType.INT32), 1),
                (io, out) -> out.put(io.defineValue("late", DataType.INT32), 2));
        Path copy = dir.resolve("copy.bp");

        assertThat(List.of(
                        Cli.error("convert", dataset, copy, "-x", "late", "-x", "erly"),
                        Cli.error("dump", dataset, "-x", "erly"),
                        Cli.error("diff", dataset, dataset, "-x", "erly")))
                .allSatisfy(error -> assertThat(error).contains("--exclude 'erly'", name));
        assertThat(copy).doesNotExist();
        assertThat(Cli.ok("convert", dataset, copy, "-t", "0", "-x", "late")).contains("1 variable");
    }
}
