package org.jadios.tests.stream;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.storage.SimulatedHost;
import org.jadios.tests.faults.Workload;
import org.jadios.transport.ThreadNetwork;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Writers and waiting streams make few calls on a file system that several hosts share. */
class FileSystemCallsTest {
    /** What ADIOS2 2.12.1 needs for the step below: a write for each rank, and two for the metadata. */
    private static final int CALLS_OF_ADIOS2 = 8;

    @TempDir
    Path dir;

    @Test
    void aStepOnThreeNodesTakesAtMostTwiceTheCallsOfAdios2() throws InterruptedException {
        int steps = 10;
        int length = 150_001;
        SimulatedHost hosts = SimulatedHost.start(1);
        Path dataset = dir.resolve("run.bp");
        AtomicLong calls = new AtomicLong();
        AtomicLong nanos = new AtomicLong();
        assertThat(new ThreadNetwork(6, rank -> rank / 2)
                        .run(endpoint -> Communicator.Internal.run(endpoint, comm -> {
                            AdiosIO io = Adios.create(comm).declareIO("calls");
                            io.setParameter("NumAggregators", "3");
                            Variable<long[]> large = io.defineVariable("large", DataType.INT64, Shape.joinedRows());
                            Variable<long[]> small = io.defineVariable("small", DataType.INT64, Shape.joinedRows());
                            long first = (long) comm.rank() * length;
                            long[] values =
                                    LongStream.range(first, first + length).toArray();
                            try (WriteEngine out = io.openWriter(hosts.mount(dataset))) {
                                long before = hosts.calls();
                                long began = System.nanoTime();
                                for (int step = 0; step < steps; step++) {
                                    out.beginStep();
                                    out.put(large, values);
                                    out.put(small, new long[3]);
                                    out.endStep();
                                }
                                if (comm.rank() == 0) {
                                    calls.set(hosts.calls() - before);
                                    nanos.set(System.nanoTime() - began);
                                }
                                comm.barrier();
                            }
                        })))
                .isEmpty();
        // Each second has a heartbeat of 6 calls and a sync of 11, however many steps it has.
        long background = 17 * (1 + Duration.ofNanos(nanos.get()).toSeconds());
        assertThat(calls.get() - background).isLessThanOrEqualTo(2L * CALLS_OF_ADIOS2 * steps);
        try (ReadEngine in = Adios.create().declareIO("check").openReader(dataset)) {
            assertThat(in.get(
                            in.variable("large", DataType.INT64),
                            Selection.all().atStep(steps - 1)))
                    .isEqualTo(LongStream.range(0, 6L * length).toArray());
        }
    }

    /** With {@code PollDeadlineTest}, which shows that a long wait polls once a second, this bounds the calls a second. */
    @ParameterizedTest
    @CsvSource({"run.bp, true", "run.bp, false", "run.h5, true", "run.h5, false"})
    void aPollThatFindsNothingTakesUnderTwentyCalls(String name, boolean sameHost) {
        SimulatedHost writerHost = SimulatedHost.start(1);
        SimulatedHost readerHost = sameHost ? writerHost : SimulatedHost.start(1);
        AdiosIO io = Workload.PLAIN.with("Durability=Step").io();
        AdiosIO reading =
                Workload.PLAIN.with("BeginStepPollingFrequencySecs=0.02").io();
        try (WriteEngine out = io.openWriter(writerHost.mount(dir.resolve(name)))) {
            Workload.PLAIN.step(io, out, Communicator.self(), 1);
            try (StreamEngine in = reading.openStream(readerHost.mount(dir.resolve(name)))) {
                assertThat(in.beginStep(Duration.ofSeconds(60))).isEqualTo(StepStatus.OK);
                long before = readerHost.calls();
                assertThat(in.beginStep(Duration.ofMillis(400))).isEqualTo(StepStatus.NOT_READY);
                int mostPolls = 21;
                assertThat(readerHost.calls() - before).isBetween(1L, 19L * mostPolls);
            }
        }
    }
}
