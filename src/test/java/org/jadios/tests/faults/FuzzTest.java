package org.jadios.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.DataType;
import org.jadios.Shape;
import org.jadios.WriteEngine;
import org.jadios.tests.interop.Adios2Script;
import org.jadios.tests.support.Fuzzer;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Damaged BP5 datasets and configuration files give only the library's own exceptions, and soon. */
@Timeout(value = 1, unit = TimeUnit.DAYS)
@Tag("slow")
class FuzzTest {
    @TempDir
    Path dir;

    private static void fuzz(Path... datasets) {
        fuzz(Bp5Fuzzer.class, Fuzzer.rounds(100, 350), datasets);
    }

    private static void fuzz(Class<? extends Fuzzer> fuzzer, int rounds, Path... samples) {
        List<Fuzzer.Outcome> all = Fuzzer.run(Tools.java(fuzzer, Fuzzer.jvmOptions()), rounds, List.of(samples));
        for (Path sample : samples) {
            List<Fuzzer.Outcome> outcomes = all.stream()
                    .filter(outcome -> sample.endsWith(outcome.sample()))
                    .toList();
            // If nearly all mutants were refused, or nearly none, they would not be reaching the parsers.
            int few = outcomes.size() * rounds / 50;
            assertThat(outcomes.stream().mapToInt(Fuzzer.Outcome::read).sum())
                    .as("%s", outcomes)
                    .isGreaterThan(few);
            assertThat(outcomes.stream().mapToInt(Fuzzer.Outcome::refused).sum())
                    .as("%s", outcomes)
                    .isGreaterThan(few);
        }
    }

    /** They have no checksums, so every mutation reaches a parser. Half of the mutants are single flips and truncations. */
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
    void structsAndArraysOfStrings() throws IOException {
        Path dataset = dir.resolve("types.bp");
        new Adios2Script().writeStructs(dataset).run(Tools.ADIOS2, 1, dir);
        AdiosIO io = Adios.create().declareIO("strings");
        io.setParameter("StripeSize", "8");
        try (WriteEngine out = io.openAppender(dataset)) {
            out.beginStep();
            out.put(io.defineVariable("global", DataType.STRING, Shape.global(2, 2)), new String[] {"a", "", "bcd", "é"
            });
            out.put(io.defineVariable("joined", DataType.STRING, Shape.joinedRows()), new String[] {"a", "bc"});
            out.put(io.defineVariable("local", DataType.STRING, Shape.local()), new String[] {"ab"});
            out.endStep();
        }
        fuzz(dataset);
    }

    @Test
    void configurationFiles() throws IOException {
        Path samples = Tools.root().resolve("adios-core/src/test/resources/org/jadios/core/config");
        fuzz(
                ConfigurationFuzzer.class,
                Fuzzer.rounds(400, 1400),
                Files.copy(samples.resolve("sample.xml"), dir.resolve("sample.xml")),
                Files.copy(samples.resolve("sample.yaml"), dir.resolve("sample.yaml")));
    }
}
