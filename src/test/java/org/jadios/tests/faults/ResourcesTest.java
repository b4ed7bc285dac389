package org.jadios.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jadios.AdiosException;
import org.jadios.ReadEngine;
import org.jadios.ThreadRanks;
import org.jadios.tests.faults.FaultyDisk.Action;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResourcesTest {
    private static final int STEPS = 6;

    @TempDir
    Path dir;

    @Test
    @Tag("slow")
    void tenThousandOpensLeaveNothingBehind() {
        Command.run(Tools.java(Churn.class, "-Xmx128m"), dir).checkedOut();
    }

    /** Java closes a file for all threads when one is interrupted in a read, so the victim is interrupted just there. */
    @ParameterizedTest
    @ValueSource(strings = {"Threads=1", "Threads=3 MaxOpenFilesAtOnce=1", "Threads=2 Compress=zstd"})
    void interruptingOneThreadOfAReaderSparesTheOthers(String options) {
        Workload workload = new Workload(3000, List.of("NumAggregators=3")).with(options);
        Path dataset = workload.write(dir.resolve("d.bp"), 3, 1, STEPS);
        AtomicReference<Thread> victim = new AtomicReference<>();
        AtomicInteger interrupts = new AtomicInteger();
        FaultyDisk disk = new FaultyDisk().listen(event -> {
            if (event.action() == Action.READ && Thread.currentThread().equals(victim.get())) {
                interrupts.incrementAndGet();
                Thread.currentThread().interrupt();
            }
        });
        for (int round = 0; round < 8; round++) {
            AtomicBoolean done = new AtomicBoolean();
            try (ReadEngine in = workload.io().openReader(disk.wrap(dataset))) {
                ThreadRanks.run(4, comm -> {
                    if (comm.rank() == 0) {
                        victim.set(Thread.currentThread());
                        readUntil(done, workload, in);
                        victim.set(null);
                    }
                    try {
                        for (int i = 0; i < STEPS; i++) {
                            assertThat(workload.check(in, (i + comm.rank()) % STEPS))
                                    .isEqualTo(1);
                        }
                    } finally {
                        done.set(true);
                    }
                });
            }
        }
        assertThat(interrupts).hasValueGreaterThanOrEqualTo(8);
        assertThat(disk.stillOpen()).isZero();
    }

    private static void readUntil(AtomicBoolean done, Workload workload, ReadEngine in) {
        int step = 0;
        do {
            try {
                workload.check(in, step++ % STEPS);
            } catch (AdiosException e) {
                assertThat(e).isExactlyInstanceOf(AdiosException.class).hasMessageContaining("interrupted");
                assertThat(Thread.currentThread().isInterrupted()).isTrue();
            }
            Thread.interrupted();
        } while (!done.get());
    }
}
