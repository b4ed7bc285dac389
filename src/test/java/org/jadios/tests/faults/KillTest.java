package org.jadios.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sends SIGKILL to a writing MPI job, thirty times if thorough. Each job continues what the one before left. */
@Tag("slow")
class KillTest {
    private static final int RANKS = 2;
    private static final int KILLS = Tools.repeats(2, 6);
    private static final int COLUMNS = 20_000;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "NumAggregators=1",
                "NumAggregators=2",
                "AggregationType=TwoLevelShm",
                "AsyncWrite=On",
                "Compress=lz4 Durability=Step"
            })
    void everyEndedStepSurvives(String options, @TempDir Path dir) throws InterruptedException {
        Workload workload = new Workload(COLUMNS, List.of()).with(options);
        Path dataset = dir.resolve("killed.bp");
        Random random = new Random(options.hashCode());
        List<Long> before = List.of();
        for (long run = 1; run <= KILLS; run++) {
            long ended;
            try (Command job = Command.start(
                    Tools.mpiexec("mpich", RANKS),
                    Tools.java(EndlessWriter.class),
                    List.of(dataset, run, COLUMNS, 200, options))) {
                EndlessWriter.await(job, "pid", RANKS);
                EndlessWriter.await(job, "ended", 2 * RANKS);
                Thread.sleep(random.nextInt(60));
                List<Long> ranks = EndlessWriter.printed(job, "pid");
                // When one rank dies, the other goes on until the launcher kills it.
                List<Long> victims = run % 2 == 0 ? ranks : List.of(ranks.get(random.nextInt(RANKS)));
                victims.forEach(pid -> ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly));
                assertThat(job.await(Duration.ofSeconds(60)).exitCode()).isNotZero();
                ended = Collections.max(EndlessWriter.printed(job, "ended")) + 1;
            }
            List<Long> runs = workload.runs(dataset);
            assertThat(runs.size()).isGreaterThanOrEqualTo((int) ended - (options.contains("Async") ? 1 : 0));
            assertThat(runs.subList(0, before.size())).isEqualTo(before);
            assertThat(runs.subList(before.size(), runs.size())).containsOnly(run);
            before = runs;
        }
        assertThat(workload.io().verify(dataset).damage()).isEmpty();
    }
}
