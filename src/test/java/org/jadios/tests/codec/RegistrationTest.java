package org.jadios.tests.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Codecs are found on the class path, and only when needed. The engine contract also runs on {@link DeltaCodec}. */
class RegistrationTest {
    private static final int[] SQUARES =
            IntStream.range(0, 10_000).map(i -> i * i).toArray();

    private final AdiosIO io = Adios.create().declareIO("sim");

    @TempDir
    Path dir;

    private Path write(String name) {
        Variable<int[]> variable = io.defineVariable(name, DataType.INT32, Shape.global(SQUARES.length));
        Path dataset = dir.resolve(name);
        try (WriteEngine out = io.openWriter(dataset)) {
            out.beginStep();
            out.put(variable, SQUARES);
            out.endStep();
        }
        return dataset;
    }

    @Test
    void aCodecFromOutsideIsChosenByItsAliasAndListedByItsName() {
        io.addOperation("a.bp", "Differences", Map.of("Lag", "3"));
        try (ReadEngine in = Adios.open(write("a.bp"))) {
            Variable<int[]> variable = in.variable("a.bp", DataType.INT32);
            assertThat(in.operators(variable, 0)).containsExactly("delta");
            assertThat(in.get(variable, Selection.all())).isEqualTo(SQUARES);
        }
    }

    @Test
    void itsParametersAreCheckedAndMessagesOfferIt() {
        assertThatThrownBy(() -> io.addOperation("T", "delta", Map.of("lag", "0")))
                .isInstanceOf(UsageException.class)
                .hasMessage("IO 'sim', operation on 'T': lag is '0', but must be a whole number from 1 to 100");
        assertThatThrownBy(() -> io.addOperation("T", "sz", Map.of()))
                .isInstanceOf(UnsupportedException.class)
                .hasMessageContainingAll("blosc or zstd", "delta or differences");
    }

    @Test
    @Timeout(60)
    void onlyCompressedDataLoadsCodecs() {
        io.addOperation("packed.bp", "blosc", Map.of("compressor", "zlib"));
        assertThat(classesLoadedToRead(write("plain.bp"), write("plain.h5")))
                .contains("org.jadios.hdf5.read.")
                .doesNotContain("org.jadios.codec.");
        assertThat(classesLoadedToRead(write("packed.bp")))
                .contains("org.jadios.codec.blosc.BloscCodec ")
                .doesNotContain(
                        "com.github.luben.zstd.",
                        "org.jadios.codec.zfp.",
                        "DeltaCodec",
                        "net.jpountz.",
                        "org.apache.commons.compress.");
    }

    private static String classesLoadedToRead(Path... datasets) {
        return Command.run(Tools.java(ReadAll.class, "-verbose:class"), List.of(datasets))
                .checkedOut();
    }

    /** A program that reads the array of each dataset that it is given. */
    static final class ReadAll {
        private ReadAll() {}

        public static void main(String[] datasets) {
            for (String dataset : datasets) {
                try (ReadEngine in = Adios.open(Path.of(dataset))) {
                    System.out.println(
                            in.get(in.variable(in.variables().get(0).name(), DataType.INT32), Selection.all()).length);
                }
            }
        }
    }
}
