package org.jadios.tests.codec;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.ThreadRanks;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Log;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** ADIOS2 reads what jadios compressed with zfp, and gets bit for bit the values that jadios reads. Large blocks need little memory. */
@Tag("slow")
@Timeout(120)
class ZfpToAdios2Test {
    private static final Map<String, String> MODES = Map.of("accuracy", "1e-3", "precision", "25", "rate", "20.3");
    private static final long[][] SHAPES = {{3}, {140_001}, {301, 403}, {21, 90, 101}, {3, 1, 9, 10, 22}, {5, 6, 7, 18}
    };

    @Test
    void inEveryModeAndNumberOfDimensions(@TempDir Path folder) throws IOException {
        Path dataset = folder.resolve("ours.bp");
        try (Log unused = new Log()) {
            ThreadRanks.run(2, comm -> {
                AdiosIO io = Adios.create(comm).declareIO("write");
                List<String> names = new ArrayList<>();
                MODES.forEach((key, value) -> {
                    for (int i = 0; i < SHAPES.length; i++) {
                        names.add(i + key);
                        io.addOperation(i + key, "zfp", Map.of(key, value));
                    }
                });
                io.addOperation("mixed", "zfp", Map.of("accuracy", "1e-3"));
                try (WriteEngine out = io.openWriter(dataset)) {
                    out.beginStep();
                    for (String name : names) {
                        waveOf(name).put(out, waveOf(name).define(io, name), 0, comm);
                    }
                    Variable<float[]> mixed = io.defineVariable("mixed", DataType.FLOAT32, Shape.global(8));
                    out.put(mixed, Box.of(4L * comm.rank(), 2), new float[] {0.1f, 0.7f});
                    out.put(mixed, Box.of(4L * comm.rank() + 2, 2), new float[] {0.1f, Float.NaN});
                    out.put(mixed, Box.of(0, 0), new float[0]);
                    out.endStep();
                }
            });
        }
        for (String release : List.of(Tools.ADIOS2, Tools.ADIOS2_BLOSC)) {
            Path dumps = Files.createDirectory(folder.resolve(release));
            Python.run(release, 1, "codec/dump_arrays.py", dataset, dumps);
            try (ReadEngine in = Adios.open(dataset)) {
                assertThat(in.variables()).hasSize(MODES.size() * SHAPES.length + 1);
                for (Variable<?> variable : in.variables()) {
                    String name = variable.name();
                    byte[] theirs = Files.readAllBytes(dumps.resolve(name + ".raw"));
                    assertThat(Arrays.mismatch(Raw.get(in, variable, Selection.all()), theirs))
                            .as(name)
                            .isEqualTo(-1);
                    if (name.equals("mixed")) {
                        assertThat(in.operators(variable, 0)).containsExactlyInAnyOrder("zfp", "null");
                    } else {
                        // Of three elements, one rank has a single one.
                        assertThat(in.operators(variable, 0))
                                .isEqualTo(name.startsWith("0") ? Set.of("zfp", "null") : Set.of("zfp"));
                        double[] read = in.get(in.variable(name, DataType.FLOAT64), Selection.all());
                        assertThat(waveOf(name).error(0, read)).as(name).isLessThanOrEqualTo(1e-3);
                    }
                }
            }
        }
    }

    @Test
    void aBlockOfFourTimesTheHeapIsWrittenAndRead(@TempDir Path folder) {
        List<String> java = Tools.java(LargeZfpBlock.class, Tools.OPTIMISING, "-Xmx64m", "-XX:MaxDirectMemorySize=64m");
        assertThat(Command.run(java, folder.resolve("large.bp")).checkedOut()).isEqualTo("[zfp]\n");
    }

    private static Wave waveOf(String name) {
        return new Wave(SHAPES[name.charAt(0) - '0']);
    }
}
