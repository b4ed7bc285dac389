package org.jadios.hdf5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jadios.DataType.INT32;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.Shape;
import org.jadios.UnsupportedException;
import org.jadios.WriteEngine;
import org.jadios.tests.steps.Steps;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Writers and readers close their files. For a long run pass {@code -Djadios.churn.rounds=10000}. */
class ResourcesTest {
    private static final int ROUNDS = Integer.getInteger("jadios.churn.rounds", 20);

    @Test
    void writersAndReadersLeaveNothingOpenEvenIfTheyFail(@TempDir Path dir) throws IOException {
        Path file = Steps.SMALL.with("Deflate=field").write(dir.resolve("run.h5"), 1, 1);

        for (int round = 0; round < ROUNDS; round++) {
            Steps.SMALL.with("Deflate=field AppendAfterSteps=" + round % 2).write(file, 1, 1);
            AdiosIO io = Steps.io("");
            assertThatThrownBy(() -> {
                        try (WriteEngine out = io.openAppender(file)) {
                            out.beginStep();
                            out.put(io.defineVariable("fits", INT32, Shape.global(1)), new int[1]);
                            out.put(io.defineVariable("huge", INT32, Shape.global(1L << 62)), Box.of(0, 1), new int[1]);
                            out.endStep();
                        }
                    })
                    .isInstanceOf(UnsupportedException.class)
                    .hasMessageContainingAll("'huge'", "64 bits");
            assertThat(Steps.check(file)).isEqualTo(round % 2 + 1);
        }

        assertThat(openFiles()).isNotEmpty().noneMatch(open -> open.startsWith(dir));
        assertThat(dir.toFile().list()).containsExactly("run.h5");
    }

    private static List<Path> openFiles() throws IOException {
        List<Path> files = new ArrayList<>();
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            for (Path descriptor : descriptors.toList()) {
                try {
                    files.add(Files.readSymbolicLink(descriptor));
                } catch (NoSuchFileException e) {
                    // Another thread closed it.
                }
            }
        }
        return files;
    }
}
