package org.jadios.tests.hdf5;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import org.jadios.tests.steps.Steps;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Log;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sends SIGKILL to a writer, thirty times if thorough. Each continues what the one before left. */
@Tag("slow")
class KillTest {
    private static final int MOST_STEPS = 150;

    @ParameterizedTest
    @CsvSource({"threads, 13, Threads=1", "threads, 12, Deflate=field", "mpich, 5, Threads=1"})
    void everyEndedStepSurvives(String ranks, int kills, String options, @TempDir Path dir) throws IOException {
        Path file = dir.resolve("killed.h5");
        Random random = new Random(kills);
        List<Path> copies = new ArrayList<>();
        List<String> counts = new ArrayList<>();
        List<String> java = Tools.java(StepsProgram.class);
        List<Object> arguments = List.of(file, 3000, options, MOST_STEPS);
        long before = 0;
        for (int kill = 0; kill < Tools.repeats(kills / 3, kills); kill++) {
            List<String> ended;
            try (Command job = ranks.equals("threads")
                    ? Command.start(java, arguments)
                    : Command.start(Tools.mpiexec(ranks, 2), java, arguments, "mpi")) {
                while (job.output().isEmpty() && job.process().isAlive()) {
                    LockSupport.parkNanos(1_000_000);
                }
                LockSupport.parkNanos(random.nextInt(30_000_000));
                List<ProcessHandle> others = job.process().descendants().toList();
                job.kill();
                others.forEach(KillTest::awaitDeath);
                Command.Result result = job.await(Duration.ZERO);
                ended = result.out()
                        .lines()
                        .filter(line -> line.startsWith("ended"))
                        .toList();
                assertThat(ended).as(result.err()).startsWith("ended " + before).hasSizeLessThan(MOST_STEPS);
            }
            try (Log log = new Log()) {
                long steps = Steps.check(file);
                assertThat(steps).as("%s", log.lines()).isGreaterThanOrEqualTo(before + ended.size());
                before = steps;
            }
            counts.add(Long.toString(before));
            copies.add(Files.copy(file, dir.resolve(kill + ".h5")));
        }
        assertThat(Hdf5.python("check_steps.py", copies.toArray()).lines()).isEqualTo(counts);
        assertThat(Steps.check(Steps.SMALL.with(options).write(file, 3, 1))).isEqualTo(before + 1);
    }

    /** An orphan that nobody reaps stays alive to Java, but has no command any more. */
    private static void awaitDeath(ProcessHandle process) {
        while (process.isAlive() && process.info().command().isPresent()) {
            LockSupport.parkNanos(1_000_000);
        }
    }
}
