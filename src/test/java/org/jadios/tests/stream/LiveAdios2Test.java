package org.jadios.tests.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.tests.faults.Workload.PLAIN;
import static org.jadios.tests.stream.FollowTest.PATIENCE;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.jadios.AdiosIO;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.ThreadRanks;
import org.jadios.WriteEngine;
import org.jadios.tests.faults.Peer;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each writer waits until its reader has checked a step, so no step can be read after the fact. */
@Tag("slow")
class LiveAdios2Test {
    private static final int STEPS = 5;

    @TempDir
    Path dir;

    @ParameterizedTest
    @CsvSource({Tools.ADIOS2 + ",1,1,''", Tools.ADIOS2_BLOSC + ",3,2,NumAggregators=2 Compress=zstd"})
    void adios2FollowsUs(String release, int writers, int readers, String options) {
        Path dataset = dir.resolve("s.bp");
        Peer peer = new Peer(release, readers).read(dataset, "Gate=" + dir);
        ThreadRanks.run(writers, comm -> {
            AdiosIO io = PLAIN.with(options).io(comm);
            WriteEngine out = io.openWriter(dataset);
            try (out;
                    Command reader = comm.rank() == 0 ? peer.start() : null) {
                for (int step = 0; step < STEPS; step++) {
                    PLAIN.step(io, out, comm, 1);
                    while (reader != null
                            && reader.process().isAlive()
                            && !Files.exists(dir.resolve(Integer.toString(step)))) {
                        Thread.sleep(5);
                    }
                    comm.barrier();
                }
                out.close();
                if (reader != null) {
                    assertThat(Peer.finish(reader)).containsExactly("[1, 1, 1, 1, 1]");
                }
            }
        });
    }

    @ParameterizedTest
    @CsvSource({Tools.ADIOS2 + ",1,1,Threads=1", Tools.ADIOS2_BLOSC + ",2,3,Compress=blosclz"})
    void weFollowAdios2(String release, int writers, int readers, String option) {
        Path dataset = dir.resolve("s.bp");
        try (Command writer = new Peer(release, writers)
                .write(dataset, 1, STEPS, "Gate=" + dir, option)
                .start()) {
            ThreadRanks.run(readers, comm -> {
                try (StreamEngine in = PLAIN.with("OpenTimeoutSecs=60").io(comm).openStream(dataset)) {
                    for (int step = 0; step < STEPS; step++) {
                        assertThat(in.beginStep(PATIENCE)).isEqualTo(StepStatus.OK);
                        assertThat(PLAIN.check(in, step)).isEqualTo(1);
                        assertThat(in.beginStep(Duration.ZERO)).isEqualTo(StepStatus.NOT_READY);
                        if (comm.rank() == 0) {
                            Files.createFile(dir.resolve(Integer.toString(step)));
                        }
                    }
                    assertThat(in.beginStep(PATIENCE)).isEqualTo(StepStatus.END_OF_STREAM);
                }
            });
            Peer.finish(writer);
        }
    }

    /** ADIOS2 takes no lock, so its death cannot be told from a long step. */
    @Test
    void aDeadAdios2WriterStaysNotReady() {
        Path dataset = dir.resolve("s.bp");
        new Peer(Tools.ADIOS2).write(dataset, 1, 1, "Close=no").run();
        try (StreamEngine in = PLAIN.io().openStream(dataset)) {
            assertThat(in.beginStep(PATIENCE)).isEqualTo(StepStatus.OK);
            assertThat(in.beginStep(Duration.ofMillis(30))).isEqualTo(StepStatus.NOT_READY);
            assertThat(in.info().unclosed()).isTrue();
        }
    }
}
