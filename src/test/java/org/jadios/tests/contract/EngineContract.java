package org.jadios.tests.contract;

import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.jadios.ThreadRanks;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** What every engine must do, on thread ranks. An engine inherits this class, and lists its ways in {@link Setup}. */
abstract class EngineContract {
    /** Returns the format, as {@code DatasetInfo.format()} names it. */
    abstract String format();

    @TestFactory
    Stream<DynamicTest> keepsTheContract(@TempDir Path root) {
        return Contract.entries(Setup.of(format())).stream()
                .map(entry -> dynamicTest(entry.name(), () -> run(entry, root)));
    }

    static void run(Contract.Entry entry, Path root) {
        try {
            assertTimeoutPreemptively(
                    Duration.ofSeconds(90), () -> ThreadRanks.run(entry.ranks(), comm -> entry.run(comm, root)));
        } catch (RuntimeException | AssertionError e) {
            throw new AssertionError(entry.name() + ": " + e.getMessage(), e);
        }
    }
}
