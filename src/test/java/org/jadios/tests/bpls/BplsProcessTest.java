package org.jadios.tests.bpls;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.Shape;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.cli.testing.Samples;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How our bpls behaves as a process in a shell. */
@Tag("slow")
class BplsProcessTest {
    private static final Path BPLS = Tools.root().resolve("bin/bpls");

    @TempDir
    Path dir;

    private Path dataset;

    @BeforeEach
    void write() {
        dataset = Samples.oddNames(dir.resolve("run.bp"));
    }

    @Test
    void theExamplesOfTheHelpAndTheCompletionScriptAreWellFormed() throws IOException {
        assertThat(Shell.ours(dataset, "--help").checkedOut()).contains("Examples:", "-f %.17g", "--follow");
        Path script = Files.writeString(
                dir.resolve("completion"), Shell.ours(dataset, "--completion").checkedOut());
        String complete = ". \"$0\"; COMP_WORDS=(bpls --foll); COMP_CWORD=1; COMP_LINE='bpls --foll'; "
                + "_complete_bpls; echo \"${COMPREPLY[@]}\"";
        assertThat(Command.run("bash", "-c", complete, script).out()).isEqualTo("--follow\n");
    }

    @Test
    void nonAsciiNamesWorkInTheCLocaleThroughALinkAndLoadNoOtherEngine() throws IOException {
        Path link = Files.createSymbolicLink(dir.resolve("a link"), BPLS);
        String script = """
                cd "$1" && e=$(printf '\\303\\251') && mv run.bp "d$e j.bp" &&
                LC_ALL=C JAVA_OPTS="-Xlog:class+load:file=classes" "$0" -l -P Nonsense=1 "d$e j.bp" "temp${e}rature"
                status=$?; mv "d$e j.bp" run.bp; exit $status
                """;
        Command.Result result = Command.run("sh", "-c", script, link, dir);
        assertThat(result.checkedOut()).isEqualTo("  double   température  2*{2, 2} = 0 / 2\n");
        assertThat(result.err())
                .startsWith("bpls: warning: ")
                .contains("Nonsense")
                .hasLineCount(1);
        List<String> classes = Files.readAllLines(dir.resolve("classes"));
        assertThat(classes).anyMatch(line -> line.contains(" org.jadios.cli.bpls.Bpls "));
        assertThat(classes.stream()
                        .filter(line -> line.matches(
                                ".*] (io.jhdf|hdf.hdf5lib|com.sun.jna|com.fasterxml|picocli|org.jadios.mpi).*")))
                .isEmpty();
    }

    @Test
    void dumpsMoreThanTheHeapAndEndsQuietlyUnderHead() {
        Path large = dir.resolve("large.bp");
        AdiosIO io = Adios.create().declareIO("large");
        Variable<double[]> field = io.defineVariable("field", DataType.FLOAT64, Shape.global(3, 5_000_000));
        Variable<byte[]> text = io.defineVariable("text", DataType.INT8, Shape.global(2, 1_500_000));
        byte[] letters = new byte[1_499_998];
        Arrays.fill(letters, (byte) 'a');
        try (WriteEngine out = io.openWriter(large)) {
            out.beginStep();
            out.put(field, Box.of(new long[] {2, 4_999_998}, new long[] {1, 2}), new double[] {7, 8});
            out.put(text, Box.of(new long[] {1, 0}, new long[] {1, letters.length}), letters);
            out.endStep();
        }
        String script = """
                JAVA_OPTS=-Xmx64m "$0" -d "$1" field -n 7 | tail -n 2
                { "$0" -d "$1" field; echo $? >&2; } | head -n 1
                """;
        Command.Result result = Command.run("sh", "-c", script, BPLS, large);
        assertThat(result.out()).isEqualTo("    (2,4999999)    8 \n\n  double   field  {3, 5000000}\n");
        assertThat(result.err()).isEqualTo("141\n");

        String rows = "\"" + " ".repeat(1_500_000) + "\"\n\"  " + "a".repeat(letters.length) + "\"\n\n";
        assertThat(Shell.ours(large, "-dSy text").checkedOut().endsWith(rows)).isTrue();
    }
}
