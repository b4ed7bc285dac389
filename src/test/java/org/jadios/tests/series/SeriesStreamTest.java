package org.jadios.tests.series;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jadios.AdiosIO;
import org.jadios.DamagedException;
import org.jadios.DataType;
import org.jadios.NotFoundException;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.ThreadRanks;
import org.jadios.WriteEngine;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Follows a series while it grows. */
class SeriesStreamTest {
    @TempDir
    Path dir;

    private static long next(StreamEngine in) {
        assertThat(in.beginStep(Duration.ZERO)).isEqualTo(StepStatus.OK);
        return Steps.check(in, in.currentStep());
    }

    @ParameterizedTest
    @ValueSource(strings = {"d_%T.bp", "d_%T.h5"})
    void aStreamSeesEachFileOnceItIsWholeAndThenTheEnd(String name) {
        Path pattern = dir.resolve(name);
        AdiosIO io = Steps.io("KeepNewest", "1");
        WriteEngine out = io.openWriter(pattern);
        try (StreamEngine in = Steps.io().openStream(pattern)) {
            try (out) {
                out.beginStep(5);
                out.put(io.variable("x", DataType.INT64), Steps.rows(5));
                assertThat(in.beginStep(Duration.ZERO)).isEqualTo(StepStatus.NOT_READY);
                out.endStep();
                assertThat(next(in)).isEqualTo(5);
                Steps.put(io, out, 6, 70);
                assertThat(next(in)).isEqualTo(70);
                assertThat(in.beginStep(Duration.ZERO)).isEqualTo(StepStatus.NOT_READY);
                Steps.put(io, out, 80);
            }
            assertThat(next(in)).isEqualTo(80);
            assertThat(in.beginStep(Duration.ZERO)).isEqualTo(StepStatus.END_OF_STREAM);
        }
    }

    @Test
    void ranksFollowTheSameFilesThoughOthersComeAndGo() {
        Path pattern = dir.resolve("d_%T.bp");
        Steps.write(dir.resolve("d_10.bp"), 10);
        ThreadRanks.run(3, comm -> {
            try (StreamEngine in = Steps.io(comm).openStream(pattern)) {
                assertThat(next(in)).isEqualTo(10);
                comm.barrier();
                if (comm.rank() == 0) {
                    Steps.append(Steps.io("KeepNewest", "2"), pattern, 20, 30);
                }
                assertThat(List.of(next(in), next(in))).containsExactly(20L, 30L);
                assertThat(in.beginStep(Duration.ZERO)).isEqualTo(StepStatus.END_OF_STREAM);
            }
        });
    }

    @Test
    void filesOfAnUnknownWriterEndOnlyByTheTimeout() throws IOException {
        Path pattern = dir.resolve("d_%T.bp");
        assertThatThrownBy(() -> Steps.io().openStream(pattern)).isInstanceOf(NotFoundException.class);
        Steps.write(dir.resolve("d_1.bp"), 1);
        AdiosIO io = Steps.io();
        try (StreamEngine in = Steps.io().openStream(pattern)) {
            assertThat(next(in)).isEqualTo(1);
            try (WriteEngine out = io.openWriter(dir.resolve("d_2.bp"))) {
                assertThat(in.beginStep(Duration.ofMillis(30))).isEqualTo(StepStatus.NOT_READY);
                Steps.put(io, out, 2);
            }
            assertThat(next(in)).isEqualTo(2);

            Files.writeString(dir.resolve("d_3.bp"), "half");
            assertThat(in.beginStep(Duration.ZERO)).isEqualTo(StepStatus.NOT_READY);
            Steps.write(dir.resolve("d_4.bp"), 4);
            assertThatThrownBy(() -> in.beginStep(Duration.ZERO))
                    .isInstanceOf(DamagedException.class)
                    .hasMessageContaining("d_3.bp");
            assertThat(next(in)).isEqualTo(4);
        }
        try (StreamEngine in =
                Steps.io("OpenTimeoutSecs", "0.05", "SelectSteps", "3").openStream(pattern)) {
            assertThat(next(in)).isEqualTo(4);
            assertThat(in.beginStep(Duration.ofSeconds(30))).isEqualTo(StepStatus.END_OF_STREAM);
        }
    }

    @Test
    void aStreamNoticesADeadWriterAndANewRun() throws IOException {
        Path pattern = dir.resolve("d_%T.bp");
        Steps.write(dir.resolve("d_8.bp"), 8);
        Files.createFile(dir.resolve(".d_%T.bp.lock"));
        try (StreamEngine in = Steps.io().openStream(pattern)) {
            assertThat(next(in)).isEqualTo(8);
            assertThat(in.beginStep(Duration.ZERO)).isEqualTo(StepStatus.WRITER_DIED);
            Steps.write(pattern, 0);
            assertThatThrownBy(() -> in.beginStep(Duration.ZERO)).hasMessageContaining("overwritten");
        }
    }
}
