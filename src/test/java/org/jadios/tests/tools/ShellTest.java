package org.jadios.tests.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.tests.tools.Cli.error;
import static org.jadios.tests.tools.Cli.ok;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jadios.DataType;
import org.jadios.tests.support.Command;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What every command owes a shell. */
class ShellTest {
    @TempDir
    Path dir;

    @Test
    void everyCommandHasHelpWithExamples() {
        for (String name : List.of("dump", "plot", "export", "convert", "diff", "verify", "repair", "completion")) {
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

    @Test
    void bashCompletesCommandsAndOptions() throws IOException {
        Path script = Files.writeString(dir.resolve("completion.sh"), ok("completion") + """
                try() { COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); COMP_LINE="$*"; _complete_jadios; echo "${COMPREPLY[*]}"; }
                try jadios conv
                try jadios convert --subf
                """);
        assertThat(Command.run("bash", script).checkedOut()).isEqualTo("convert\n--subfiles\n");
    }

    @Test
    void headEndsItQuietlyAndTheLocaleChangesNothing() {
        Path big = Samples.array(dir.resolve("big.bp"), DataType.FLOAT64, Samples.doubles(200_000, i -> i + 0.5));
        List<String> arabic = Cli.process("-Duser.language=ar", "-Duser.country=EG", "-Dfile.encoding=ISO-8859-1");
        Command.Result cut = Command.run("sh", "-c", "\"$@\" | head -2", "sh", arabic, "export", big, "x");
        assertThat(cut.checkedOut()).isEqualTo("step,i0,\"x\"\n0,0,0.5\n");
        assertThat(cut.err()).isEmpty();
        assertThat(Command.run(arabic, "plot", big, "x").checkedOut()).isEqualTo(ok("plot", big, "x"));
    }
}
