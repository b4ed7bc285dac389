package org.jadios.tests.bpls;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.Complex;
import org.jadios.DataType;
import org.jadios.Shape;
import org.jadios.Value;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What our bpls has beyond ADIOS2's, and how it behaves as a process. */
class CommandTest {
    private static final String NAME = "q\"\\\n[0]é";
    private static final Path BPLS = Tools.root().resolve("bin/bpls");

    @TempDir
    Path dir;

    private Path dataset;

    @BeforeEach
    void write() {
        dataset = dir.resolve("run.bp");
        AdiosIO io = Adios.create().declareIO("test");
        io.defineAttribute(NAME, "tab\t\"");
        io.defineAttribute("z", DataType.COMPLEX64, new Complex(0.1f, -2));
        io.defineArrayAttribute("big", DataType.UINT64, new long[] {-1});
        Variable<double[]> field = io.defineVariable("température", DataType.FLOAT64, Shape.global(2, 2));
        Variable<byte[]> cells = io.defineVariable("cells[0]", DataType.UINT8, Shape.local());
        Value<String> label = io.defineValue("label", DataType.STRING);
        try (WriteEngine out = io.openWriter(dataset)) {
            for (int step = 0; step < 3; step++) {
                out.beginStep();
                if (step != 1) {
                    out.put(field, new double[] {step, 0.1, Double.NaN, 1 / 3.0});
                    out.put(cells, Arrays.copyOf(new byte[] {-1}, 1 + step));
                } else {
                    out.put(label, "once");
                }
                out.endStep();
            }
        }
    }

    @Test
    void jsonHoldsExactValuesAndTheDatasetsStepNumbers() throws IOException {
        JsonNode all = json(Shell.ours(dataset, "--json -lad -s -1").checkedOut());
        assertThat(all.get("stepCount").asInt()).isEqualTo(3);
        assertThat(all.get("variables")).isEqualTo(json("""
                [{"name": "cells[0]", "type": "uint8_t", "kind": "local array", "steps": [0, 2], "blockShape": [null],
                  "min": 0, "max": 255,
                  "data": [{"step": 2, "block": 0, "start": [0], "count": [3], "values": [255, 0, 0]}]},
                 {"name": "label", "type": "string", "kind": "global value", "steps": [1], "shape": [], "value": "once",
                  "data": [{"step": 1, "start": [], "count": [], "values": ["once"]}]},
                 {"name": "température", "type": "double", "kind": "global array", "steps": [0, 2], "shape": [2, 2],
                  "min": 0.0, "max": 2.0,
                  "data": [{"step": 2, "start": [0, 0], "count": [2, 2], "values": [2.0, 0.1, "NaN", 0.3333333333333333]}]}]
                """));
        assertThat(all.at("/attributes/0/value/0").asText()).isEqualTo("18446744073709551615");
        assertThat(all.at("/attributes/1/name").asText()).isEqualTo(NAME);
        assertThat(all.at("/attributes/1/value").asText()).isEqualTo("tab\t\"");
        assertThat(all.at("/attributes/2/value")).isEqualTo(json("[0.1, -2.0]"));
    }

    @Test
    void jsonStepByStepIsOneLineEach() throws IOException {
        List<String> lines = Shell.ours(dataset, "--json -tlDv cells[0]")
                .checkedOut()
                .lines()
                .toList();
        assertThat(lines).hasSize(3);
        assertThat(json(lines.get(1)).get("variables")).isEmpty();
        assertThat(json(lines.get(2)).at("/variables/0/blocks")).isEqualTo(json("""
                [{"step": 2, "block": 0, "writer": 0, "start": [0], "count": [3], "min": 0, "max": 255}]
                """));
    }

    @Test
    void followShowsEachStepBeforeTheNextIsWritten() throws InterruptedException {
        Path live = dir.resolve("live.bp");
        ByteArrayOutputStream seen = new ByteArrayOutputStream();
        CompletableFuture<Command.Result> follower =
                CompletableFuture.supplyAsync(() -> Shell.ours(live, "-l --follow --timeout 60", seen));
        AdiosIO io = Adios.create().declareIO("live");
        Value<Integer> count = io.defineValue("count", DataType.INT32);
        try (WriteEngine out = io.openWriter(live)) {
            for (int step = 0; step < 2; step++) {
                out.beginStep();
                out.put(count, 40 + step);
                out.endStep();
                while (!seen.toString(StandardCharsets.UTF_8).contains("= 4" + step) && !follower.isDone()) {
                    Thread.sleep(5);
                }
            }
            assertThat(follower).isNotDone();
            Command.Result impatient = Shell.ours(live, "--follow --timeout 0.05");
            assertThat(impatient.exitCode()).isEqualTo(1);
            assertThat(impatient.err()).contains("after 2 step(s)", "--timeout");
        }
        assertThat(follower.join().checkedOut())
                .isEqualTo("Step 0:\n  int32_t  count  scalar = 40\nStep 1:\n  int32_t  count  scalar = 41\n");
    }

    @ParameterizedTest
    @CsvSource({
        "-Z, 1, -Z",
        "-d -s, 1, --start",
        "--dump=no, 1, takes no value",
        "-d -s 1.5, 1, '1.5'",
        "-d -n x, 1, --columns",
        "-d -f %n, 1, --format",
        "-P foo, 1, KEY=VALUE",
        "--follow --timeout soon, 1, --timeout",
        "-e [, 2, regular expression",
        "nothing, 4, 'nothing'",
        "-E HDF5, 4, it is BP5",
        "-o /no/such/folder/x, 30, /no/such/folder/x"
    })
    void aMistakeIsOneLineAndAnExitCode(String line, int code, String hint) {
        Command.Result result = Shell.ours(dataset, line);
        assertThat(result.exitCode()).isEqualTo(code);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).startsWith("bpls: ").contains(hint).hasLineCount(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-dn1 -s-1 t*",
                "t* -s=-1 -dn 1",
                "--dump --columns=1 --start -1 -- t* -l",
                "-ddn 3 -n 1 -s -1 t*"
            })
    void optionsCanBeSpeltAsGetoptTakesThem(String line) {
        assertThat(Shell.ours(dataset, line).checkedOut())
                .contains("(1,0,1)    0.1\n")
                .isEqualTo(Shell.ours(dataset, "-d -n 1 -s -1 t*").checkedOut());
    }

    @Test
    void whatIsNoDatasetGivesCode4() throws IOException {
        for (Path path : List.of(dir.resolve("missing.bp"), dir, Files.writeString(dir.resolve("text.bp"), "text"))) {
            Command.Result result = Shell.ours(path, "");
            assertThat(result.exitCode()).isEqualTo(4);
            assertThat(result.err()).contains(path.toString()).hasLineCount(1);
        }
    }

    @Test
    void theOutputCannotReplaceTheDataset() {
        String before = Shell.ours(dataset, "-d").checkedOut();
        assertThat(Shell.ours(dataset, "-o " + dataset.resolve("md.0")).exitCode())
                .isEqualTo(30);
        assertThat(Shell.ours(dataset, "-d").checkedOut()).isEqualTo(before);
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

    private static JsonNode json(String text) throws IOException {
        return new ObjectMapper().readTree(text);
    }
}
