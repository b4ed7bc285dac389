package org.jadios.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Workers run each task once, and none after the call has ended. */
class WorkersTest {
    private static final int CORES = Runtime.getRuntime().availableProcessors();

    @Test
    void theRanksOfANodeShareItsCores() {
        assertThat(Workers.of(0, 1).threads()).isEqualTo(CORES);
        assertThat(Workers.of(0, CORES + 1).threads()).isOne();
        assertThat(Workers.of(2, 1000).threads()).isEqualTo(2);
        assertThat(Workers.of(100_000, 1).threads()).isEqualTo(CORES + 1);
    }

    @Test
    void oneThreadIsTheCallerAndKeepsTheOrder() {
        Thread caller = Thread.currentThread();
        List<Long> done = new ArrayList<>();
        Workers.NONE.forEach(3, task -> {
            assertThat(Thread.currentThread()).isSameAs(caller);
            done.add(task);
        });
        assertThat(done).containsExactly(0L, 1L, 2L);
    }

    @Test
    void nestedTasksEachRunOnce() {
        Workers workers = Workers.of(CORES + 1, 1);
        AtomicIntegerArray runs = new AtomicIntegerArray(50 * 40);
        workers.forEach(50, outer -> workers.forEach(40, inner -> runs.incrementAndGet((int) (40 * outer + inner))));
        assertThat(IntStream.range(0, runs.length()).map(runs::get)).containsOnly(1);
    }

    @Test
    void aWorkersFailureReachesTheCallerAndEndsTheJob() {
        Thread caller = Thread.currentThread();
        Error failure = new OutOfMemoryError("on a worker");
        assertThatThrownBy(() -> Workers.of(2, 1).forEach(Long.MAX_VALUE / 2, task -> {
                    if (!Thread.currentThread().equals(caller)) {
                        throw failure;
                    }
                }))
                .isSameAs(failure);
    }

    @Test
    void aCallerThatFailsOrIsInterruptedStillWaitsForRunningTasks() {
        Thread caller = Thread.currentThread();
        Phaser bothRun = new Phaser(2);
        AtomicInteger started = new AtomicInteger();
        AtomicBoolean workerEnded = new AtomicBoolean();
        assertThatThrownBy(() -> Workers.of(2, 1).forEach(2, task -> {
                    started.incrementAndGet();
                    bothRun.arriveAndAwaitAdvance();
                    if (Thread.currentThread().equals(caller)) {
                        caller.interrupt();
                        throw new IllegalStateException("on the caller");
                    }
                    for (int pause = 0; pause < 5; pause++) {
                        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
                    }
                    workerEnded.set(true);
                }))
                .hasMessage("on the caller");
        assertThat(Thread.interrupted()).isTrue();
        assertThat(workerEnded).isTrue();
        assertThat(started).hasValue(2);
    }
}
