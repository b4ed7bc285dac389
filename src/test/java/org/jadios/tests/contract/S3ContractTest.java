package org.jadios.tests.contract;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jadios.tests.remote.S3Server;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** The contract of the BP5 engine on SeaweedFS. With {@code -Dthorough}, also with several ranks to an aggregator and compression. */
@Tag("slow")
class S3ContractTest {
    @TestFactory
    Stream<DynamicTest> keepsTheContract() {
        Path root = S3Server.get().newFolder();
        List<Setup> setups = Boolean.getBoolean("thorough") ? Setup.of("BP5") : List.of(Setup.BP5);
        return Contract.entries(setups).stream()
                .map(entry -> dynamicTest(entry.name(), () -> EngineContract.run(entry, root)));
    }
}
