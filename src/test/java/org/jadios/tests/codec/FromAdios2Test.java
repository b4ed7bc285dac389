package org.jadios.tests.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.jadios.Adios;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.ThreadRanks;
import org.jadios.UnsupportedException;
import org.jadios.Variable;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** ADIOS2 compresses arrays on three ranks with every operator that it has, and jadios must read the same bits. */
@Tag("slow")
class FromAdios2Test {
    @TempDir
    static Path folder;

    @BeforeAll
    static void write() {
        Python.run(Tools.ADIOS2_BLOSC, 3, "codec/write_operators.py", folder);
    }

    @ParameterizedTest
    @ValueSource(strings = {"BP5", "BP4", "BP3"})
    void readsWholeArraysAndParts(String format) throws IOException {
        Random random = new Random(1);
        try (ReadEngine in = Adios.open(folder.resolve(format + ".bp"));
                Stream<Path> files = Files.list(folder)) {
            assertThat(in.info().format()).isEqualTo(format);
            assertThat(in.variables()).hasSizeGreaterThan(290).hasSize((int)
                    files.filter(file -> file.toString().endsWith(".raw")).count());
            for (Variable<?> variable : in.variables()) {
                assertThat(in.operators(variable, 0))
                        .containsExactly(variable.name().split("_", 2)[0]);
                assertRows(in, variable, Selection.all());
                for (int i = 0; i < 3; i++) {
                    long[] count = in.shape(variable, 0);
                    long[] start = new long[count.length];
                    start[0] = random.nextLong(count[0]);
                    count[0] = 1 + random.nextLong(count[0] - start[0]);
                    assertRows(in, variable, Selection.box(Box.of(start, count)));
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"BP5", "BP4", "BP3"})
    void restartsOnAnotherNumberOfRanksThroughReadAggregators(String format) {
        ThreadRanks.run(4, comm -> {
            try (ReadEngine in = Adios.create(comm).declareIO("restart").openReader(folder.resolve(format + ".bp"))) {
                Map<String, byte[]> shares = Raw.shares(in, comm);
                for (Variable<?> variable : in.variables()) {
                    assertRows(in, variable, Selection.share(comm), shares.get(variable.name()));
                }
            }
        });
    }

    @Test
    void listsAVariableOfAnotherOperatorAndNamesItOnReading(@TempDir Path seeds) throws IOException {
        Python.run(Tools.ADIOS2_BLOSC, 1, "codec/write_seeds.py", seeds);
        Path data = seeds.resolve("null.bp/data.0");
        int payload = StandardCharsets.ISO_8859_1
                        .decode(ByteBuffer.wrap(Files.readAllBytes(data)))
                        .toString()
                        .indexOf("VMD]")
                + 4;
        try (RandomAccessFile file = new RandomAccessFile(data.toFile(), "rw")) {
            file.seek(payload);
            file.write(3);
        }
        try (ReadEngine in = Adios.open(seeds.resolve("null.bp"))) {
            Variable<byte[]> a = in.variable("a", DataType.UINT8);
            assertThat(in.shape(a, 0)).containsExactly(24, 20);
            assertThatThrownBy(() -> in.get(a, Selection.all()))
                    .isInstanceOf(UnsupportedException.class)
                    .hasMessageContainingAll("operator mgard", "'a'", "null.bp");
        }
    }

    private static void assertRows(ReadEngine in, Variable<?> variable, Selection rows) throws IOException {
        assertRows(in, variable, rows, Raw.get(in, variable, rows));
    }

    private static void assertRows(ReadEngine in, Variable<?> variable, Selection rows, byte[] read)
            throws IOException {
        byte[] truth = Files.readAllBytes(folder.resolve(variable.name() + ".raw"));
        int row = (int) (truth.length / in.shape(variable, 0)[0]);
        Box box = in.resolve(variable, rows);
        byte[] expected = Arrays.copyOfRange(truth, (int) box.start(0) * row, (int) box.end(0) * row);
        assertThat(Arrays.mismatch(read, expected))
                .as("first wrong byte in %s of %s", rows, variable.name())
                .isEqualTo(-1);
    }
}
