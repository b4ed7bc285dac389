package org.jadios.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.Shape;
import org.jadios.ThreadRanks;
import org.jadios.Verification;
import org.jadios.WriteEngine;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code verify} names overlapping ranks only where part of the shape is unwritten too. */
@Timeout(60)
class ForgottenOffsetTest {
    @TempDir
    Path dir;

    @ParameterizedTest
    @ValueSource(strings = {"d.bp", "d.h5"})
    void isAFindingAndNoDamage(String name) {
        Path dataset = dir.resolve(name);
        ThreadRanks.run(3, comm -> {
            AdiosIO io = Adios.create(comm).declareIO("write");
            Map<String, Integer> starts = Map.of(
                    "forgotten",
                    comm.rank() == 1 ? 4 : 0,
                    "ghosts",
                    4 * comm.rank() - comm.rank() % 2,
                    "sparse",
                    4 * comm.rank());
            try (WriteEngine out = io.openWriter(dataset)) {
                out.beginStep();
                starts.forEach((variable, start) -> {
                    int count = variable.equals("sparse") ? 1 : variable.equals("ghosts") && comm.rank() == 1 ? 6 : 4;
                    out.put(
                            io.defineVariable(variable, DataType.INT32, Shape.global(12)),
                            Box.of(new long[] {start}, new long[] {count}),
                            new int[count]);
                });
                out.endStep();
            }
        });

        Verification found = Adios.create().declareIO("verify").verify(dataset);

        assertThat(found.isIntact()).isTrue();
        assertThat(found.notices())
                .singleElement()
                .asString()
                .contains(
                        "step 0",
                        "'forgotten'",
                        "ranks 0 and 2",
                        Box.of(new long[] {8}, new long[] {4}).toString());
    }
}
