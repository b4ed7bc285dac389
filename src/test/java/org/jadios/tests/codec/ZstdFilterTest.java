package org.jadios.tests.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jadios.DataType.FLOAT64;

import java.nio.file.Path;
import java.util.stream.IntStream;
import org.jadios.Adios;
import org.jadios.Box;
import org.jadios.DamagedException;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Variable;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads an HDF5 file that hdf5plugin's Zstandard filter compressed. {@code write_zstd_filter.py} made the file. */
class ZstdFilterTest {
    private static final Path FILE = Tools.root().resolve("src/test/resources/org/jadios/tests/codec/zstd-filter.h5");

    @ParameterizedTest
    @ValueSource(strings = {"/alone", "/pipeline", "/big-endian"})
    void readsEveryValue(String name) {
        try (ReadEngine in = Adios.open(FILE)) {
            Variable<double[]> field = in.variable(name, FLOAT64);
            assertThat(in.operators(field, 0)).contains("zstd");
            assertThat(in.get(field, Selection.box(Box.of(new long[] {15, 15}, new long[] {2, 2}))))
                    .containsExactly(82.5, 82.75, 87.75, 88);
            assertThat(in.get(field, Selection.all()))
                    .isEqualTo(IntStream.range(0, 30 * 21)
                            .mapToDouble(i -> i * 0.25)
                            .toArray());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"/truncated", "/too long", "/too short"})
    void aBadChunkIsReportedAsDamage(String name) {
        try (ReadEngine in = Adios.open(FILE)) {
            Variable<double[]> field = in.variable(name, FLOAT64);
            assertThatThrownBy(() -> in.get(field, Selection.all()))
                    .isInstanceOf(DamagedException.class)
                    .hasMessageContainingAll(name, "zstd-filter.h5", "the chunk at offset");
        }
    }
}
