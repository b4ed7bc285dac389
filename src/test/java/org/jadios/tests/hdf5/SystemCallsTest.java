package org.jadios.tests.hdf5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.DataType.INT32;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.Communicator;
import org.jadios.Shape;
import org.jadios.ThreadRanks;
import org.jadios.WriteEngine;
import org.jadios.tests.faults.FaultyDisk;
import org.jadios.tests.steps.Steps;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which ranks write to which parts of the file, and in how many calls. */
@Timeout(60)
class SystemCallsTest {
    private static final int RANKS = 4;
    private static final int ROWS = 128 * 1024;
    private static final int WIDTH = 8;

    @TempDir
    Path dir;

    private final List<Write> writes = new CopyOnWriteArrayList<>();

    private record Write(int rank, long position, int length) {}

    private Path watched(Path file, Communicator comm) {
        return new FaultyDisk()
                .listen(event -> {
                    if (event.action() == FaultyDisk.Action.WRITE
                            && event.file().equals(file)) {
                        writes.add(new Write(
                                comm.rank(), event.position(), event.bytes().remaining()));
                    }
                })
                .wrap(file);
    }

    /** Writes 16 MiB, divided along the last dimension into half a million rows of 32 bytes. */
    @ParameterizedTest
    @CsvSource({
        "'', 4",
        "AggregationType=TwoLevelShm NumAggregators=2, 2",
        "AggregationType=TwoLevelShm NumAggregators=2 Deflate=v, 2"
    })
    void shortRowsCostNoCallsAndOnlyAggregatorsMakeAny(String options, int writers) {
        Path file = dir.resolve("columns.h5");
        ThreadRanks.run(RANKS, comm -> {
            AdiosIO io = Steps.io(comm, options);
            int[] mine = IntStream.range(0, ROWS * WIDTH)
                    .map(i -> (i / WIDTH * RANKS + comm.rank()) * WIDTH + i % WIDTH)
                    .toArray();
            try (WriteEngine out = io.openWriter(watched(file, comm))) {
                out.beginStep();
                out.putDeferred(
                        io.defineVariable("v", INT32, Shape.global(ROWS, RANKS * WIDTH)),
                        Box.of(new long[] {0, (long) WIDTH * comm.rank()}, new long[] {ROWS, WIDTH}),
                        mine);
                out.endStep();
            }
        });
        // 32 pieces, and a few writes of rank 0 to create, commit and close.
        assertThat(writes).hasSizeBetween(options.contains("Deflate") ? 16 : 32, 40);
        assertThat(writes.stream().map(Write::rank).distinct()).hasSize(writers);
        assertThat(Adios.read(file, "v", INT32))
                .isEqualTo(IntStream.range(0, ROWS * RANKS * WIDTH).toArray());
    }

    @Test
    void aSmallStepIsTwoWritesOfRankZero() {
        Path file = dir.resolve("small.h5");
        ThreadRanks.run(
                RANKS, comm -> Steps.SMALL.with("Durability=None").append(comm, watched(file, comm), 100, step -> {}));
        assertThat(writes).hasSize(1 + 2 * 100 + 1).allMatch(write -> write.rank == 0);
    }

    /** A client of a network file system writes whole pages back, and would undo another host's part of one. */
    @ParameterizedTest
    @ValueSource(strings = {"", "Deflate=field,cells"})
    void noTwoRanksWriteToOnePage(String options) {
        Path file = dir.resolve("pages.h5");
        ThreadRanks.run(RANKS, comm -> new Steps(200_001, options).append(comm, watched(file, comm), 3, step -> {}));
        Map<Long, Integer> owners = new HashMap<>();
        for (Write write : writes) {
            for (long page = write.position / 4096; page <= (write.position + write.length - 1) / 4096; page++) {
                assertThat(owners.computeIfAbsent(page, unused -> write.rank))
                        .as("the writer of page %s", page)
                        .isEqualTo(write.rank);
            }
        }
        assertThat(new HashSet<>(owners.values())).hasSize(RANKS);
        assertThat(Steps.check(file)).isEqualTo(3);
    }
}
