package org.jadios.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs {@link Fuzzer} in a 128 MB heap. For a long run pass {@code -Djadios.fuzz.rounds=50000}, and
 * {@code -Djadios.fuzz.seed=N} for other mutants.
 */
@Timeout(value = 1, unit = TimeUnit.DAYS)
@Tag("slow")
class FuzzTest {
    private static final int ROUNDS = Integer.getInteger("jadios.fuzz.rounds", Tools.repeats(400, 1400));
    private static final long SEED = Long.getLong("jadios.fuzz.seed", 1);

    @TempDir
    Path dir;

    private void fuzz(Path... samples) {
        try (Command fuzzer = Command.start(
                Tools.java(Fuzzer.class, "-Xmx128m", "-XX:-OmitStackTraceInFastThrow"),
                List.of(SEED, ROUNDS, dir),
                List.of(samples))) {
            String report = fuzzer.await(Duration.ofSeconds(120 + ROUNDS / 5)).checkedOut();
            // If nearly all mutants were refused, or nearly none, they would not be reaching the parsers.
            assertThat(report.lines()).hasSize(samples.length).allSatisfy(line -> {
                String[] words = line.split(" ", -1);
                assertThat(Integer.parseInt(words[1])).as(line).isGreaterThan(ROUNDS / 50);
                assertThat(Integer.parseInt(words[2])).as(line).isGreaterThan(ROUNDS / 50);
            });
        }
    }

    /** They have no checksums, so every mutation reaches a parser. Over 2,000 of these are single flips and cuts. */
    @Test
    void datasetsOfAdios2() {
        Path plain = dir.resolve("plain.bp");
        Path packed = dir.resolve("packed.bp");
        Path legacy = dir.resolve("legacy-attributes.bp");
        new Peer(Tools.ADIOS2_BLOSC, 2)
                .write(plain, 1, 3, "StripeSize=16")
                .write(packed, 1, 2, "StripeSize=16", "Compress=blosclz")
                .write(legacy, 1, 2, "StripeSize=16", "UseOneTimeAttributes=Off", "FlattenSteps=On")
                .run();
        fuzz(plain, packed, legacy);
    }

    @Test
    void ourDatasetsWithVerificationOff() {
        Workload tight = Workload.PLAIN.with("StripeSize=8");
        fuzz(
                tight.write(dir.resolve("plain.bp"), 2, 1, 3),
                tight.with("Compress=zstd").write(dir.resolve("packed.bp"), 2, 1, 2));
    }

    @Test
    void configurationFiles() {
        Path samples = Tools.root().resolve("adios-core/src/test/resources/org/jadios/core/config");
        fuzz(samples.resolve("sample.xml"), samples.resolve("sample.yaml"));
    }
}
