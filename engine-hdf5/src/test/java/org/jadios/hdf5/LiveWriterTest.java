package org.jadios.hdf5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jadios.DataType.FLOAT64;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jadios.Adios;
import org.jadios.Communicator;
import org.jadios.ReadEngine;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.tests.steps.Steps;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Readers of a file that is being written, or is cut back under them. */
@Timeout(60)
class LiveWriterTest {
    @TempDir
    Path dir;

    @Test
    void aStreamSeesEveryStepOfAWriterThatNeverPauses() {
        Path file = dir.resolve("live.h5");
        CompletableFuture<Path> writer = CompletableFuture.supplyAsync(() -> Steps.SMALL.write(file, 1, 300));
        long seen = 0;
        try (StreamEngine in = Steps.io("OpenTimeoutSecs=30 BeginStepPollingFrequencySecs=0.001")
                .openStream(file)) {
            StepStatus status;
            while ((status = in.beginStep(Duration.ofSeconds(30))) == StepStatus.OK) {
                Steps.check(in, seen++);
            }
            assertThat(status).isEqualTo(StepStatus.END_OF_STREAM);
        }
        assertThat(seen).isEqualTo(300);
        assertThat(Steps.checkWithLibrary(writer.join())).isEqualTo(300);
    }

    @Test
    void aCopyOfALiveFileIsThatOfADeadWriter() {
        Path file = dir.resolve("live.h5");
        Path copy = dir.resolve("copy.h5");
        Steps.SMALL.append(Communicator.self(), file, 3, step -> {
            try {
                Files.write(copy, Files.readAllBytes(file));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        try (StreamEngine in = Steps.io("").openStream(copy)) {
            assertThat(in.info().unclosed()).isTrue();
            assertThat(Stream.generate(() -> in.beginStep(Duration.ZERO)).limit(4))
                    .containsExactly(StepStatus.OK, StepStatus.OK, StepStatus.OK, StepStatus.WRITER_DIED);
        }
        Steps.io("").planRepair(copy).apply();
        try (ReadEngine in = Adios.open(copy)) {
            assertThat(in.info().unclosed()).isFalse();
            assertThat(in.stepCount()).isEqualTo(3);
        }
    }

    @Test
    void afterACutBackAReaderKeepsItsRunAndAStreamFails() {
        Path file = Steps.SMALL.write(dir.resolve("run.h5"), 2, 6);
        try (ReadEngine reader = Adios.open(file);
                StreamEngine stream = Steps.io("").openStream(file)) {
            assertThat(stream.beginStep(Duration.ZERO)).isEqualTo(StepStatus.OK);
            new Steps(5, "AppendAfterSteps=2").write(file, 1, 8);

            assertThat(reader.shape(reader.variable("field", FLOAT64), 5)).containsExactly(2, 12);
            Steps.check(reader, 5);
            assertThat(stream.beginStep(Duration.ZERO)).isEqualTo(StepStatus.OK);
            assertThatThrownBy(() -> stream.beginStep(Duration.ZERO)).hasMessageContaining("cut back");
        }
    }
}
