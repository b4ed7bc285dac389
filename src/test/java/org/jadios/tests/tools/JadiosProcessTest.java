package org.jadios.tests.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.cli.testing.Cli.ok;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jadios.DataType;
import org.jadios.cli.testing.Samples;
import org.jadios.tests.support.Command;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How the {@code jadios} command behaves as a process in a shell. */
@Tag("slow")
class JadiosProcessTest {
    @TempDir
    Path dir;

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
        List<String> arabic = Processes.jadios("-Duser.language=ar", "-Duser.country=EG", "-Dfile.encoding=ISO-8859-1");
        Command.Result cut = Command.run("sh", "-c", "\"$@\" | head -2", "sh", arabic, "export", big, "x");
        assertThat(cut.checkedOut()).isEqualTo("step,i0,\"x\"\n0,0,0.5\n");
        assertThat(cut.err()).isEmpty();
        assertThat(Command.run(arabic, "plot", big, "x").checkedOut()).isEqualTo(ok("plot", big, "x"));
    }

    @Test
    void withoutFontsOrJavaDesktopAPngFailsInOneLine() throws IOException {
        Path kinds = Samples.kinds(dir.resolve("kinds.bp"));
        Path noFonts = Files.writeString(dir.resolve("fonts.conf"), "<fontconfig></fontconfig>");
        Path png = dir.resolve("T.png");
        List<String> bare = Processes.jadios("--limit-modules", "java.base,java.logging,jdk.unsupported");
        assertThat(Processes.errorOf(Command.run(bare, "plot", kinds, "T", "-o", png)))
                .contains("java.desktop");
        assertThat(Command.run(bare, "plot", kinds, "T").checkedOut()).contains("T [K]");
        Command.Result fontless = Command.run(
                "env",
                "FONTCONFIG_FILE=" + noFonts,
                Processes.jadios("-Duser.home=" + dir),
                "plot",
                kinds,
                "T",
                "-o",
                png);
        assertThat(Processes.errorOf(fontless)).contains("fontconfig");
        assertThat(png).doesNotExist();
    }
}
