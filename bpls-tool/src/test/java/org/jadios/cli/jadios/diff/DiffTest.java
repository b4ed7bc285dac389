package org.jadios.cli.jadios.diff;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.cli.testing.Cli.error;
import static org.jadios.cli.testing.Cli.finding;
import static org.jadios.cli.testing.Cli.ok;

import java.nio.file.Path;
import org.jadios.DataType;
import org.jadios.Memory;
import org.jadios.Shape;
import org.jadios.Variable;
import org.jadios.cli.testing.Cli;
import org.jadios.cli.testing.Samples;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code jadios diff}. */
class DiffTest {
    private Path a;
    private Path b;

    @BeforeEach
    void name(@TempDir Path dir) {
        a = dir.resolve("a.bp");
        b = dir.resolve("b.bp");
    }

    private <A> void write(DataType<A, ?> type, A first, A second, long... shape) {
        Samples.array(a, type, first, shape);
        Samples.array(b, type, second, shape);
    }

    @Test
    void showsTheFirstAndTheLargestDifferenceAcrossPieces() {
        double[] changed = new double[1_200_000];
        changed[5] = 0.25;
        changed[600_001] = -3;
        changed[1_199_999] = 3;
        write(DataType.FLOAT64, new double[changed.length], changed, 1200, 1000);
        assertThat(finding("diff", a, b)).isEqualTo("""
                variable x: 3 of 1200000 elements differ
                  first   at step 0 [0, 5]: 0.0 vs 0.25, off by 0.25
                  largest at step 0 [600, 1]: 0.0 vs -3.0, off by 3
                """);
        assertThat(finding("diff", a, b, "-q")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "NaN, NaN, 0, 0, 0",
        "0.0, -0.0, 0, 0, 0",
        "Infinity, Infinity, 0, 0, 0",
        "NaN, 1, 1e300, 10, 1",
        "Infinity, 1e308, 1e300, 10, 1",
        "Infinity, -Infinity, 1e300, 10, 1",
        "1.7e308, -1.7e308, 0, 1, 1",
        "4.9e-324, 0, 0, 0, 1",
        "1, 1.5, 0.5, 0, 0",
        "1, 1.5, 0.49, 0, 1",
        "100, 75, 0, 0.25, 0",
        "75, 100, 0, 0.25, 0",
        "100, 75, 24, 0.24, 1"
    })
    void appliesTolerances(double x, double y, String absolute, String relative, int exitCode) {
        write(DataType.FLOAT64, new double[] {x, 0}, new double[] {y, -0.0});
        assertThat(Cli.run("diff", a, b, "--abs", absolute, "--rel", relative).exitCode())
                .isEqualTo(exitCode);
    }

    @Test
    void comparesWideNumbersExactly() {
        write(DataType.INT64, new long[] {Long.MAX_VALUE}, new long[] {Long.MAX_VALUE - 1});
        assertThat(finding("diff", a, b)).contains("9223372036854775807 vs 9223372036854775806, off by 1\n");
        ok("diff", a, b, "--abs", 1);

        write(DataType.UINT64, new long[] {-1}, new long[] {0});
        assertThat(finding("diff", a, b, "--abs", 2)).contains("18446744073709551615 vs 0, off by 1.84467e+19");

        Samples.array(b, DataType.INT64, new long[] {-1});
        assertThat(finding("diff", a, b, "--ignore-types")).contains("18446744073709551615 vs -1");

        write(DataType.UINT8, new byte[] {127}, new byte[] {-128});
        assertThat(finding("diff", a, b)).contains("127 vs 128, off by 1\n");

        for (Path path : new Path[] {a, b}) {
            Samples.write(
                    path,
                    (io, out) -> out.put(
                            io.defineVariable("x", DataType.LONG_DOUBLE, Shape.global(1)),
                            Memory.ofBytes(Samples.justAboveOne(path.equals(a) ? 0 : 1))));
        }
        assertThat(finding("diff", a, b)).contains("1 vs 1.00000000000000000011, off by 1.0842e-19");
    }

    @Test
    void measuresComplexNumbersByTheirDistance() {
        write(DataType.COMPLEX64, new float[] {1, 1, Float.NaN, 2}, new float[] {4, 5, Float.NaN, 2});
        assertThat(finding("diff", a, b, "--abs", 4.9)).contains("[0]: (1.0, 1.0) vs (4.0, 5.0), off by 5\n");
        ok("diff", a, b, "--abs", 5);
    }

    @Test
    void typesCountUnlessIgnored() {
        Samples.array(a, DataType.FLOAT64, new double[] {0.1});
        Samples.array(b, DataType.FLOAT32, new float[] {0.1f});
        assertThat(finding("diff", a, b, "--rel", 1e-7)).isEqualTo("variable x: type double vs float at step 0\n");
        ok("diff", a, b, "--rel", 1e-7, "--ignore-types");
        finding("diff", a, b, "--ignore-types");
    }

    @Test
    void reportsDifferencesOfForm() {
        Samples.write(
                a,
                (io, out) -> {
                    out.put(io.defineVariable("shape", DataType.INT32, Shape.global(2)), new int[2]);
                    out.put(io.defineVariable("kind", DataType.INT32, Shape.local()), new int[2]);
                    out.put(io.defineVariable("blocks", DataType.INT32, Shape.local()), new int[2]);
                    out.put(io.defineValue("mine", DataType.INT32), 1);
                    out.put(io.defineValue("text", DataType.STRING), "a\nb");
                    io.defineAttribute("unit", "K");
                    io.defineAttribute("n", DataType.INT32, 1);
                },
                (io, out) -> out.put(io.value("mine", DataType.INT32), 2));
        Samples.write(
                b,
                (io, out) -> {
                    out.put(io.defineVariable("shape", DataType.INT32, Shape.global(1, 2)), new int[2]);
                    out.put(io.defineVariable("kind", DataType.INT32, Shape.global(2)), new int[2]);
                    Variable<int[]> blocks = io.defineVariable("blocks", DataType.INT32, Shape.local());
                    out.put(blocks, new int[] {0, 1});
                    out.put(blocks, new int[1]);
                    out.put(io.defineValue("text", DataType.STRING), "a b");
                    io.defineAttribute("unit", "K");
                    io.defineArrayAttribute("n", DataType.INT32, new int[] {1});
                },
                (io, out) -> io.defineAttribute("unit", "°C"),
                (io, out) -> {});
        assertThat(finding("diff", a, b).replace(a.toString(), "A")).isEqualTo("""
                number of steps: 2 vs 3
                variable blocks: 1 vs 2 blocks at step 0
                variable blocks: 1 of 2 elements differs
                  at step 0, block 0 [1]: 0 vs 1, off by 1
                variable kind: local array vs global array at step 0
                variable mine: only in A at step 0 (and at 1 later step)
                variable shape: shape [2] vs [1, 2] at step 0
                variable text: 1 of 1 element differs
                  at step 0: "a\\nb" vs "a b"
                attribute n: single value vs array of 1 at step 0
                attribute unit: 1 of 2 elements differs
                  at step 1: "K" vs "°C"
                """);
        assertThat(ok("diff", a, b, "--step", 1, "-x", "mine", "-x", "unit", "--ignore-types"))
                .isEmpty();
    }

    @Test
    void troubleIsNotADifference() {
        Samples.array(a, DataType.INT32, new int[1]);
        assertThat(error("diff", a, b)).contains("b.bp");
        assertThat(error("diff", a, a, "--rel", "NaN")).contains("--rel");
        assertThat(error("diff", a, a, "-v", "y")).contains("'y'");
    }
}
