package org.jadios.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.StreamEngine;
import org.jadios.ThreadRanks;
import org.jadios.WriteEngine;
import org.jadios.tests.faults.FaultyDisk.Action;
import org.jadios.tests.faults.FaultyDisk.TornWrite;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A live writer or reader whose storage fails. */
class FailingDiskTest {
    private static final int STEPS = 3;
    private static final long OLD_RUN = 7;

    private Map<String, ByteBuffer> old = Map.of();
    /** The name of an HDF5 file in the folder that is written, or nothing if that folder is a BP5 dataset. */
    private String file = "";

    private volatile boolean faultCame = true;

    @TempDir
    Path dir;

    @ParameterizedTest
    @CsvSource({
        "1,'',false",
        "3,NumAggregators=2 Durability=Step,false",
        "3,AggregationType=TwoLevelShm Compress=zstd,false",
        "2,AsyncWrite=On Durability=None,false",
        "1,Durability=None,true",
        "2,'',true"
    })
    @Tag("slow")
    void eachWriteFailsInTurn(int ranks, String options, boolean overwrite) {
        Workload workload = Workload.PLAIN.with(options);
        if (overwrite) {
            workload.write(dir.resolve("clean.bp").resolve(file), 2, OLD_RUN, 2);
            old = Folders.content(dir.resolve("clean.bp"));
        }
        List<Action> clean = new ArrayList<>();
        FaultyDisk counting = new FaultyDisk().listen(event -> {
            if (isChange(event)) {
                clean.add(event.action());
            }
        });
        workload.write(counting.wrap(dir.resolve("clean.bp").resolve(file)), ranks, 1, STEPS);
        assertThat(clean).hasSizeGreaterThan(15);
        try (Cases cases = new Cases()) {
            for (int n = 0; n < clean.size(); n++) {
                cases.run("failing change " + n, failing(workload, ranks, n, false));
                if (clean.get(n) == Action.WRITE) {
                    cases.run("tearing change " + n, failing(workload, ranks, n, true));
                }
            }
        }
    }

    /** A sample of the slow test above, for a plain {@code mvn verify}. */
    @Test
    void eachWriteOfOneRankFailsInTurn() {
        eachWriteFailsInTurn(1, "", false);
    }

    @Test
    @Tag("slow")
    void eachWriteOfAnHdf5OverwriteFailsInTurn() {
        file = "run.h5";
        eachWriteFailsInTurn(2, "", true);
    }

    private Runnable failing(Workload workload, int ranks, int n, boolean tear) {
        AtomicInteger seen = new AtomicInteger();
        FaultyDisk disk = new FaultyDisk().listen(event -> {
            // Java tries twice to create a folder.
            boolean again = event.action() == Action.CREATE_FOLDER && seen.get() == n + 1;
            if (again || (isChange(event) && seen.getAndIncrement() == n)) {
                faultCame = true;
                throw tear && event.action() == Action.WRITE
                        ? new TornWrite(event.bytes().remaining() / 2)
                        : new IOException(FaultyDisk.FAILURE);
            }
        });
        return () -> {
            faultCame = false;
            assertFailsCleanly(workload, ranks, disk);
        };
    }

    /** A heartbeat that fails is no failure of the writer. */
    private static boolean isChange(FaultyDisk.Event event) {
        return event.action().stores() && !Thread.currentThread().getName().equals("jadios-heartbeat");
    }

    @ParameterizedTest
    @CsvSource({"1,''", "3,NumAggregators=1", "4,AggregationType=TwoLevelShm NumAggregators=2 AsyncWrite=On"})
    @Tag("slow")
    void theDiskFillsUp(int ranks, String options) {
        Workload workload = Workload.PLAIN.with(options);
        AtomicLong needed = new AtomicLong();
        FaultyDisk counting = new FaultyDisk()
                .listen(event ->
                        needed.addAndGet(isChange(event) ? event.bytes().remaining() : 0));
        workload.write(counting.wrap(dir.resolve("clean.bp").resolve(file)), ranks, 1, STEPS);
        try (Cases cases = new Cases()) {
            for (int part = 0; part < 25; part++) {
                long room = needed.get() * part / 25;
                cases.run(room + " bytes", () -> assertFailsCleanly(workload, ranks, new FaultyDisk().fillAfter(room)));
            }
        }
    }

    /** A sample of the slow test above, for a plain {@code mvn verify}. */
    @Test
    void theDiskFillsUpUnderThreeRanks() {
        theDiskFillsUp(3, "NumAggregators=1");
    }

