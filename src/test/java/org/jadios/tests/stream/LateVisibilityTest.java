package org.jadios.tests.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jadios.AdiosIO;
import org.jadios.Communicator;
import org.jadios.DamagedException;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.WriteEngine;
import org.jadios.storage.SimulatedHost;
import org.jadios.tests.faults.Workload;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** To a stream on another host, bytes that have not arrived yet are neither damage nor an overwrite. */
class LateVisibilityTest {
    private static final Duration LONG = Duration.ofSeconds(60);
    private static final Duration SHORT = Duration.ofMillis(30);

    private final SimulatedHost writerHost = SimulatedHost.start(100);
    private SimulatedHost readerHost = SimulatedHost.start(1).cacheReads();
    private AdiosIO io;
    private WriteEngine out;
    private StreamEngine in;

    @TempDir
    Path dir;

    /** Starts a writer, and a stream that has read its first step. */
    private void start(String name, String options) {
        io = Workload.PLAIN.with(options).io();
        out = io.openWriter(writerHost.mount(dir.resolve(name)));
        write();
        in = Workload.PLAIN.io().openStream(readerHost.mount(dir.resolve(name)));
        assertNext(0);
    }

    private void write() {
        Workload.PLAIN.step(io, out, Communicator.self(), 1);
    }

    private void assertNext(long step) {
        assertThat(in.beginStep(LONG)).isEqualTo(StepStatus.OK);
        assertThat(Workload.PLAIN.check(in, step)).isEqualTo(1);
    }

    @AfterEach
    void close() {
        in.close();
        out.close();
    }

    @ParameterizedTest
    @CsvSource({"run.bp, None", "run.bp, Close", "run.bp, Step", "run.h5, None", "run.h5, Close", "run.h5, Step"})
    void openFilesShowNewSteps(String name, String durability) {
        start(name, "Durability=" + durability);
        write();
        write();
        out.close();
        assertNext(1);
        assertNext(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"data.0", "md.0", "mmd.0"})
    void aStepWaitsForAFileThatTheWritersHostKeeps(String kept) {
        start("run.bp", "Durability=None");
        writerHost.keepWrites(kept::equals);
        write();
        write();
        assertThat(in.beginStep(SHORT)).isEqualTo(StepStatus.NOT_READY);
        writerHost.writeBack();
        assertNext(1);
        assertNext(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"data.0", "md.0", "mmd.0", "md.idx"})
    void aStaleFileNeitherDamagesNorEndsTheStream(String stale) {
        start("run.bp", "Durability=Step");
        readerHost.stayStale(stale::equals);
        write();
        out.close();
        assertThat(in.beginStep(SHORT)).isEqualTo(StepStatus.NOT_READY);
        readerHost.stayStale(name -> false);
        assertNext(1);
    }

    /** Another rank's part can make a file long enough before this part is there. */
    @Test
    void aGetWaitsForAPageThatIsStillEmpty() throws IOException {
        start("run.bp", "Durability=None");
        writerHost.keepWrites("data.0"::equals);
        write();
        try (FileChannel data = FileChannel.open(dir.resolve("run.bp/data.0"), StandardOpenOption.WRITE)) {
            data.write(ByteBuffer.allocate(1), 1 << 16);
        }
        assertThat(in.beginStep(LONG)).isEqualTo(StepStatus.OK);
        CompletableFuture<Void> arrival = CompletableFuture.runAsync(
                writerHost::writeBack, CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS));
        assertThat(Workload.PLAIN.check(in, 1)).isEqualTo(1);
        arrival.join();
    }

    @ParameterizedTest
    @ValueSource(strings = {"data.0", "md.0"})
    void bytesThatNeverArriveAreDamageInTheEnd(String lost) {
        readerHost = SimulatedHost.start(300);
        start("run.bp", "Durability=None");
        writerHost.keepWrites(lost::equals);
        write();
        assertThatThrownBy(() -> {
                    // So fast a host may also miss a heartbeat.
                    while (in.beginStep(LONG) == StepStatus.WRITER_DIED) {
                        Thread.sleep(10);
                    }
                    Workload.PLAIN.check(in, 1);
                })
                .isInstanceOf(DamagedException.class)
                .hasMessageContaining(lost);
    }
}
