package org.jadios.tests.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jadios.ReadEngine;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.WriteEngine;
import org.jadios.tests.faults.FaultyDisk;
import org.jadios.tests.faults.Workload;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks the parameters that limit the use of resources, by watching the calls that reach the file system. */
class ResourceParametersTest {
    @TempDir
    Path dir;

    @ParameterizedTest
    @CsvSource({"0,6", "2,2"})
    void maxOpenFilesAtOnceBoundsTheDataFiles(int limit, int expected) {
        Workload workload = Workload.PLAIN.with("NumAggregators=6 Threads=1 MaxOpenFilesAtOnce=" + limit);
        Path dataset = workload.write(dir.resolve("d.bp"), 6, 1, 1);
        FaultyDisk disk = new FaultyDisk();
        try (ReadEngine in = workload.io().openReader(disk.wrap(dataset))) {
            in.variables(0);
            long metadataFiles = disk.stillOpen();
            workload.check(in, 0);
            assertThat(disk.stillOpen() - metadataFiles).isEqualTo(expected);
        }
    }

    @Test
    void oneThreadMeansTheCallersAlone() {
        // Syncs in the background and the heartbeat have threads of their own, which move no data.
        Workload workload = new Workload(50_000, List.of("Threads=1", "Durability=Step"));
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        Path dataset = workload.write(dir.resolve("d.bp"), 1, 1, 1);
        Path watched = new FaultyDisk()
                .listen(event -> {
                    if (!event.name().endsWith("lock-owner")) {
                        threads.add(Thread.currentThread());
                    }
                })
                .wrap(dataset);
        workload.append(watched, 2, 1);
        assertThat(workload.runs(watched)).containsExactly(1L, 2L);
        assertThat(threads).containsExactly(Thread.currentThread());
    }

    @Test
    void aLongPollingIntervalSparesTheFileSystemAndKeepsTheTimeout() {
        Path dataset = dir.resolve("s.bp");
        AtomicInteger looks = new AtomicInteger();
        FaultyDisk disk = new FaultyDisk();
        WriteEngine out = Workload.PLAIN.io().openWriter(dataset);
        try (out;
                StreamEngine in = Workload.PLAIN
                        .with("BeginStepPollingFrequencySecs=3600")
                        .io()
                        .openStream(disk.wrap(dataset))) {
            disk.listen(event -> looks.addAndGet(event.name().equals("md.idx") ? 1 : 0));
            assertThat(in.beginStep(Duration.ofMillis(300))).isEqualTo(StepStatus.NOT_READY);
        }
        assertThat(looks).hasValueBetween(1, 4);
    }
}
