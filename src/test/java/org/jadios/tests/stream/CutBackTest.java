package org.jadios.tests.stream;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.Communicator;
import org.jadios.DamagedException;
import org.jadios.DataType;
import org.jadios.ReadBatch;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.ThreadRanks;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.tests.faults.Peer;
import org.jadios.tests.faults.Workload;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A second run drops the last steps of a dataset and writes its own, which differ only in their values, under open readers. */
@Timeout(60)
class CutBackTest {
    private static final int STEPS = 6;
    private static final int KEPT = 2;

    @TempDir
    Path dir;

    @ParameterizedTest
    @CsvSource({
        "s.bp,''",
        "s.bp,Checksums=Off",
        "s.bp,Checksums=Off StatsLevel=0",
        "s.bp,VerifyChecksums=Off",
        "s.bp,Checksums=Off Compress=lz4",
        "s.h5,''",
        "s.h5,Checksums=Off"
    })
    void anOpenReaderGetsItsOwnRunOrAnError(String name, String options) {
        Workload workload = Workload.PLAIN.with(options);
        Path dataset = workload.write(dir.resolve(name), 1, 1, STEPS);
        assertNoMixture(workload, dataset);
        try (ReadEngine in = workload.io().openReader(dataset)) {
            assertThat(in.get(in.value("run", DataType.INT64), STEPS - 1)).isEqualTo(2);
        }
    }

    @Test
    @Tag("slow")
    void alsoWhereAdios2WroteTheFirstRun() {
        Path dataset = dir.resolve("s.bp");
        new Peer(Tools.ADIOS2).write(dataset, 1, STEPS).run();
        assertNoMixture(Workload.PLAIN, dataset);
    }

    private static void cutBack(Workload workload, Path dataset) {
        AdiosIO io = workload.io();
        try (WriteEngine out = io.openAppender(dataset, KEPT)) {
            for (int step = KEPT; step < STEPS; step++) {
                workload.step(io, out, Communicator.self(), 2);
            }
        }
    }

    /** The readers have read nothing, the metadata of all steps, or all of one step. */
    private static void assertNoMixture(Workload workload, Path dataset) {
        try (ReadEngine untouched = workload.io().openReader(dataset);
                ReadEngine listed = workload.io().openReader(dataset);
                ReadEngine busy = workload.io().openReader(dataset)) {
            listed.variables();
            busy.get(busy.variable("T", DataType.FLOAT64), Selection.all().atStep(KEPT + 1));
            cutBack(workload, dataset);
            for (ReadEngine in : List.of(untouched, listed, busy)) {
                for (int step = 0; step < STEPS; step++) {
                    for (Workload.Probe probe : workload.probes(in, 1, step)) {
                        if (!(probe.name().startsWith("range")
                                && workload.options().contains("StatsLevel=0"))) {
                            assertRightOrCutBack(probe::check, dataset);
                        }
                    }
                }
            }
        }
    }

    private static void assertRightOrCutBack(Runnable check, Path dataset) {
        try {
            check.run();
        } catch (AdiosException e) {
            assertThat(e)
                    .isNotInstanceOf(DamagedException.class)
                    .hasMessageContainingAll(dataset.toString(), "while it was being read");
        }
    }

    @ParameterizedTest
    @CsvSource({"s.bp,''", "s.bp,Checksums=Off", "s.h5,''"})
    void theStepsThatStayRemainReadable(String name, String options) {
        Workload workload = Workload.PLAIN.with(options);
        Path dataset = workload.write(dir.resolve(name), 1, 1, STEPS);
        try (ReadEngine in = workload.io().openReader(dataset)) {
            in.variable("T", DataType.FLOAT64);
            cutBack(workload, dataset);
            assertThat(List.of(workload.check(in, 0), workload.check(in, 1))).containsOnly(1L);
        }
    }

    @ParameterizedTest
    @CsvSource({"s.bp,true", "s.bp,false", "s.h5,true", "s.h5,false"})
    void aRankThatWasSentTheMetadataNoticesToo(String name, boolean aggregated) {
        Workload workload = Workload.PLAIN.with("Checksums=Off");
        Path dataset = workload.write(dir.resolve(name), 1, 1, STEPS);
        ThreadRanks.run(2, comm -> {
            try (ReadEngine in = workload.io(comm).openReader(dataset)) {
                in.loadStep(KEPT);
                Variable<double[]> t = in.variable("T", DataType.FLOAT64);
                comm.barrier();
                if (comm.rank() == 0) {
                    cutBack(workload, dataset);
                }
                comm.barrier();
                assertRightOrCutBack(
                        () -> {
                            ReadBatch batch = in.batch();
                            Supplier<double[]> values = comm.rank() == 1
                                    ? batch.add(t, Selection.all().atStep(KEPT))
                                    : null;
                            if (aggregated) {
                                batch.runAggregated(1);
                            } else {
                                batch.run();
                            }
                            if (values != null) {
                                assertThat(values.get()).startsWith(1_002_000);
                            }
                        },
                        dataset);
            }
        });
    }
}
