package org.jadios.cli.jadios.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.cli.testing.Cli.error;
import static org.jadios.cli.testing.Cli.finding;
import static org.jadios.cli.testing.Cli.ok;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.jadios.Adios;
import org.jadios.ReadEngine;
import org.jadios.cli.testing.Samples;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code jadios verify} and {@code jadios repair}. */
class CheckTest {
    @TempDir
    Path dir;

    @Test
    void verifyNamesTheDamage() throws IOException {
        Path kinds = Samples.kinds(dir.resolve("kinds.bp"));
        assertThat(ok("verify", kinds, "--strict")).startsWith(kinds + ": intact (3 steps, ");
        Samples.flip(kinds, 221);
        assertThat(finding("verify", kinds)).startsWith("damaged: ").contains("'T'", "step 2", "data.", "DAMAGED");
        assertThat(error("verify", dir.resolve("none.bp"))).contains("none.bp");
    }

    @Test
    void theStepsAroundDamagedMetadataCanBeSaved() throws IOException {
        Path good = Samples.kinds(dir.resolve("good.bp"));
        Path damaged = Samples.kinds(dir.resolve("damaged.bp"));
        byte[] metadata = Files.readAllBytes(damaged.resolve("md.0"));
        metadata[metadata.length / 2] ^= 4;
        Files.write(damaged.resolve("md.0"), metadata);
        assertThat(finding("verify", damaged)).contains("step 1", "md.0", "DAMAGED in 1 place");

        assertThat(ok("diff", good, damaged, "-t", "0,2")).isEmpty();
        assertThat(ok("export", damaged, "T")).isEqualTo(ok("export", good, "T"));
        assertThat(ok("dump", damaged, "-t", 2, "-v", "time")).contains("(0): 0.5\n");
        assertThat(ok("plot", damaged, "T")).contains("min 200, max 223");
        ok("convert", damaged, dir.resolve("saved.bp"), "-t", "0,2");
        assertThat(ok("export", dir.resolve("saved.bp"), "time", "--bare")).isEqualTo("0.0\n0.5\n");
        assertThat(error("convert", damaged, dir.resolve("all.bp"))).contains("step 1", "md.0");
    }

    @Test
    void repairActsOnlyWithYes() throws IOException {
        Path dead = Samples.crashedWriter(dir);
        byte[] index = Files.readAllBytes(dead.resolve("md.idx"));
        assertThat(ok("verify", dead)).contains("notice: ");
        assertThat(finding("repair", dead)).contains("2 steps kept, 0 finished steps dropped", "add --yes\n");
        assertThat(dead.resolve("md.idx")).hasBinaryContent(index);

        assertThat(ok("repair", dead, "--yes")).endsWith("Repaired.\n");
        assertThat(ok("repair", dead)).contains("needs no repair (2 steps)");
        ok("verify", dead, "--strict");
    }

    @Test
    void droppingAFinishedStepTakesItsOwnFlag() throws IOException {
        Path dead = Samples.crashedWriter(dir);
        byte[] data = Files.readAllBytes(dead.resolve("data.0"));
        Files.write(dead.resolve("data.0"), Arrays.copyOf(data, data.length * 3 / 4));
        byte[] index = Files.readAllBytes(dead.resolve("md.idx"));

        assertThat(finding("repair", dead, "--drop-finished-steps")).contains("1 step kept, 1 finished step dropped");
        assertThat(error("repair", dead, "--yes")).contains("Nothing was changed", "--drop-finished-steps");
        assertThat(dead.resolve("md.idx")).hasBinaryContent(index);

        ok("repair", dead, "--yes", "--drop-finished-steps");
        ok("verify", dead, "--strict");
        try (ReadEngine in = Adios.open(dead)) {
            assertThat(in.stepCount()).isOne();
        }
    }
}
