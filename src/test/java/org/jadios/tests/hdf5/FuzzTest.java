package org.jadios.tests.hdf5;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jadios.tests.steps.Series;
import org.jadios.tests.steps.Steps;
import org.jadios.tests.support.Fuzzer;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Damaged HDF5 files give only the library's own exceptions, and soon. */
@Timeout(value = 1, unit = TimeUnit.DAYS)
@Tag("slow")
class FuzzTest {
    private static final int ROUNDS = Fuzzer.rounds(80, 200);

    @Test
    void mutantsOfEveryKindOfFile(@TempDir Path dir) throws IOException {
        Hdf5.python("write_foreign.py", dir, "small");
        Steps.SMALL.write(dir.resolve("ours.h5"), 2, 2);
        Steps.SMALL.with("Deflate=field,cells").write(dir.resolve("ours-deflated.h5"), 2, 2);
        new Series(5, "Deflate=field").write(dir.resolve("ours.nc"), 2, 2);
        new Series(5, "Layout=Plain").write(dir.resolve("ours-plain.h5"), 2, 2);
        FiltersTest.python("write_filters.py", dir, "small");
        FiltersTest.writeZfpAtARate(dir.resolve("ours-zfp.h5"));
        DatatypesTest.python("write_types.py", dir, "small");
        DatatypesTest.writeStrings(dir.resolve("ours-strings.h5"));
        DatatypesTest.writeStrings(dir.resolve("ours-strings.nc"));
        fuzz(dir);
    }

    @Test
    void mutantsOfEveryKindOfIndexAndMapping(@TempDir Path dir) throws IOException {
        Hdf5.python("write_storage.py", dir, "small");
        // HDF5 2 has a layout and mappings of its own.
        Path newer = Files.createDirectory(dir.resolve("2"));
        Hdf5.pythonOfHdf5Two("write_storage.py", newer, "small");
        for (String name : List.of("indexes-latest.h5", "virtuals-latest.h5")) {
            Files.move(newer.resolve(name), dir.resolve("2-" + name));
        }
        Files.move(dir.resolve("special/external.h5"), dir.resolve("external.h5"));
        for (String name : List.of("a.bin", "b.bin", "c.bin")) {
            Files.move(dir.resolve("special").resolve(name), dir.resolve(name));
        }
        fuzz(dir);
    }

    private static void fuzz(Path dir) throws IOException {
        List<Path> samples;
        try (Stream<Path> files = Files.list(dir)) {
            samples = files.filter(file -> file.toString().matches(".*\\.(h5|nc)"))
                    .sorted()
                    .toList();
        }
        List<Fuzzer.Outcome> outcomes = Fuzzer.run(Tools.java(Hdf5Fuzzer.class, Fuzzer.jvmOptions()), ROUNDS, samples);
        assertThat(outcomes).hasSameSizeAs(samples);
        // If nearly all mutants were refused, or nearly none, they would not be reaching the parsers.
        int few = samples.size() * ROUNDS / 10;
        assertThat(outcomes.stream().mapToInt(Fuzzer.Outcome::read).sum())
                .as("%s", outcomes)
                .isGreaterThan(few);
        assertThat(outcomes.stream().mapToInt(Fuzzer.Outcome::refused).sum())
                .as("%s", outcomes)
                .isGreaterThan(few);
    }
}
