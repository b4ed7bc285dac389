package org.jadios.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jadios.tests.memory.InMemoryStorage;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * The contract of the BP5 engine, on a storage that the library does not know. The datasets' paths refuse all file
 * access, so every byte must go through the storage interface.
 */
class InMemoryContractTest {
    @TestFactory
    Stream<DynamicTest> keepsTheContract(@TempDir Path disk) {
        return cases(List.of(Setup.BP5), disk);
    }

    @Tag("slow")
    @TestFactory
    Stream<DynamicTest> alsoWithRelaysAndCompression(@TempDir Path disk) {
        return cases(
                Setup.of("BP5").stream().filter(setup -> setup != Setup.BP5).toList(), disk);
    }

    /** The paths are spelt like those of a folder on the disk, where a file that was opened by its name would appear. */
    private static Stream<DynamicTest> cases(List<Setup> setups, Path disk) {
        Path root = InMemoryStorage.pathNamed(disk);
        return Contract.entries(setups).stream()
                .map(entry -> dynamicTest(entry.name(), () -> {
                    try {
                        EngineContract.run(entry, root);
                    } finally {
                        InMemoryStorage.deleteAll(root);
                    }
                    try (Stream<Path> entries = Files.walk(disk)) {
                        assertThat(entries.filter(Files::isRegularFile)).isEmpty();
                    }
                }));
    }
}
