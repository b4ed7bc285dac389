package org.jadios.cli.jadios.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.cli.testing.Cli.error;
import static org.jadios.cli.testing.Cli.ok;

import java.io.IOException;
import java.nio.file.Path;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.Shape;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.cli.testing.Cli;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QueryCommandsTest {
    private static final double NAN = Double.NaN;
    private static Path sim = Path.of("");

    /** T is 2 x 3, in a block for each of its first two columns and a hole in the third. The others are only in step 1. */
    @BeforeAll
    static void write(@TempDir Path dir) {
        sim = dir.resolve("sim.bp");
        AdiosIO io = Adios.create().declareIO("sim");
        Variable<double[]> t = io.defineVariable("T", DataType.FLOAT64, Shape.global(2, 3));
        double[][] columns = {{100, 600}, {700, 1000}, {1, NAN}, {NAN, Double.POSITIVE_INFINITY}};
        try (WriteEngine out = io.openWriter(sim)) {
            for (int step = 0; step < 2; step++) {
                out.beginStep();
                for (int column = 0; column < 2; column++) {
                    out.put(t, Box.of(new long[] {0, column}, new long[] {2, 1}), columns[2 * step + column]);
                }
                if (step == 1) {
                    out.put(io.defineVariable("e/px", DataType.FLOAT32, Shape.global(3)), new float[] {2e-21f, 1e-21f, 3
                    });
                    out.put(io.defineVariable("e/id", DataType.UINT64, Shape.global(3)), new long[] {-1, 5, 6});
                    out.put(io.defineVariable("e/tag", DataType.STRING, Shape.global(3)), new String[] {"=a,\"", "", "c"
                    });
                    out.put(io.defineVariable("e/x", DataType.INT32, Shape.global(3, 2)), Box.ofCount(1, 2), new int[] {
                        7, 8
                    });
                    Variable<int[]> local = io.defineVariable("local", DataType.INT32, Shape.local());
                    out.put(local, Box.ofCount(1), new int[] {1});
                    out.put(local, Box.ofCount(2), new int[] {2, 3});
                }
                out.endStep();
            }
        }
    }

    @Test
    void statsHasARowForEachStep() {
        assertThat(ok("stats", sim, "T")).isEqualToNormalizingWhitespace("""
                T
                step finite min max mean deviation nan inf holes
                0 4 100 1000 600 324.037 0 0 2
                1 1 1 1 1 0 2 1 2
                """);
        assertThat(ok("stats", sim, "e/id")).contains(" 18446744073709551615 ");
        assertThat(ok("stats", sim, "T", "-t", "0", "--histogram", "2"))
                .containsIgnoringWhitespaces("1 100 550 ############## 3 550 1000 ###");
    }

    @Test
    void statsAsJsonHasAllDigitsAndNullForWhatIsMissing() {
        assertThat(ok("stats", sim, "T", "--where", "T > 600", "--histogram", "2", "--range", "0,1500", "--json"))
                .isEqualTo("""
                {"variable":"T","step":0,"finite":2,"min":700.0,"max":1000.0,"mean":850.0,"deviation":150.0,\
                "nan":0,"inf":0,"holes":0,"edges":[0.0,750.0,1500.0],"counts":[1,1]}
                {"variable":"T","step":1,"finite":0,"min":null,"max":null,"mean":null,"deviation":null,\
                "nan":0,"inf":1,"holes":0,"edges":[0.0,750.0,1500.0],"counts":[0,0]}
                """);
    }

    @Test
    void theEdgesOfFloatsAreFloats(@TempDir Path dir) {
        Path path = dir.resolve("a.bp");
        Adios.write(path, "v", DataType.FLOAT32, new float[] {0, 0.7f, 0.8f, 0.9f, 1});
        assertThat(ok("stats", path, "v", "--histogram", "10", "--json")).contains("[1,0,0,0,0,0,0,1,1,2]");
        assertThat(ok("stats", path, "v", "--histogram", "1", "--range", "0.7,0.8", "--json"))
                .contains("[2]");
        assertThat(ok("stats", path, "v", "--histogram", "1", "--range", "1e-50,1e50", "--json"))
                .contains("[4]");
    }

    @Test
    void numbersGetTheDigitsThatTellThemApart(@TempDir Path dir) {
        Path path = dir.resolve("a.bp");
        Adios.write(path, "v", DataType.FLOAT64, new double[] {1e9 + 0.25, 1e9 + 0.75});
        assertThat(ok("stats", path, "v", "--histogram", "2"))
                .containsIgnoringWhitespaces(
                        "2 1000000000.25 1000000000.75 1000000000.5 0.25", "1 1000000000.25 1000000000.5 #");
    }

    @Test
    void aConditionMayBeginWithAMinus() {
        assertThat(ok("query", sim, "-1<T<200", "--total")).isEqualTo("2\n");
        assertThat(ok("query", sim, "-t", "-1", "-inf < T < inf", "--total")).isEqualTo("1\n");
        assertThat(ok("stats", sim, "T", "--where", "-1 < T < 2", "-t", "-1", "--json"))
                .contains("\"finite\":1,");
    }

    @Test
    void matchesAreListedOrCounted() {
        String warm = "T > 500 and T <= 800";
        assertThat(ok("query", sim, warm)).isEqualTo("step,i0,i1,\"T\"\n0,0,1,700.0\n0,1,0,600.0\n");
        assertThat(ok("query", sim, warm, "--total")).isEqualTo("2\n");
        assertThat(ok("query", sim, warm, "--per-step")).isEqualTo("step,matches\n0,2\n1,0\n");
        assertThat(ok("query", sim, warm, "--total", "--json", "-s", "1,0")).isEqualTo("{\"matches\":1}\n");
        assertThat(ok("query", sim, "T < 0")).isEqualTo("step,i0,i1,\"T\"\n");
        assertThat(ok("query", sim, "local != 2")).isEqualTo("step,block,i0,\"local\"\n1,0,0,1\n1,1,1,3\n");
    }

    @Test
    void theFirstMatchHasTheLowestIndexWhicheverBlockHoldsIt() {
        assertThat(ok("query", sim, "isnan(T)", "--first")).isEqualTo("step,i0,i1,\"T\"\n1,0,1,nan\n");
        assertThat(ok("query", sim, "ishole(T) or T == 600", "--first", "--json"))
                .isEqualTo("{\"step\":0,\"index\":[0,2],\"values\":{\"T\":null}}\n");
    }

    @Test
    void selectedVariablesGoToAFileAndTextStaysText(@TempDir Path dir) {
        Path csv = dir.resolve("fast.csv");
        assertThat(ok("query", sim, "\"e/px\" > 1e-21", "--select", "e/id,e/x,e/tag", "-o", csv))
                .endsWith("2 matches\n");
        assertThat(csv)
                .hasContent("step,i0,\"e/id\",\"e/x[0]\",\"e/x[1]\",\"e/tag\"\n"
                        + "1,0,18446744073709551615,7,8,\"'=a,\"\"\"\n1,2,6,,,\"c\"\n");
        Path json = dir.resolve("fast.jsonl");
        ok("query", sim, "e/id > 6", "--select", "e/x", "--select", "e/px", "-o", json);
        assertThat(json).hasContent("{\"step\":1,\"index\":[0],\"values\":{\"e/x\":[7,8],\"e/px\":2.0E-21}}");
    }

    @Test
    void slipsAreNamedAndLeaveNoFile(@TempDir Path dir) throws IOException {
        assertThat(error("query", sim, "T >")).contains("Cannot parse the condition 'T >'");
        assertThat(error("query", sim, "t > 1")).contains("no variable 't'");
        assertThat(error("query", sim, "T > e/px", "-o", dir.resolve("a.csv")))
                .contains("one shape", "[2, 3]", "step 1");
        assertThat(error("query", sim, "T > 1", "-o", dir.resolve("a.npy"))).contains(".csv");
        assertThat(error("query", sim, "T > 1", "--total", "--first")).contains("--total");
        assertThat(error("stats", sim, "e/px", "-t", "0")).contains("No chosen step");
        assertThat(error("stats", sim, "e/tag")).contains("string");
        assertThat(error("stats", sim, "T", "--histogram", "0")).contains("bins");
        assertThat(Cli.names(dir)).isEmpty();
    }
}
