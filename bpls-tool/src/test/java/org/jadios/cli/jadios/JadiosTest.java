package org.jadios.cli.jadios;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.cli.testing.Cli.error;
import static org.jadios.cli.testing.Cli.ok;

import java.nio.file.Path;
import java.util.List;
import org.jadios.cli.testing.Cli;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The help and the error messages that all subcommands share. */
class JadiosTest {
    @TempDir
    Path dir;

    @Test
    void everyCommandHasHelpWithExamples() {
        for (String name : List.of(
                "dump", "plot", "export", "stats", "query", "convert", "diff", "verify", "repair", "completion")) {
            assertThat(ok("--help")).contains("\n  " + name + " ");
            assertThat(ok(name, "--help")).containsPattern("\nExamples:\n  .*jadios " + name);
        }
        assertThat(Cli.run().exitCode()).isEqualTo(2);
    }

    @Test
    void aMistakeIsOneLineAndATraceOnlyOnRequest() {
        assertThat(error("covert", "a", "b")).contains("'covert'", "convert?");
        assertThat(error("diff", "a")).contains("SECOND", "jadios diff --help");
        assertThat(error("dump", dir.resolve("none.bp"))).contains("none.bp");
        assertThat(Cli.run("dump", dir.resolve("none.bp"), "--stacktrace").err())
                .contains("\tat org.jadios.");
    }
}
