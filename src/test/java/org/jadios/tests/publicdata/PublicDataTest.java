package org.jadios.tests.publicdata;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jadios.Adios;
import org.jadios.ReadEngine;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.tests.codec.Python;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Datasets that other people's codes wrote give the values that ADIOS2 reads, or where it cannot, the true ones. */
@Tag("slow")
class PublicDataTest {
    private static final String BLOSC = "adios2-2.7.1-compat/compressed_blosc_271.bp";
    private static final String BZIP2 = "adios2-2.7.1-compat/compressed_bzip2_271.bp";
    private static final String I386 = "adios2-output-archive/Common.i386.bp5";
    private static final String UNCLOSED = "ls1-mardyn/co2_merkers_checkpoint.bp";

    private final Path root = Tools.publicData();

    @TestFactory
    Stream<DynamicTest> everyDatasetReadsRight() throws IOException {
        List<Path> datasets;
        try (Stream<Path> all = Files.walk(root, 2)) {
            datasets = all.filter(path -> root.relativize(path).getNameCount() == 2)
                    .filter(path -> !path.toString().endsWith(".dir"))
                    .sorted()
                    .toList();
        }
        assertThat(datasets).hasSizeGreaterThanOrEqualTo(21);
        Map<Path, List<String>> expected = expected(datasets);
        return datasets.stream()
                .map(dataset -> DynamicTest.dynamicTest(root.relativize(dataset).toString(), () -> {
                    try (ReadEngine in = Adios.open(dataset)) {
                        assertThat(Description.of(in))
                                .isNotEmpty()
                                .containsExactlyInAnyOrderElementsOf(expected.get(dataset));
                        in.variables().forEach(variable -> Description.checkMinMax(in, variable));
                    }
                }));
    }

    private Map<Path, List<String>> expected(List<Path> datasets) {
        List<Path> readable = new ArrayList<>(datasets);
        readable.removeAll(Stream.of(BLOSC, BZIP2, I386).map(root::resolve).toList());
        Map<Path, List<String>> expected = describe(Tools.ADIOS2, readable);
        expected.putAll(describe(Tools.ADIOS2_BLOSC, List.of(root.resolve(BLOSC))));
        // ADIOS2 crashes on the 32-bit twin of this dataset.
        expected.put(root.resolve(I386), expected.get(root.resolve("adios2-output-archive/Common.2.10.bp5")));
        // No current release reads the old form of bzip2, so Python finds the stream in the data file.
        String script = "import bz2, sys, zlib; data = open(sys.argv[1], 'rb').read();"
                + " print(zlib.crc32(bz2.BZ2Decompressor().decompress(data[data.index(b'BZh'):])))";
        String sum = Command.run(Tools.adios2(Tools.ADIOS2, "python"), "-c", script, root.resolve(BZIP2 + "/data.0"))
                .checkedOut();
        expected.put(root.resolve(BZIP2), List.of("variable a double 0 [100, 200] " + sum.strip()));
        return expected;
    }

    private static Map<Path, List<String>> describe(String release, List<Path> datasets) {
        Map<Path, List<String>> described = new HashMap<>();
        List<String> current = new ArrayList<>();
        for (String line : Python.run(release, 1, "publicdata/describe.py", datasets.toArray())
                .lines()
                .toList()) {
            if (line.startsWith("dataset ")) {
                current = new ArrayList<>();
                described.put(Path.of(line.substring("dataset ".length())), current);
            } else {
                current.add(line);
            }
        }
        return described;
    }

    @Test
    void minMaxOfABigEndianWriterAreThereAndRight() {
        try (ReadEngine in = Adios.open(root.resolve("adios2-output-archive/Common.s390x.bp5"))) {
            assertThat(Description.checkMinMax(in, in.findVariable("i16").orElseThrow()))
                    .isGreaterThanOrEqualTo(10);
        }
    }

    @Test
    void aCheckpointThatWasNeverClosedBlocksNobody() {
        try (StreamEngine in = Adios.create().declareIO("follow").openStream(root.resolve(UNCLOSED))) {
            assertThat(in.info().unclosed()).isTrue();
            assertThat(in.beginStep(Duration.ZERO)).isEqualTo(StepStatus.OK);
            assertThat(in.beginStep(Duration.ZERO)).isEqualTo(StepStatus.NOT_READY);
        }
    }
}
