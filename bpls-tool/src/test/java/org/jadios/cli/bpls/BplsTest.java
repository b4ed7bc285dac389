package org.jadios.cli.bpls;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Complex;
import org.jadios.DataType;
import org.jadios.Shape;
import org.jadios.Value;
import org.jadios.WriteEngine;
import org.jadios.cli.testing.Cli;
import org.jadios.cli.testing.Samples;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What our bpls has beyond ADIOS2's, and how it reports mistakes. */
class BplsTest {
    @TempDir
    Path dir;

    private Path dataset;

    @BeforeEach
    void write() {
        dataset = Samples.oddNames(dir.resolve("run.bp"));
    }

    @Test
    void jsonHoldsExactValuesAndTheDatasetsStepNumbers() throws IOException {
        JsonNode all = json(Cli.bpls(dataset, "--json -lad -s -1").checkedOut());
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
        assertThat(all.at("/attributes/1/name").asText()).isEqualTo(Samples.ODD_NAME);
        assertThat(all.at("/attributes/1/value").asText()).isEqualTo("tab\t\"");
        assertThat(all.at("/attributes/2/value")).isEqualTo(json("[0.1, -2.0]"));
    }

    @Test
    void jsonStepByStepIsOneLineEach() throws IOException {
        List<String> lines =
                Cli.bpls(dataset, "--json -tlDv cells[0]").checkedOut().lines().toList();
        assertThat(lines).hasSize(3);
        assertThat(json(lines.get(1)).get("variables")).isEmpty();
        assertThat(json(lines.get(2)).at("/variables/0/blocks")).isEqualTo(json("""
                [{"step": 2, "block": 0, "writer": 0, "start": [0], "count": [3], "min": 0, "max": 255}]
                """));
    }

    @Test
    void jsonKeepsExtremeNumbersAndOddText() throws IOException {
        // Long enough that surrogate pairs fall on the boundaries of the generator's buffers.
        String text = "\001\037\177\u2028/" + "a😀".repeat(9000);
        double[] doubles = {Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, -0.0, Double.MIN_VALUE};
        Path extreme = Samples.write(dir.resolve("extreme.bp"), (io, out) -> {
            io.defineArrayAttribute("a", DataType.FLOAT64, doubles);
            io.defineArrayAttribute("b", DataType.FLOAT32, new float[] {0.1f, Float.NEGATIVE_INFINITY});
            io.defineAttribute("c", DataType.COMPLEX128, new Complex(Double.NaN, 0.1));
            io.defineAttribute("d", text);
            out.put(io.defineVariable("u", DataType.UINT64, Shape.global(2)), new long[] {Long.MIN_VALUE, -1});
        });
        String line = Cli.bpls(extreme, "--json -lad").checkedOut();
        assertThat(line)
                .hasLineCount(1)
                .endsWith("}\n")
                .contains(
                        "[\"NaN\",\"Infinity\",\"-Infinity\",-0.0,4.9E-324]",
                        "[0.1,\"-Infinity\"]",
                        "[\"NaN\",0.1]",
                        "\"min\":9223372036854775808,\"max\":18446744073709551615",
                        "[9223372036854775808,18446744073709551615]");
        assertThat(json(line).at("/attributes/3/value").asText()).isEqualTo(text);
    }

    @Test
    void jsonIsLeftIncompleteByAFailure() throws IOException {
        Path damaged = Samples.kinds(dir.resolve("damaged.bp"));
        Samples.flip(damaged, 221);
        Cli.Result result = Cli.bpls(damaged, "--json -d T");
        assertThat(result.exitCode()).isOne();
        assertThat(result.err()).contains("'T'", "step 2").hasLineCount(1);
        assertThat(result.out()).contains("122.0,123.0]}").endsWith("\"values\":[");
    }

    @Test
    void followShowsEachStepBeforeTheNextIsWritten() throws InterruptedException {
        Path live = dir.resolve("live.bp");
        ByteArrayOutputStream seen = new ByteArrayOutputStream();
        CompletableFuture<Cli.Result> follower =
                CompletableFuture.supplyAsync(() -> Cli.bpls(live, "-l --follow --timeout 60", seen));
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
            Cli.Result impatient = Cli.bpls(live, "--follow --timeout 0.05");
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
        Cli.Result result = Cli.bpls(dataset, line);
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
        assertThat(Cli.bpls(dataset, line).checkedOut())
                .contains("(1,0,1)    0.1\n")
                .isEqualTo(Cli.bpls(dataset, "-d -n 1 -s -1 t*").checkedOut());
    }

    @Test
    void whatIsNoDatasetGivesCode4() throws IOException {
        for (Path path : List.of(dir.resolve("missing.bp"), dir, Files.writeString(dir.resolve("text.bp"), "text"))) {
            Cli.Result result = Cli.bpls(path, "");
            assertThat(result.exitCode()).isEqualTo(4);
            assertThat(result.err()).contains(path.toString()).hasLineCount(1);
        }
    }

    @Test
    void theOutputCannotReplaceTheDataset() {
        String before = Cli.bpls(dataset, "-d").checkedOut();
        assertThat(Cli.bpls(dataset, "-o " + dataset.resolve("md.0")).exitCode())
                .isEqualTo(30);
        assertThat(Cli.bpls(dataset, "-d").checkedOut()).isEqualTo(before);
    }

    private static JsonNode json(String text) throws IOException {
        return new ObjectMapper().readTree(text);
    }
}
