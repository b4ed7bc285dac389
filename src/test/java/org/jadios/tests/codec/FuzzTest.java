package org.jadios.tests.codec;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Mutates each decoder's input, and BP4 and BP3, in a 128 MB heap. For a long run: {@code -Djadios.fuzz.rounds=10000}. */
class FuzzTest {
    private static final int ROUNDS = Integer.getInteger("jadios.fuzz.rounds", 200);

    @Test
    @Timeout(value = 2, unit = TimeUnit.HOURS)
    void damageGivesOnlyOurOwnExceptionsAndSoon(@TempDir Path folder) {
        Python.run(Tools.ADIOS2_BLOSC, 1, "codec/write_seeds.py", folder);
        try (Command fuzzer = Command.start(Tools.java(Fuzzer.class, "-Xmx128m"), folder, ROUNDS)) {
            List<String> files = fuzzer.await(Duration.ofSeconds(120 + ROUNDS / 5))
                    .checkedOut()
                    .lines()
                    .toList();
            assertThat(files).as("file, rounds, rounds refused").hasSize(28).noneMatch(line -> line.endsWith(" 0"));
        }
    }
}
