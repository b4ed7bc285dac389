package org.jadios.tests.hdf5;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.ThreadRanks;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.tests.codec.Raw;
import org.jadios.tests.codec.Wave;
import org.jadios.tests.hdf5.H5pyComparison.Outcome;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Log;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** HDF5's own filters and hdf5plugin's, both ways: jadios and h5py read the same values, bit for bit, whichever wrote them. */
@Tag("slow")
@Timeout(120)
class FiltersTest {
    @TempDir
    Path dir;

    static String python(String script, Object... arguments) {
        Path path = Tools.root()
                .resolve("src/test/resources/org/jadios/tests/codec")
                .resolve(script);
        return Command.run(Tools.hdf5("python"), path, List.of(arguments)).checkedOut();
    }

    /** Writes a chunk that is verified by the checksum of its stored bytes, and decoded in parts. */
    static void writeZfpAtARate(Path file) {
        Wave wave = new Wave(5, 9, 10);
        AdiosIO io = Adios.create().declareIO("write");
        io.addOperation("T", "zfp", Map.of("rate", "8"));
        try (WriteEngine out = io.openWriter(file)) {
            wave.put(out, wave.define(io, "T"), out.beginStep(), Communicator.self());
            out.endStep();
        }
    }

    @Test
    void everyDatasetEqualsWhatH5pyReads() throws IOException {
        List<String> filters =
                List.of("zstd", "blosc", "blosc2", "lz4", "bitshuffle", "bzip2", "lzf", "szip", "zfp", "sz3");
        python("write_filters.py", dir);
        List<Path> files = Stream.concat(filters.stream(), Stream.of("stacked"))
                .map(name -> dir.resolve(name + ".h5"))
                .toList();
        H5pyComparison comparison = new H5pyComparison(files, dir);
        files.forEach(file -> comparison.compare(file, file));
        assertThat(comparison.datasets(Outcome.RIGHT)).as(comparison.report()).isEqualTo(579);
        for (String filter : filters) {
            try (ReadEngine in = Adios.open(dir.resolve(filter + ".h5"))) {
                assertThat(in.variables())
                        .allMatch(variable -> in.operators(variable, 0).contains(filter));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"Steps", "Plain", "NetCDF"})
    void h5pyReadsWhatRanksWroteThroughEachFilter(String layout) throws IOException {
        Map<String, Map<String, String>> operations = Map.of(
                "zstd", Map.of("compressor", "zstd", "hdf5filter", "zstd", "clevel", "3"),
                "blosc_lz4", Map.of("compressor", "lz4", "hdf5filter", "blosc"),
                "blosc_bits", Map.of("compressor", "zstd", "hdf5filter", "blosc", "doshuffle", "2"),
                "blosc_zlib", Map.of("compressor", "zlib", "hdf5filter", "blosc", "doshuffle", "0"),
                "zfp_accuracy", Map.of("accuracy", "1e-3"),
                "zfp_precision", Map.of("precision", "26"),
                "zfp_rate", Map.of("rate", "40"),
                "zfp_many_dimensions", Map.of("accuracy", "1e-3"),
                "zfp_nan", Map.of("accuracy", "1e-3"));
        Wave usual = new Wave(13, 70, 61);
        Wave many = new Wave(50, 3, 2, 5, 3);
        Path file = dir.resolve(layout + ".h5");
        try (Log unused = new Log()) {
            ThreadRanks.run(3, comm -> {
                AdiosIO io = Adios.create(comm).declareIO("write");
                io.setParameter("Layout", layout);
                operations.forEach((name, parameters) ->
                        io.addOperation(name, name.startsWith("zfp") ? "zfp" : "blosc", parameters));
                try (WriteEngine out = io.openWriter(file)) {
                    out.beginStep();
                    for (String name : operations.keySet()) {
                        Wave wave = name.contains("many") ? many : usual;
                        Variable<double[]> variable = wave.define(io, name);
                        wave.put(out, variable, 0, comm);
                        if (name.equals("zfp_nan") && comm.rank() == 2) {
                            out.put(variable, Box.ofCount(1, 1, 1), new double[] {Double.NaN});
                        }
                    }
                    out.endStep();
                }
            });
        }
        String prefix = layout.equals("Steps") ? "Step0/" : "";
        try (ReadEngine in = Adios.open(file)) {
            Path dumps = Files.createDirectory(dir.resolve(layout));
            assertThat(python("dump_datasets.py", file, prefix, dumps, String.join(",", operations.keySet()))
                            .lines())
                    .containsExactlyInAnyOrder(
                            "zstd 2 32015",
                            "blosc_lz4 32001",
                            "blosc_bits 32001",
                            "blosc_zlib 32001",
                            "zfp_accuracy 32013",
                            "zfp_precision 32013",
                            "zfp_rate 32013",
                            "zfp_many_dimensions 32013",
                            "zfp_nan 32013");
            for (Variable<?> variable : in.variables()) {
                String name = variable.name().replace("/", "");
                assertThat(Arrays.mismatch(
                                Raw.get(in, variable, Selection.all()),
                                Files.readAllBytes(dumps.resolve(name + ".raw"))))
                        .as(name)
                        .isEqualTo(-1);
                double[] read = in.get(in.variable(variable.name(), DataType.FLOAT64), Selection.all());
                assertThat(Double.isNaN(read[0])).isEqualTo(name.equals("zfp_nan"));
                read[0] = usual.values(0)[0];
                assertThat((name.contains("many") ? many : usual).error(0, read))
                        .as(name)
                        .isLessThanOrEqualTo(name.startsWith("zfp") ? 1e-3 : 0);
            }
            assertThat(in.variables()).hasSize(operations.size());
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "accuracy | 1e-9 | 18 70 61 | 3 of 3 chunks of (8, 70, 61)",
                "precision | 19 | 9 201 199 | 3 of 3 chunks of (4, 201, 199)",
                "rate | 7.3 | 301 203 | 2 of 2 chunks of (152, 203)",
                "accuracy | 0.01 | 1001 | 1 of 1 chunks of (1001,)"
            })
    void zfpChunksAreThoseThatZfpItselfWrites(String key, String value, String shape, String expected) {
        Wave wave =
                new Wave(Stream.of(shape.split(" ")).mapToLong(Long::parseLong).toArray());
        Path file = dir.resolve(key + value + ".h5");
        AdiosIO io = Adios.create().declareIO("write");
        io.setParameter("Layout", "Plain");
        io.addOperation("packed", "zfp", Map.of(key, value));
        try (WriteEngine out = io.openWriter(file)) {
            out.beginStep();
            wave.put(out, wave.define(io, "packed"), 0, Communicator.self());
            wave.put(out, wave.define(io, "plain"), 0, Communicator.self());
            out.endStep();
        }
        assertThat(python("recompress_zfp.py", file, key, value))
                .isEqualTo(expected + " are equal; headers equal: True\n");
    }
}
