package org.jadios.tests.hdf5;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs {@link Fuzzer} in a 128 MB heap, and without the native library, whose parsers are not ours. For a long run pass
 * {@code -Djadios.fuzz.rounds=20000}, and {@code -Djadios.fuzz.seed=N} for other mutants.
 */
@Timeout(value = 1, unit = TimeUnit.DAYS)
@Tag("slow")
class FuzzTest {
    private static final int ROUNDS = Integer.getInteger("jadios.fuzz.rounds", Tools.repeats(80, 200));
    private static final long SEED = Long.getLong("jadios.fuzz.seed", 1);

    @Test
    void mutantsOfEveryKindOfFile(@TempDir Path dir) throws IOException {
        Hdf5.python("write_foreign.py", dir, "small");
        Steps.SMALL.write(dir.resolve("ours.h5"), 2, 2);
        Steps.SMALL.with("Deflate=field,cells").write(dir.resolve("ours-deflated.h5"), 2, 2);
        List<Path> samples;
        try (Stream<Path> files = Files.list(dir)) {
            samples = files.filter(file -> file.toString().matches(".*\\.(h5|nc)"))
                    .sorted()
                    .toList();
        }
        try (Command fuzzer = Command.start(
                NativesTest.withoutNatives(Fuzzer.class, "-Xmx128m", "-XX:-OmitStackTraceInFastThrow"),
                List.of(SEED, ROUNDS),
                samples)) {
            List<String> report = fuzzer.await(Duration.ofSeconds(120 + ROUNDS))
                    .checkedOut()
                    .lines()
                    .toList();
            // If nearly all mutants were refused, or nearly none, they would not be reaching the parsers.
            assertThat(report).hasSameSizeAs(samples);
            for (int column = 1; column <= 2; column++) {
                int index = column;
                assertThat(report.stream()
                                .mapToInt(line -> Integer.parseInt(line.split(" ", -1)[index]))
                                .sum())
                        .as("%s", report)
                        .isGreaterThan(samples.size() * ROUNDS / 10);
            }
        }
    }
}
