package org.jadios.cli.jadios.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.cli.testing.Cli.error;
import static org.jadios.cli.testing.Cli.ok;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jadios.DataType;
import org.jadios.cli.testing.Cli;
import org.jadios.cli.testing.Samples;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code jadios export}. */
class ExportTest {
    private static Path kinds;

    @TempDir
    Path dir;

    @BeforeAll
    static void writeSample(@TempDir Path shared) {
        kinds = Samples.kinds(shared.resolve("kinds.bp"));
    }

    @Test
    void csvSaysWhereEachRowComesFrom() {
        assertThat(ok("export", kinds, "T", "-t", "1:", "-s", "4,1", "-c", "-1,2"))
                .isEqualTo("""
                step,i0,"T[1]","T[2]"
                1,4,117.0,118.0
                1,5,121.0,122.0
                2,4,217.0,218.0
                2,5,221.0,222.0
                """);
        assertThat(ok("export", kinds, "z")).isEqualTo("""
                step,"z.real","z.imag"
                0,0.0,-1.0
                1,1.0,-1.0
                2,2.0,-1.0
                """);
        assertThat(ok("export", kinds, "cells", "-t", 0))
                .startsWith(
                        "step,block,i0,\"cells[0]\",\"cells[1]\"\n0,0,0,0,1\n0,1,0,8,9\n0,1,1,10,11\n0,2,0,-1,-2\n");
        assertThat(ok("export", kinds, "holes", "-t", ":", "-s", 1, "-c", 2))
                .isEqualTo("step,i0,\"holes\"\n0,1,nan\n0,2,-0.0\n2,1,nan\n2,2,-0.0\n");
    }

    @Test
    void textInCsvIsNeverAFormula() {
        Samples.Step[] steps = List.of("=1+1", " @SUM(A1)", "-2", "'x", "a,\"b\"\n=c", "温度").stream()
                .<Samples.Step>map(text -> (io, out) -> out.put(
                        text.equals("=1+1") ? io.defineValue("+v", DataType.STRING) : io.value("+v", DataType.STRING),
                        text))
                .toArray(Samples.Step[]::new);
        assertThat(ok("export", Samples.write(dir.resolve("text.bp"), steps), "+v"))
                .isEqualTo("""
                step,"'+v"
                0,"'=1+1"
                1,"' @SUM(A1)"
                2,"'-2"
                3,"''x"
                4,"a,""b""
                =c"
                5,"温度"
                """);
    }

    @Test
    void aFailureKeepsTheOldFile() throws IOException {
        Path old = Files.writeString(dir.resolve("old.npy"), "old");
        Path damaged = Samples.kinds(dir.resolve("damaged.bp"));
        Samples.flip(damaged, 221);
        assertThat(error("export", damaged, "T", "-o", old)).contains("'T'", "step 2");
        assertThat(error("export", kinds, "grows", "-t", ":", "-o", old)).contains("[3] at step 0", "[6] at step 1");
        assertThat(error("export", kinds, "holes", "-t", 1, "-o", old)).contains("'holes' in the chosen steps");
        assertThat(error("export", kinds, "U", "-o", old)).contains("no variable 'U'");
        assertThat(error("export", kinds, "T", "-o", dir.resolve("T.xls"))).contains(".npy or .csv");
        assertThat(old).hasContent("old");
        assertThat(Cli.names(dir)).containsExactly("damaged.bp", "old.npy");

        assertThat(ok("export", damaged, "T", "--bare", "-P", "VerifyChecksums=Off"))
                .endsWith("220.0,221.00000000000003,222.0,223.0\n");
    }
}
