package org.jadios.tests.codec;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.Shape;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.tests.older.Datasets;
import org.jadios.tests.support.Fuzzer;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Damaged compressed blocks, and damaged BP4 and BP3, give only the library's own exceptions, and soon. */
@Tag("slow")
class FuzzTest {
    @Test
    @Timeout(value = 2, unit = TimeUnit.HOURS)
    void damageGivesOnlyOurOwnExceptionsAndSoon(@TempDir Path folder) throws IOException {
        Python.run(Tools.ADIOS2_BLOSC, 1, "codec/write_seeds.py", folder);
        writeOurs(folder.resolve("ours.bp"));
        writeZfp(folder.resolve("zfp-ours.bp"));
        fuzz(folder, 29);
    }

    @Test
    @Timeout(value = 2, unit = TimeUnit.HOURS)
    void alsoInFormsThatNoCurrentReleaseWrites(@TempDir Path folder) throws IOException {
        Path data = Tools.publicData();
        Datasets.copy(data.resolve("adios2-2.7.1-compat/compressed_blosc_271.bp"), folder);
        Datasets.copy(data.resolve("adios2-2.7.1-compat/compressed_bzip2_271.bp"), folder);
        Files.write(
                folder.resolve("BP3 of ADIOS 1.bp"), Files.readAllBytes(data.resolve("gkeyll/twostream-f-p2_0.bp")));
        fuzz(folder, 5);
    }

    /** Without checksums, so that damage reaches the decoder; and large enough to have an index of chunks. */
    private static void writeOurs(Path dataset) {
        AdiosIO io = Adios.create().declareIO("ours");
        io.setParameter("Checksums", "Off");
        io.addOperation("a", "zstd", Map.of("blocksize", "524288"));
        Variable<byte[]> a = io.defineVariable("a", DataType.INT8, Shape.local());
        try (WriteEngine out = io.openWriter(dataset)) {
            out.beginStep();
            out.put(a, new byte[(3 << 20) + 500]);
            out.endStep();
        }
    }

    /** Also without checksums, and large enough to have an index of pieces. */
    private static void writeZfp(Path dataset) {
        AdiosIO io = Adios.create().declareIO("ours");
        io.setParameter("Checksums", "Off");
        io.addOperation("a", "zfp", Map.of("accuracy", "8"));
        Wave wave = new Wave(12, 60, 100);
        try (WriteEngine out = io.openWriter(dataset)) {
            wave.put(out, wave.define(io, "a"), out.beginStep(), Communicator.self());
            out.endStep();
        }
    }

    private static void fuzz(Path folder, int expectedFiles) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            List<Path> datasets = entries.filter(entry -> !entry.toString().endsWith(".dir"))
                    .sorted()
                    .toList();
            assertThat(Fuzzer.run(Tools.java(CodecFuzzer.class, Fuzzer.jvmOptions()), Fuzzer.rounds(80, 200), datasets))
                    .hasSize(expectedFiles)
                    .noneMatch(outcome -> outcome.refused() == 0);
        }
    }
}
