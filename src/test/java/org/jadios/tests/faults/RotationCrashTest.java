package org.jadios.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.ThreadRanks;
import org.jadios.WriteEngine;
import org.jadios.tests.faults.Journal.Fate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Restarts from, and writes on after, what a kill or a power cut at each point of a rotation of checkpoints could leave. */
@Tag("slow")
class RotationCrashTest {
    private static final long FOUND = 10;
    private static final int ROWS = 40;

    @TempDir
    Path dir;

    private static AdiosIO io(Communicator comm, int keep) {
        AdiosIO io = Adios.create(comm).declareIO("checkpoints");
        io.setParameter("KeepNewest", String.valueOf(keep));
        io.defineVariable("x", DataType.INT64, Shape.joinedRows());
        return io;
    }

    private static long[] rows(long number, int ranks, int first, int last) {
        return LongStream.range(1000 * number + first * ROWS / ranks, 1000 * number + last * ROWS / ranks)
                .toArray();
    }

    private static void checkpoint(AdiosIO io, WriteEngine out, Communicator comm, long number) {
        out.beginStep(number);
        out.put(io.variable("x", DataType.INT64), rows(number, comm.size(), comm.rank(), comm.rank() + 1));
        out.endStep();
    }

    private static void append(Path pattern, int keep, long number) {
        AdiosIO io = io(Communicator.self(), keep);
        try (WriteEngine out = io.openAppender(pattern)) {
            checkpoint(io, out, Communicator.self(), number);
        }
    }

    /** The run starts from one checkpoint, and either goes on after it or begins by writing it again. */
    @ParameterizedTest
    @CsvSource({"c_%T.bp,1,1,false", "c_%04T.bp,2,2,true", "c_%T.h5,1,1,true", "c_%T.h5,2,2,false"})
    void theRestartFindsAWholeCheckpoint(String name, int keep, int ranks, boolean overwrites) {
        Path folder = dir.resolve("run");
        append(folder.resolve(name), keep, FOUND);
        Journal journal = new Journal(folder);
        journal.keepSectorsWhole();
        Path watched = new FaultyDisk().listen(journal).wrap(folder.resolve(name));
        // For each checkpoint, how many changes had been made when the first rank returned from it.
        Map<Long, Integer> returned = new ConcurrentHashMap<>(Map.of(FOUND, 0));
        ThreadRanks.run(ranks, comm -> {
            AdiosIO io = io(comm, keep);
            try (WriteEngine out = overwrites ? io.openWriter(watched) : io.openAppender(watched)) {
                for (long number = overwrites ? FOUND : 20; number <= 30; number += 10) {
                    checkpoint(io, out, comm, number);
                    returned.merge(number, journal.size(), Math::min);
                }
            }
        });
        assertThat(journal.afterKill(journal.size(), Fate.KEPT))
                .as("the journal replays to what was really stored")
                .contains(Folders.content(folder));

        Random random = new Random(5);
        Set<Object> seen = new HashSet<>();
        try (Cases cases = new Cases()) {
            for (int n = 1; n <= journal.size(); n++) {
                int changes = n;
                long promised = returned.keySet().stream()
                        .filter(number -> returned.get(number) < changes)
                        .reduce(FOUND, Math::max);
                List<Optional<SortedMap<String, ByteBuffer>>> states = List.of(
                        journal.afterKill(n, Fate.KEPT),
                        journal.afterKill(n, Fate.TORN),
                        journal.afterPowerCut(n, () -> Fate.LOST),
                        journal.afterPowerCut(n, () -> random.nextBoolean() ? Fate.KEPT : Fate.LOST));
                for (int i = 0; i < states.size(); i++) {
                    var state = states.get(i).orElseThrow();
                    if (seen.add(List.of(state, promised))) {
                        Path crashed = Folders.restore(dir.resolve("crashed"), state);
                        cases.run(
                                "crash " + i + " " + journal.describe(n) + ", leaving " + state.keySet(),
                                () -> assertRestarts(crashed.resolve(name), keep, promised));
                    }
                }
            }
            assertThat(cases.count()).isGreaterThan(30);
        }
    }

    private static void assertRestarts(Path pattern, int keep, long promised) {
        long newest;
        try (ReadEngine in = io(Communicator.self(), keep).openNewest(pattern).orElseThrow()) {
            newest = in.fileNumber(0);
            assertThat(newest).isGreaterThanOrEqualTo(promised);
            assertThat(in.get(in.variable("x", DataType.INT64), Selection.all()))
                    .isEqualTo(rows(newest, 1, 0, 1));
        }
        List<Long> before = numbersOfWholeSeries(pattern);
        assertThat(before).endsWith(newest).hasSizeGreaterThanOrEqualTo(newest == FOUND ? 1 : keep);

        append(pattern, 1, newest + 5);
        assertThat(numbersOfWholeSeries(pattern)).containsExactly(newest + 5);
        assertThat(Folders.content(pattern.getParent()).keySet())
                .as("what is left of the crash")
                .allMatch(
                        file -> file.matches("c_0*" + (newest + 5) + "\\..*|\\.c_%T\\.\\w+\\.closed|\\.jadios-new-.*"));
    }

    private static List<Long> numbersOfWholeSeries(Path pattern) {
        try (ReadEngine in = Adios.open(pattern)) {
            return LongStream.range(0, in.stepCount())
                    .mapToObj(step -> {
                        assertThat(in.get(
                                        in.variable("x", DataType.INT64),
                                        Selection.all().atStep(step)))
                                .isEqualTo(rows(in.fileNumber(step), 1, 0, 1));
                        return in.fileNumber(step);
                    })
                    .toList();
        }
    }
}
