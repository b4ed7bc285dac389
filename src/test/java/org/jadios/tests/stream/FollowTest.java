package org.jadios.tests.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jadios.tests.faults.Workload.PLAIN;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.NotFoundException;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.ThreadRanks;
import org.jadios.WriteEngine;
import org.jadios.tests.faults.EndlessWriter;
import org.jadios.tests.faults.FaultyDisk;
import org.jadios.tests.faults.Workload;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Our stream follows our writer. */
class FollowTest {
    static final Duration PATIENCE = Duration.ofSeconds(60);

    @TempDir
    Path dir;

    @Test
    void tellsAStepFromNotYetAndFromTheEnd() {
        Path dataset = dir.resolve("s.bp");
        AdiosIO io = PLAIN.io();
        WriteEngine out = io.openWriter(dataset);
        try (out;
                StreamEngine in = PLAIN.io().openStream(dataset)) {
            assertThat(in.beginStep(Duration.ZERO)).isEqualTo(StepStatus.NOT_READY);
            PLAIN.step(io, out, Communicator.self(), 1);
            assertThat(in.beginStep(Duration.ZERO)).isEqualTo(StepStatus.OK);
            assertThat(in.currentStep()).isZero();
            assertThat(in.findVariable("cells")).isEmpty();
            assertThat(in.beginStep(Duration.ofMillis(30))).isEqualTo(StepStatus.NOT_READY);
            assertThatThrownBy(in::currentStep).hasMessageContaining("at no step");
            PLAIN.step(io, out, Communicator.self(), 1);
            out.close();
            assertThat(in.beginStep(Duration.ofSeconds(Long.MAX_VALUE))).isEqualTo(StepStatus.OK);
            assertThat(in.get(in.value("label", DataType.STRING))).isEqualTo("step 1");
            assertThat(List.of(PLAIN.check(in, 0), PLAIN.check(in, 1))).containsOnly(1L);
            assertThat(in.beginStep(PATIENCE)).isEqualTo(StepStatus.END_OF_STREAM);
            assertThat(in.beginStep(Duration.ZERO)).isEqualTo(StepStatus.END_OF_STREAM);
        }
    }

    /** Other work on the machine can only add to a delay, so the quickest quarter shows the library's own. */
    @Test
    void aStepArrivesWithinFiftyMilliseconds() {
        Path dataset = dir.resolve("s.bp");
        long[] committed = new long[40];
        long[] delays = new long[committed.length];
        ThreadRanks.run(2, comm -> {
            AdiosIO io = PLAIN.with("OpenTimeoutSecs=60").io();
            if (comm.rank() == 0) {
                try (WriteEngine out = io.openWriter(dataset)) {
                    for (int step = 0; step < committed.length; step++) {
                        comm.barrier();
                        // The reader is asleep between two polls by now.
                        Thread.sleep(3 + step % 10);
                        PLAIN.step(io, out, Communicator.self(), 1);
                        committed[step] = System.nanoTime();
                    }
                }
            } else {
                try (StreamEngine in = io.openStream(dataset)) {
                    for (int step = 0; step < committed.length; step++) {
                        comm.barrier();
                        assertThat(in.beginStep(PATIENCE)).isEqualTo(StepStatus.OK);
                        delays[step] = System.nanoTime();
                    }
                }
            }
        });
        Arrays.setAll(delays, step -> delays[step] - committed[step]);
        Arrays.sort(delays);
        assertThat(Duration.ofNanos(delays[delays.length / 4])).isLessThan(Duration.ofMillis(50));
    }

    /** Looks before each change that the writer makes, so it sees every state that a poll could. */
    @Test
    void neverSeesAStepBeforeItIsWhole() {
        Path dataset = dir.resolve("s.bp");
        FaultyDisk disk = new FaultyDisk();
        AdiosIO io = PLAIN.io();
        List<StepStatus> seen = new ArrayList<>();
        WriteEngine out = io.openWriter(disk.wrap(dataset));
        try (out;
                StreamEngine in = PLAIN.io().openStream(dataset)) {
            disk.listen(event -> {
                if (event.action().stores()) {
                    seen.add(in.beginStep(Duration.ZERO));
                    if (seen.get(seen.size() - 1) == StepStatus.OK) {
                        PLAIN.check(in, in.currentStep());
                    }
                }
            });
            for (int step = 0; step < 4; step++) {
                PLAIN.step(io, out, Communicator.self(), 1);
            }
            out.close();
            assertThat(in.beginStep(Duration.ZERO)).isEqualTo(StepStatus.END_OF_STREAM);
        }
        assertThat(seen).doesNotContain(StepStatus.WRITER_DIED).contains(StepStatus.NOT_READY);
        assertThat(seen).filteredOn(StepStatus.OK::equals).hasSize(4);
    }

