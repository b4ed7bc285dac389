package org.jadios.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.LongStream;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.Shape;
import org.jadios.ThreadRanks;
import org.jadios.WriteEngine;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An append drops only the steps that it was asked to drop, and only if it can then go on. */
@ParameterizedClass
@ValueSource(strings = {"run.bp", "run.h5"})
class CutBackAppendTest {
    private static final Workload WORKLOAD = Workload.PLAIN;

    @Parameter
    String name;

    @TempDir
    Path dir;

    private static void appendOne(AdiosIO io, Communicator comm, Path dataset, long run) {
        try (WriteEngine out = io.openAppender(dataset)) {
            WORKLOAD.step(io, out, comm, run);
        }
    }

    @ParameterizedTest
    @CsvSource({"3,3", "0,0", "-2,4"})
    void appendAfterStepsCutsBackOnceEachTimeItIsSet(String value, int kept) {
        Path dataset = WORKLOAD.write(dir.resolve(name), 1, 1, 5);
        Path other = WORKLOAD.write(dir.resolve("other-" + name), 1, 1, 5);
        ThreadRanks.run(2, comm -> {
            AdiosIO io = WORKLOAD.with("AppendAfterSteps=" + value).io(comm);
            for (int turn = 0; turn < 10; turn++) {
                appendOne(io, comm, dataset, 2);
            }
            assertThat(runsOf(dataset)).filteredOn(run -> run == 1).hasSize(kept);
            assertThat(runsOf(dataset)).filteredOn(run -> run == 2).hasSize(10);
            appendOne(io, comm, other, 2);
            assertThat(runsOf(other)).hasSize(kept + 1);
            io.setParameter("appendaftersteps", "1");
            appendOne(io, comm, dataset, 3);
            assertThat(runsOf(dataset)).containsExactly(kept > 0 ? 1L : 2L, 3L);
        });
    }

    /** The workload's own check would trip over the attributes that an IO carries from one dataset to the next. */
    private static List<Long> runsOf(Path dataset) {
        try (ReadEngine in = Adios.open(dataset)) {
            return LongStream.range(0, in.stepCount())
                    .mapToObj(step -> in.get(in.value("run", DataType.INT64), step))
                    .toList();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "compression added, T",
        "compression removed, T",
        "operation alone, T",
        "type, T",
        "dimensions, T",
        "kind, run",
        "attribute, grid",
        "too few steps, cannot keep 9"
    })
    void whatWouldRefuseTheFirstStepIsFoundBeforeAnyStepIsDeleted(String change, String named) {
        Path dataset = WORKLOAD.with(change.equals("compression removed") ? "Compress=zlib" : "")
                .write(dir.resolve(name), 2, 1, 5);
        SortedMap<String, ByteBuffer> before = Folders.content(dir);
        ThreadRanks.run(2, comm -> {
            AdiosIO io = Adios.create(comm).declareIO("restart");
            if (comm.rank() == 1) {
                define(io, change);
            }
            assertThatThrownBy(() -> io.openAppender(dataset, change.equals("too few steps") ? 9 : 3))
                    .isInstanceOf(AdiosException.class)
                    .hasMessageContainingAll(name, named);
        });
        assertThat(Folders.content(dir)).isEqualTo(before);
    }

    private static void define(AdiosIO io, String change) {
        if (change.equals("compression added") || change.equals("operation alone")) {
            io.addOperation("T", "zstd", Map.of());
        }
        switch (change) {
            case "compression added", "compression removed" ->
                io.defineVariable("T", DataType.FLOAT64, Shape.global(12, 48));
            case "type" -> io.defineVariable("T", DataType.FLOAT32, Shape.global(12, 48));
            case "dimensions" -> io.defineVariable("T", DataType.FLOAT64, Shape.global(576));
            case "kind" -> io.defineLocalValue("run", DataType.INT64);
            case "attribute" -> io.defineAttribute("grid", "coarse");
            default -> {}
        }
    }

    @Test
    void keepingNoStepIsAnOverwrite() {
        Path dataset = WORKLOAD.write(dir.resolve(name), 1, 1, 2);
        AdiosIO io = WORKLOAD.io();
        try (WriteEngine out = io.openAppender(dataset, 0)) {
            assertThat(WORKLOAD.runs(dataset)).containsExactly(1L, 1L);
            WORKLOAD.step(io, out, Communicator.self(), 2);
        }
        assertThat(WORKLOAD.runs(dataset)).containsExactly(2L);
    }

    @ParameterizedTest
    @ValueSource(strings = {Tools.ADIOS2, Tools.ADIOS2_BLOSC})
    @Tag("slow")
    void appendsAfterAdios2HasAppendedWithoutMinMax(String release) {
        assumeTrue(name.endsWith(".bp"));
        Path dataset = WORKLOAD.write(dir.resolve(name), 3, 1, 2);
        new Peer(release).append(dataset, 2, 2, 4, "StatsLevel=0").run();
        ThreadRanks.run(3, comm -> appendOne(WORKLOAD.io(comm), comm, dataset, 3));
        assertThat(runsOf(dataset)).containsExactly(1L, 1L, 2L, 2L, 3L);
        try (ReadEngine in = Adios.open(dataset)) {
            // Rank 0 goes on without min/max, as ADIOS2 needs it to.
            WORKLOAD.probes(in, 3, 4).stream()
                    .filter(probe -> !probe.name().startsWith("range"))
                    .forEach(Workload.Probe::check);
        }
    }
}
