package org.jadios.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.Communicator;
import org.jadios.ReadEngine;
import org.jadios.ThreadRanks;
import org.jadios.WriteEngine;
import org.jadios.storage.Uninterruptible;
import org.jadios.tests.faults.FaultyDisk.Action;
import org.jadios.tests.faults.FaultyDisk.Event;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** By default steps go to disk in the background, and every rank hears if they do not. */
@ParameterizedClass
@ValueSource(strings = {"run.bp", "run.h5"})
@Tag("slow")
class DurabilityTest {
    /** Large enough for every rank to write to the file, also in HDF5. */
    private static final Workload WORKLOAD = new Workload(40_000, List.of());

    private static final String IO_ERROR = "Input/output error";

    @Parameter
    String name;

    @TempDir
    Path dir;

    private static boolean is(Action action, Event event) {
        return event.action() == action && event.name().matches("data\\.\\d+|run\\.h5");
    }

    @Test
    void theDiskIsSyncedWithoutAnotherCallAndEndStepDoesNotWaitForIt() throws InterruptedException {
        CountDownLatch syncing = new CountDownLatch(1);
        CountDownLatch proceed = new CountDownLatch(1);
        FaultyDisk disk = new FaultyDisk();
        AdiosIO io = WORKLOAD.io();
        try (WriteEngine out = io.openWriter(disk.wrap(dir.resolve(name)))) {
            disk.delaySyncs(() -> {
                syncing.countDown();
                await(proceed);
            });
            WORKLOAD.step(io, out, Communicator.self(), 1);
            syncing.await();
            WORKLOAD.step(io, out, Communicator.self(), 1);
            assertThat(WORKLOAD.runs(dir.resolve(name))).containsExactly(1L, 1L);
            proceed.countDown();
        }
    }

    private static void await(CountDownLatch latch) {
        Uninterruptible.waitWhile(() -> latch.getCount() > 0, latch::await);
    }

    @Test
    void scratchDataIsNeverSynced() {
        AtomicInteger syncs = new AtomicInteger();
        FaultyDisk disk = new FaultyDisk()
                .listen(event ->
                        syncs.addAndGet(event.action() == Action.SYNC && !Folders.isOwnerFile(event.file()) ? 1 : 0));
        WORKLOAD.with("Durability=None").write(disk.wrap(dir.resolve(name)), 2, 1, 3);
        assertThat(syncs).hasValue(0);
    }

    /** Linux reports a failed write-back to one sync alone, and later ones succeed. */
    @Test
    void aSyncThatFailsOnceFailsTheNextCollectiveCallOfEveryRank() {
        ThreadRanks.run(3, comm -> {
            FaultyDisk disk = new FaultyDisk();
            AtomicBoolean failed = new AtomicBoolean(comm.rank() != 2);
            AdiosIO io = WORKLOAD.io(comm);
            try (WriteEngine out = io.openWriter(disk.wrap(dir.resolve(name)))) {
                disk.listen(event -> {
                    if (is(Action.SYNC, event) && !failed.getAndSet(true)) {
                        throw new IOException(IO_ERROR);
                    }
                });
                WORKLOAD.step(io, out, comm, 1);
                while (!failed.get()
                        || Thread.getAllStackTraces().keySet().stream()
                                .anyMatch(thread -> thread.getName().equals("jadios-sync"))) {
                    Thread.sleep(5);
                }
                assertThatThrownBy(out::beginStep)
                        .isInstanceOf(AdiosException.class)
                        .hasMessageContainingAll(IO_ERROR, name, "ank 2");
            }
        });
        try (ReadEngine in = Adios.open(dir.resolve(name))) {
            assertThat(in.info().unclosed())
                    .as("nobody may take its last steps on trust")
                    .isTrue();
        }
    }

    @Test
    void closingInsideAStepStillReportsAFailedSync() throws InterruptedException {
        FaultyDisk disk = new FaultyDisk();
        CountDownLatch failing = new CountDownLatch(1);
        AdiosIO io = WORKLOAD.io();
        WriteEngine out = io.openWriter(disk.wrap(dir.resolve(name)));
        CountDownLatch inStep = new CountDownLatch(1);
        disk.delaySyncs(() -> await(inStep));
        disk.listen(event -> {
            if (is(Action.SYNC, event) && failing.getCount() > 0) {
                failing.countDown();
                throw new IOException(IO_ERROR);
            }
        });
        WORKLOAD.step(io, out, Communicator.self(), 1);
        out.beginStep();
        inStep.countDown();
        failing.await();
        assertThatThrownBy(out::close).hasMessageContaining("inside step").hasStackTraceContaining(IO_ERROR);
    }

    /** Slower than the five seconds for which a rank waits for the others to call {@code close}. */
    @Test
    void everyRankLearnsOfASlowRanksFailure() {
        List<String> cases = List.of("Close:SYNC", "Close:CLOSE", "None:CLOSE", "Close:late");
        ThreadRanks.run(3 * cases.size(), world -> {
            int group = world.rank() / 3;
            String[] how = cases.get(group).split(":", 2);
            boolean late = how[1].equals("late");
            Communicator comm = world.split(group, 0);
            FaultyDisk disk = new FaultyDisk();
            AtomicBoolean failed = new AtomicBoolean(comm.rank() != 1);
            AdiosIO io = WORKLOAD.with("Durability=" + how[0]).io(comm);
            WriteEngine out =
                    io.openWriter(disk.wrap(dir.resolve(Integer.toString(group)).resolve(name)));
            // The first round of syncs starts at once, so that the next is still to come when the ranks close.
            WORKLOAD.step(io, out, comm, 1);
            Thread.sleep(200);
            disk.listen(event -> {
                if (is(late ? Action.SYNC : Action.valueOf(how[1]), event) && !failed.getAndSet(true)) {
                    LockSupport.parkNanos(Duration.ofSeconds(7).toNanos());
                    throw new IOException(IO_ERROR);
                }
            });
            assertThatThrownBy(() -> {
                        try (out) {
                            WORKLOAD.step(io, out, comm, 1);
                            if (late && comm.rank() == 1) {
                                Thread.sleep(14_000);
                            }
                        }
                    })
                    .as("%s on rank %s", cases.get(group), comm.rank())
                    .isInstanceOf(AdiosException.class)
                    .hasMessageContaining(IO_ERROR);
        });
    }

    @Test
    void aRankThatUnwindsAnExceptionHangsNobodyAndLosesNoStep() {
        Path dataset = dir.resolve(name);
        assertThatThrownBy(() -> ThreadRanks.run(3, comm -> {
                    AdiosIO io = WORKLOAD.io(comm);
                    try (WriteEngine out = io.openWriter(dataset)) {
                        WORKLOAD.step(io, out, comm, 1);
                        WORKLOAD.step(io, out, comm, 1);
                        if (comm.rank() == 1) {
                            throw new IllegalStateException("the solver diverged");
                        }
                        comm.barrier();
                    }
                }))
                .hasStackTraceContaining("diverged");
        assertThat(WORKLOAD.runs(dataset)).containsExactly(1L, 1L);
    }
}