    @ParameterizedTest
    @CsvSource({"1,1,''", "3,2,AggregationType=TwoLevelShm", "2,3,AsyncWrite=On Compress=zstd"})
    void waitsForTheDatasetAndGetsEveryStep(int writers, int readers, String options) {
        Path dataset = dir.resolve("not/yet/s.bp");
        Workload workload = PLAIN.with(options).with("OpenTimeoutSecs=60 BeginStepPollingFrequencySecs=0.001");
        CompletableFuture<Void> writer = CompletableFuture.runAsync(
                () -> workload.write(dataset, writers, 1, 60),
                CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS));
        try {
            ThreadRanks.run(readers, comm -> {
                try (StreamEngine in = workload.io(comm).openStream(dataset)) {
                    for (int step = 0; step < 60; step++) {
                        assertThat(in.beginStep(PATIENCE)).isEqualTo(StepStatus.OK);
                        assertThat(in.currentStep()).isEqualTo(step);
                        workload.check(in, step);
                    }
                    assertThat(in.beginStep(PATIENCE)).isEqualTo(StepStatus.END_OF_STREAM);
                }
            });
        } finally {
            writer.join();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "OpenTimeoutSecs=0.05"})
    void givesUpOnADatasetThatNeverComes(String options) {
        ThreadRanks.run(
                2,
                comm -> assertThatThrownBy(() -> PLAIN.with(options).io(comm).openStream(dir.resolve("never.bp")))
                        .isInstanceOf(AdiosException.class)
                        .hasMessageContaining("never.bp"));
    }

    @Test
    void onlyAStreamWaits() {
        assertThatThrownBy(() -> PLAIN.with("OpenTimeoutSecs=3600").io().openReader(dir.resolve("never.bp")))
                .isInstanceOf(NotFoundException.class);
    }

    @Test
    void anInterruptEndsTheWait() {
        Path dataset = dir.resolve("s.bp");
        WriteEngine out = PLAIN.io().openWriter(dataset);
        try (out;
                StreamEngine in = PLAIN.io().openStream(dataset)) {
            Thread.currentThread().interrupt();
            assertThatThrownBy(() -> in.beginStep(Duration.ofHours(1))).isInstanceOf(AdiosException.class);
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @Test
    @Tag("slow")
    void learnsThatTheWriterDiedAndFollowsItsSuccessor() throws InterruptedException {
        Path dataset = dir.resolve("s.bp");
        try (Command writer = Command.start(
                Tools.mpiexec("mpich", 2),
                Tools.java(EndlessWriter.class),
                List.of(dataset, 1, PLAIN.columns(), 2, "Threads=1"))) {
            EndlessWriter.await(writer, "ended", 4);
            ThreadRanks.run(2, comm -> {
                try (StreamEngine in = PLAIN.io(comm).openStream(dataset)) {
                    assertThat(in.beginStep(PATIENCE)).isEqualTo(StepStatus.OK);
                    assertThat(in.beginStep(PATIENCE)).isEqualTo(StepStatus.OK);
                    assertThat(in.beginStep(Duration.ofMillis(30))).isEqualTo(StepStatus.NOT_READY);
                    if (comm.rank() == 0) {
                        EndlessWriter.kill(writer);
                    }
                    assertThat(in.beginStep(PATIENCE)).isEqualTo(StepStatus.WRITER_DIED);
                    if (comm.rank() == 0) {
                        PLAIN.append(dataset, 2, 1);
                    }
                    assertThat(in.beginStep(PATIENCE)).isEqualTo(StepStatus.OK);
                    assertThat(PLAIN.check(in, 2)).isEqualTo(2);
                    assertThat(in.beginStep(PATIENCE)).isEqualTo(StepStatus.END_OF_STREAM);
                }
            });
        }
    }

    @Test
    void aWriterThatFailedDoesNotLookLikeARunThatGoesOn() {
        Path dataset = dir.resolve("s.bp");
        FaultyDisk disk = new FaultyDisk();
        AdiosIO io = PLAIN.io();
        assertThatThrownBy(() -> {
                    try (WriteEngine out = io.openWriter(disk.wrap(dataset))) {
                        PLAIN.step(io, out, Communicator.self(), 1);
                        disk.fillAfter(0);
                        PLAIN.step(io, out, Communicator.self(), 1);
                    }
                })
                .hasMessageContaining(FaultyDisk.FAILURE);
        try (StreamEngine in = PLAIN.io().openStream(dataset)) {
            assertThat(in.beginStep(Duration.ZERO)).isEqualTo(StepStatus.OK);
            assertThat(in.beginStep(Duration.ofSeconds(1))).isEqualTo(StepStatus.WRITER_DIED);
        }
    }
}