    private void assertFailsCleanly(Workload workload, int ranks, FaultyDisk disk) {
        Path folder = dir.resolve("failing.bp");
        Path dataset = folder.resolve(file);
        Folders.delete(folder);
        if (!old.isEmpty()) {
            Folders.restore(folder, old);
        }
        Map<Integer, AdiosException> errors = new ConcurrentHashMap<>();
        int[] ended = new int[ranks];
        ThreadRanks.run(ranks, comm -> {
            AdiosIO io = workload.io(comm);
            try (WriteEngine out = io.openWriter(disk.wrap(dataset))) {
                for (; ended[comm.rank()] < STEPS; ended[comm.rank()]++) {
                    workload.step(io, out, comm, 1);
                }
            } catch (AdiosException e) {
                errors.put(comm.rank(), e);
            }
        });
        // The number of syncs in the background varies from run to run, so the last faults may never come.
        assertThat(errors).as("ranks that were told").hasSize(faultCame ? ranks : 0);
        assertThat(errors.values()).allSatisfy(e -> assertThat(e).hasMessageContaining(FaultyDisk.FAILURE));
        assertThat(ended).as("steps that each rank ended").containsOnly(ended[0]);
        assertThat(disk.stillOpen()).as("files left open").isZero();

        int promised = workload.options().contains("AsyncWrite=On") ? Math.max(0, ended[0] - 1) : ended[0];
        if (promised > 0) {
            assertThat(workload.runs(dataset)).hasSizeBetween(promised, ended[0] + 1);
        }
        if (!old.isEmpty() && workload.runs(dataset).contains(OLD_RUN)) {
            workload.append(dataset, 2, 1);
            assertThat(workload.runs(dataset)).containsExactly(OLD_RUN, OLD_RUN, 2L);
            assertThat(ended).containsOnly(0);
            return;
        }
        workload.with("Durability=None").append(dataset, 2, 1);
        List<Long> runs = workload.runs(dataset);
        List<Long> expected = new ArrayList<>(Collections.nCopies(runs.size() - 1, 1L));
        expected.add(2L);
        assertThat(runs).isEqualTo(expected).hasSizeBetween(promised + 1, ended[0] + 2);
        assertThat(workload.io().verify(dataset).damage()).isEmpty();
    }

    @Test
    void aStreamThatTriesAgainMissesNoStep() {
        Workload workload = Workload.PLAIN.with("Threads=1");
        Path dataset = workload.write(dir.resolve("whole.bp"), 2, 1, STEPS);
        AtomicInteger untilFault = new AtomicInteger(-1);
        FaultyDisk disk = new FaultyDisk().listen(event -> {
            if (untilFault.getAndDecrement() == 0) {
                throw new IOException("Input/output error");
            }
        });
        int n = 0;
        do {
            untilFault.set(-1);
            try (StreamEngine in = workload.io().openStream(disk.wrap(dataset))) {
                untilFault.set(n++);
                for (long step = 0; step < STEPS; step++) {
                    if (catchThrowable(() -> in.beginStep(Duration.ZERO)) != null) {
                        in.beginStep(Duration.ZERO);
                    }
                    assertThat(in.currentStep()).as("after failing call %s", n).isEqualTo(step);
                }
            }
        } while (untilFault.get() < 0);
        assertThat(n).isGreaterThan(STEPS);
    }

    /** A passing fault must not be remembered as damage, nor an unreadable tail be cut off by an append. */
    @Test
    void eachReadFailsInTurn() {
        Workload workload = Workload.PLAIN.with("Threads=1");
        Path dataset = workload.write(dir.resolve("whole.bp"), 2, 1, STEPS);
        var content = Folders.content(dataset);
        AtomicInteger untilFault = new AtomicInteger();
        FaultyDisk disk = new FaultyDisk().listen(event -> {
            if ((event.action() == Action.READ || event.action() == Action.OPEN) && untilFault.getAndDecrement() == 0) {
                throw new IOException("Input/output error");
            }
        });
        try (Cases cases = new Cases()) {
            for (int n = 0; untilFault.get() < 0 || n == 0; n++) {
                untilFault.set(n);
                cases.run("reading, call " + n, () -> {
                    Reading reading = Reading.of(workload, disk.wrap(dataset), step -> 1);
                    assertThat(reading.steps()).isIn(-1L, (long) STEPS);
                    assertThat(reading.errors()).hasSizeLessThanOrEqualTo(1);
                    reading.errors().forEach(e -> assertThat(e).hasMessageContaining("Input/output error"));
                    assertThat(disk.stillOpen()).isZero();
                });
            }
            for (int n = 0; untilFault.get() < 0 || n == 0; n++) {
                untilFault.set(n);
                cases.run("appending, call " + n, () -> {
                    try {
                        workload.append(disk.wrap(Folders.restore(dataset, content)), 2, 1);
                    } catch (AdiosException e) {
                        assertThat(e).hasMessageContaining("Input/output error");
                    }
                    assertThat(workload.runs(dataset)).startsWith(1L, 1L, 1L);
                    assertThat(disk.stillOpen()).isZero();
                });
            }
            assertThat(cases.count()).isGreaterThan(20);
        }
    }
}
