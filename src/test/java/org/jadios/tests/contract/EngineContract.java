package org.jadios.tests.contract;

import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jadios.ThreadRanks;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** What every engine must do, on thread ranks. An engine inherits this class, and lists its ways in {@link Setup}. */
abstract class EngineContract {
    /** The setups of a plain {@code mvn verify}. */
    private static final Set<Setup> QUICK = Set.of(Setup.BP5, Setup.BP5_RELAYED_LZ4, Setup.HDF5, Setup.SST);

    /** Returns the format, as {@code DatasetInfo.format()} names it. */
    abstract String format();

    @TestFactory
    Stream<DynamicTest> keepsTheContract(@TempDir Path root) {
        return cases(QUICK::contains, root);
    }

    @Tag("slow")
    @TestFactory
    Stream<DynamicTest> alsoWithTheOtherSetups(@TempDir Path root) {
        return cases(setup -> !QUICK.contains(setup), root);
    }

    private Stream<DynamicTest> cases(Predicate<Setup> wanted, Path root) {
        return Contract.entries(Setup.of(format()).stream().filter(wanted).toList()).stream()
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
