package org.jadios.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.jadios.AdiosIO;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.UnsupportedException;
import org.jadios.WriteEngine;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class LimitsTest {
    /** A format's ID has 24 bits for a quarter of its length, so a longer one could be written but never read. */
    @Test
    void aListOfVariablesPastItsLimitIsRefusedAndLosesNothing(@TempDir Path dir) {
        Path dataset = dir.resolve("d.bp");
        AdiosIO io = Workload.PLAIN.io();
        try (WriteEngine out = io.openWriter(dataset)) {
            Workload.PLAIN.step(io, out, Communicator.self(), 1);
            out.beginStep();
            for (int i = 0; i < 4200; i++) {
                out.put(io.defineValue("x".repeat(16_000) + i, DataType.INT32), i);
            }
            assertThatThrownBy(out::endStep)
                    .isInstanceOf(UnsupportedException.class)
                    .hasMessageContaining("64 MiB");
        }
        assertThat(Workload.PLAIN.runs(dataset)).containsExactly(1L);
    }
}
