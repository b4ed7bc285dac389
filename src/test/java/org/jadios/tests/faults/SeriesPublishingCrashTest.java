package org.jadios.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.DamagedException;
import org.jadios.DataType;
import org.jadios.DraftEngine;
import org.jadios.ReadEngine;
import org.jadios.Repair;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.WriteEngine;
import org.jadios.tests.faults.FaultyDisk.Action;
import org.jadios.tests.faults.Journal.Fate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A crash or a failure at any point of publishing the draft of a series leaves all the old files or all the new. */
@Tag("slow")
class SeriesPublishingCrashTest {
    private static final List<String> OLD = List.of("old 10", "old 20", "old 30");
    private static final List<String> NEW = List.of("new 5", "new 20");

    @TempDir
    Path dir;

    private static AdiosIO io() {
        AdiosIO io = Adios.create().declareIO("series");
        io.defineValue("run", DataType.STRING);
        return io;
    }

    private static void put(AdiosIO io, WriteEngine out, List<String> steps) {
        for (String step : steps) {
            out.beginStep(Long.parseLong(step.substring(4)));
            out.put(io.value("run", DataType.STRING), step);
            out.endStep();
        }
    }

    private static Path writeOld(Path pattern) {
        AdiosIO io = io();
        try (WriteEngine out = io.openWriter(pattern)) {
            put(io, out, OLD);
        }
        return pattern;
    }

    private static void replace(Path pattern, Runnable beforePublishing, Runnable afterwards) {
        AdiosIO io = io();
        try (DraftEngine out = io.openDraft(pattern)) {
            put(io, out, NEW);
            beforePublishing.run();
            out.publish();
            afterwards.run();
        }
    }

    private static List<String> read(Path pattern) {
        List<String> steps = new ArrayList<>();
        try (ReadEngine in = Adios.open(pattern)) {
            for (long step = 0; step < in.stepCount(); step++) {
                steps.add(in.get(in.value("run", DataType.STRING), step));
            }
        }
        return steps;
    }

    @ParameterizedTest
    @ValueSource(strings = {"c_%03T.bp", "c_%T.h5"})
    void aCrashLeavesOneWholeSeriesToTheRepairAndToTheNextWriter(String name) {
        Path folder = writeOld(dir.resolve("run").resolve(name)).getParent();
        Journal journal = new Journal(folder);
        journal.keepSectorsWhole();
        int[] publishing = new int[2];
        replace(
                new FaultyDisk().listen(journal).wrap(folder.resolve(name)),
                () -> publishing[0] = journal.size(),
                () -> publishing[1] = journal.size());

        Random random = new Random(7);
        Set<Object> seen = new HashSet<>();
        try (Cases cases = new Cases()) {
            for (int n = publishing[0]; n <= journal.size(); n++) {
                List<List<String>> allowed = n > publishing[1] ? List.of(NEW) : List.of(OLD, NEW);
                for (var left : List.of(
                        journal.afterKill(n, Fate.KEPT),
                        journal.afterPowerCut(n, () -> Fate.LOST),
                        journal.afterPowerCut(n, () -> random.nextBoolean() ? Fate.KEPT : Fate.LOST))) {
                    var state = left.orElseThrow();
                    if (seen.add(List.of(state, allowed))) {
                        cases.run(journal.describe(n) + ", leaving " + state.keySet(), () -> {
                            List<String> repaired = repair(Folders.restore(dir.resolve("repaired"), state)
                                    .resolve(name));
                            assertThat(allowed).contains(repaired);
                            Path written = Folders.restore(dir.resolve("written"), state)
                                    .resolve(name);
                            io().openAppender(written).close();
                            assertThat(read(written)).isEqualTo(repaired);
                            assertThat(Folders.content(written.getParent()).keySet())
                                    .noneMatch(file -> file.matches("\\.c_.*\\.(draft|retired|replacing).*"));
                        });
                    }
                }
            }
            assertThat(cases.count()).isGreaterThan(10);
        }
    }

    /** Until the repair, no reader may take a part of the files for the series. */
    private static List<String> repair(Path pattern) {
        try {
            return read(pattern);
        } catch (DamagedException halfReplaced) {
            assertThat(halfReplaced).hasMessageContaining("jadios repair");
        }
        assertThatThrownBy(() -> io().openNewest(pattern)).hasMessageContaining("jadios repair");
        assertThatThrownBy(() -> io().verify(pattern)).hasMessageContaining("jadios repair");
        try (StreamEngine in = io().openStream(pattern)) {
            assertThat(in.beginStep(Duration.ZERO)).isEqualTo(StepStatus.WRITER_DIED);
        }
        Repair repair = io().planRepair(pattern);
        repair.apply();
        assertThat(read(pattern)).hasSize((int) repair.keptSteps());
        return read(pattern);
    }

    /** Replaces a series on a disk that refuses some renames, counted from the start of publishing. */
    private static void failRenames(Path pattern, int first, int last) {
        FaultyDisk disk = new FaultyDisk();
        AtomicInteger renames = new AtomicInteger();
        Runnable arm = () -> disk.listen(event -> {
            int nth = event.action() == Action.RENAME ? renames.getAndIncrement() : -1;
            if (nth >= first && nth <= last) {
                throw new IOException(FaultyDisk.FAILURE);
            }
        });
        assertThatThrownBy(() -> replace(disk.wrap(pattern), arm, () -> {}))
                .isInstanceOf(AdiosException.class)
                .hasMessageContaining(FaultyDisk.FAILURE);
    }

    @Test
    void aRenameThatFailsLosesNeither() {
        for (int nth = 0; nth < OLD.size() + NEW.size() + 2; nth++) {
            List<String> expected = nth <= OLD.size() ? OLD : NEW;
            Path once = writeOld(dir.resolve("once" + nth + "/c_%T.bp"));
            failRenames(once, nth, nth);
            assertThat(read(once)).isEqualTo(expected);

            Path always = writeOld(dir.resolve("always" + nth + "/c_%T.bp"));
            failRenames(always, nth, Integer.MAX_VALUE);
            assertThat(repair(always)).isEqualTo(expected);
        }
    }

    @Test
    void whatAnotherProgramWritesMeanwhileStays() throws IOException {
        Path pattern = writeOld(dir.resolve("c_%T.h5"));
        Path other = writeOld(dir.resolve("other/c_%T.h5")).resolveSibling("c_10.h5");
        Runnable intrude =
                () -> assertThat(other.toFile().renameTo(dir.resolve("c_5.h5").toFile()))
                        .isTrue();
        assertThatThrownBy(() -> replace(pattern, intrude, () -> {})).hasMessageContaining("c_5.h5 has appeared");
        assertThat(read(pattern)).containsExactly("old 10", "old 10", "old 20", "old 30");

        Files.move(dir.resolve("c_5.h5"), other);
        failRenames(pattern, OLD.size() + 1, Integer.MAX_VALUE);
        intrude.run();
        assertThatThrownBy(() -> io().openAppender(pattern)).hasMessageContaining("c_5.h5 is in the way");
        Files.move(dir.resolve("c_5.h5"), other);
        assertThat(repair(pattern)).isEqualTo(NEW);
    }
}
