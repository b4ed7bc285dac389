package org.jadios.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.Communicator;
import org.jadios.ThreadRanks;
import org.jadios.WriteEngine;
import org.jadios.storage.Host;
import org.jadios.storage.StoragePath;
import org.jadios.tests.faults.Journal.Fate;
import org.jadios.tests.support.Log;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Opens, and appends to, what a kill or a power cut at each point of a run could leave. */
class CrashTest {
    private static final int STEPS = 3;
    private static final long OLD = 1;
    private static final long NEW = 2;
    private static final long RESUMED = 3;
    private static final int RANDOM_CUTS = 4;

    /** What the run starts from: nothing, or three steps of an older run, of which it keeps some. */
    enum Start {
        NOTHING(0, 0),
        OVERWRITE(3, 0),
        APPEND(3, 3),
        CUT_BACK(3, 1);

        final int found;
        final int kept;

        Start(int found, int kept) {
            this.found = found;
            this.kept = kept;
        }
    }

    @TempDir
    Path dir;

    /** How many changes had been made when the first rank returned from each step, and at {@code STEPS} from close. */
    private final Map<Integer, Integer> returned = new ConcurrentHashMap<>();

    private final Set<Object> seen = new HashSet<>();
    private Workload workload;
    private Start start;

    /** The name of an HDF5 file in the recorded folder, or nothing if that folder is a BP5 dataset. */
    private String file = "";

    private Journal journal;

    private void record(Start from, int ranks, String options) {
        start = from;
        workload = Workload.PLAIN.with("StripeSize=64 " + options);
        Path dataset = dir.resolve("run.bp");
        if (start.found > 0) {
            workload.write(dataset.resolve(file), 2, OLD, start.found);
        }
        journal = new Journal(dataset);
        Path watched = new FaultyDisk().listen(journal).wrap(dataset.resolve(file));
        ThreadRanks.run(ranks, comm -> {
            AdiosIO io = workload.with("AppendAfterSteps=" + start.kept).io(comm);
            try (WriteEngine out = start.kept > 0 ? io.openAppender(watched) : io.openWriter(watched)) {
                for (int step = 0; step < STEPS; step++) {
                    workload.step(io, out, comm, NEW);
                    // An asynchronous step is promised only by the next collective call.
                    returned.merge(options.contains("AsyncWrite") ? step - 1 : step, journal.size(), Math::min);
                }
            }
            returned.merge(STEPS - 1, journal.size(), Math::min);
            returned.merge(STEPS, journal.size(), Math::min);
        });
        assertThat(journal.afterKill(journal.size(), Fate.KEPT))
                .as("the journal replays to what was really stored")
                .contains(Folders.content(dataset));
        workload = workload.with("Durability=None");
    }

    /** Returns how many of the run's steps were promised before a crash that followed n changes. */
    private int promised(int n) {
        int steps = 0;
        while (steps < STEPS && returned.get(steps) <= n) {
            steps++;
        }
        return steps;
    }

    @ParameterizedTest
    @CsvSource({
        "NOTHING,1,''",
        "NOTHING,3,NumAggregators=2",
        "NOTHING,3,AggregationType=TwoLevelShm Compress=lz4",
        "NOTHING,2,AsyncWrite=On",
        "OVERWRITE,1,''",
        "OVERWRITE,3,Durability=None AsyncWrite=On",
        "APPEND,3,NumAggregators=3",
        "CUT_BACK,2,''"
    })
    void aKillLeavesWholeSteps(Start from, int ranks, String options) {
        record(from, ranks, options);
        try (Cases cases = new Cases()) {
            for (int n = 0; n <= journal.size(); n++) {
                int whole = promised(n);
                int torn = promised(n - 1);
                visit(cases, "kill", n, journal.afterKill(n, Fate.KEPT), whole, path -> assertWhole(path, whole));
                visit(cases, "tear", n, journal.afterKill(n, Fate.TORN), torn, path -> assertWhole(path, torn));
            }
            assertThat(cases.count()).isGreaterThan(20);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "NOTHING,1,''",
        "NOTHING,3,NumAggregators=2",
        "NOTHING,3,AggregationType=TwoLevelShm NumAggregators=2 Compress=lz4",
        "NOTHING,2,AsyncWrite=On",
        "OVERWRITE,2,''",
        "APPEND,3,NumAggregators=3",
        "CUT_BACK,2,''"
    })
    void durableStepsSurviveAPowerCut(Start from, int ranks, String options) {
        record(from, ranks, "Durability=Step " + options);
        cutPowerEverywhere(n -> path -> assertWhole(path, promised(n)));
    }

    @ParameterizedTest
    @CsvSource({"NOTHING,1,''", "OVERWRITE,3,AggregationType=TwoLevelShm", "APPEND,3,NumAggregators=3 AsyncWrite=On"})
    void aDurableCloseSurvivesAPowerCut(Start from, int ranks, String options) {
        record(from, ranks, "Durability=Close " + options);
        try (Cases cases = new Cases()) {
            int n = returned.get(STEPS);
            Random random = new Random(1);
            for (int i = 0; i < 10; i++) {
                boolean worst = i == 0;
                var state = journal.afterPowerCut(n, () -> worst ? Fate.LOST : fate(random));
                visit(cases, "power cut " + i, n, state, STEPS, path -> assertWhole(path, STEPS));
            }
        }
    }

    /** By default the last steps may be lost, but nothing is left that is damaged, and an append needs no help. */
    @ParameterizedTest
    @CsvSource({
        "NOTHING,2,''",
        "OVERWRITE,1,''",
        "OVERWRITE,3,NumAggregators=3 Compress=zstd",
        "APPEND,2,''",
        "CUT_BACK,2,''"
    })
    void byDefaultAPowerCutLeavesTheOldDatasetOrAPrefixOfTheNew(Start from, int ranks, String options) {
        record(from, ranks, options);
        cutPowerEverywhere(n -> path -> assertWhole(
                path, n >= returned.get(STEPS) ? STEPS : from == Start.OVERWRITE ? Math.min(1, promised(n)) : 0));
    }

    @ParameterizedTest
    @CsvSource({"1,''", "3,Compress=zlib", "2,Durability=Step"})
    void overwritingHdf5LeavesTheOldFileOrAPrefixOfTheNew(int ranks, String options) {
        file = "run.h5";
        record(Start.OVERWRITE, ranks, options);
        try (Cases cases = new Cases()) {
            for (int n = 0; n <= journal.size(); n++) {
                int whole = promised(n);
                visit(cases, "kill", n, journal.afterKill(n, Fate.KEPT), whole, path -> assertWhole(path, whole));
            }
        }
        seen.clear();
        journal.keepSectorsWhole();
        cutPowerEverywhere(n -> path -> assertWhole(
                path, n >= returned.get(STEPS) || options.contains("Step") ? promised(n) : Math.min(1, promised(n))));
    }

    @ParameterizedTest
    @CsvSource({"NOTHING,2,''", "APPEND,2,Compress=zstd"})
    void withoutDurabilityAPowerCutGivesRightValuesOrErrors(Start from, int ranks, String options) {
        record(from, ranks, "Durability=None " + options);
        cutPowerEverywhere(n -> this::assertRightOrRefused);
    }

    private interface Expectation {
        Consumer<Path> after(int changes);
    }

    private void cutPowerEverywhere(Expectation expectation) {
        Random random = new Random(7);
        try (Cases cases = new Cases()) {
            for (int n = 0; n <= journal.size(); n++) {
                for (int i = 0; i <= RANDOM_CUTS; i++) {
                    boolean worst = i == 0;
                    var state = journal.afterPowerCut(n, () -> worst ? Fate.LOST : fate(random));
                    visit(cases, "power cut " + i, n, state, promised(n), expectation.after(n));
                }
            }
            assertThat(cases.count()).isGreaterThan(file.isEmpty() ? 20 : 10);
        }
    }

    private static Fate fate(Random random) {
        return random.nextBoolean() ? Fate.KEPT : List.of(Fate.values()).get(random.nextInt(Fate.values().length));
    }

    private void reboot(Path folder) {
        if (file.isEmpty()) {
            Reboot.ofBp5(folder);
            return;
        }
        ByteBuffer stored = Folders.content(folder).get(file);
        byte[] bytes = new byte[stored.remaining()];
        stored.get(bytes);
        Reboot.ofHdf5(bytes);
        Folders.replace(folder.resolve(file), bytes);
    }

    private void visit(
            Cases cases,
            String crash,
            int n,
            Optional<SortedMap<String, ByteBuffer>> state,
            int promised,
            Consumer<Path> check) {
        if (seen.add(List.of(state, promised))) {
            Path dataset = dir.resolve("crashed.bp");
            state.ifPresentOrElse(files -> Folders.restore(dataset, files), () -> Folders.delete(dataset));
            if (crash.startsWith("power cut") && state.isPresent()) {
                reboot(dataset);
            }
            StringBuilder sizes = new StringBuilder();
            state.ifPresent(files -> files.forEach((name, bytes) -> sizes.append(" " + name + "=" + bytes.limit())));
            cases.run(
                    crash + " " + journal.describe(n) + ", leaving" + sizes, () -> check.accept(dataset.resolve(file)));
        }
    }

    /** Without a power cut nothing was lost on the way to the disk, so a bad byte must not pass for a step that never got there. */
    @Test
    void afterAKillAFaultInAnUnsyncedStepIsDamage() {
        assumeTrue(Host.of(StoragePath.of(dir)).bootId() != 0, "the host has no boot id");
        Path dataset = dir.resolve("run.bp");
        FaultyDisk disk = new FaultyDisk();
        CompletableFuture<Void> killed = new CompletableFuture<>();
        AdiosIO io = Workload.PLAIN.io();
        SortedMap<String, ByteBuffer> left;
        try (WriteEngine out = io.openWriter(disk.wrap(dataset))) {
            disk.delaySyncs(killed::join);
            for (int step = 0; step < 5; step++) {
                Workload.PLAIN.step(io, out, Communicator.self(), NEW);
            }
            left = Folders.content(dataset);
            killed.complete(null);
        }
        ByteBuffer data = left.get("data.0");
        data.put(data.limit() / 2, (byte) ~data.get(data.limit() / 2));

        Folders.restore(dataset, left);
        assertThat(io.verify(dataset).damage()).singleElement().asString().contains("step 2");
        try (WriteEngine out = io.openAppender(dataset)) {
            assertThat(Workload.PLAIN.step(io, out, Communicator.self(), RESUMED))
                    .isEqualTo(5);
        }

        Reboot.ofBp5(Folders.restore(dataset, left));
        assertThat(io.planRepair(dataset).droppedSteps()).isEqualTo(3);
        try (Log log = new Log()) {
            Workload.PLAIN.append(dataset, RESUMED, 1);
            assertThat(log.lines()).singleElement().asString().contains("dropping the last 3 step(s)");
        }
        assertThat(Workload.PLAIN.runs(dataset)).containsExactly(NEW, NEW, RESUMED);
    }

    private void assertWhole(Path dataset, int promised) {
        List<Long> runs = new ArrayList<>();
        if (start.found + promised > 0 || opens(dataset)) {
            runs.addAll(workload.runs(dataset));
        }
        List<Long> complete = new ArrayList<>(Collections.nCopies(start.kept, OLD));
        complete.addAll(Collections.nCopies(STEPS, NEW));
        if (promised > 0 || runs.contains(NEW)) {
            assertThat(runs).isEqualTo(complete.subList(0, runs.size()));
        }
        if (start == Start.OVERWRITE && !runs.contains(NEW)) {
            assertThat(runs).as("the old dataset").isEqualTo(Collections.nCopies(start.found, OLD));
        }
        assertThat(runs).as("the promised steps").hasSizeGreaterThanOrEqualTo(start.kept + promised);
        workload.append(dataset, RESUMED, 2);
        runs.addAll(List.of(RESUMED, RESUMED));
        assertThat(workload.runs(dataset)).as("after an append").isEqualTo(runs);
        assertThat(workload.io().verify(dataset).damage()).isEmpty();
        assertThat(Folders.content(file.isEmpty() ? dataset : dataset.getParent())
                        .keySet())
                .as("what the append left")
                .noneMatch(name -> name.startsWith("jadios.") || name.startsWith("."));
    }

    private boolean opens(Path dataset) {
        try {
            workload.io().openReader(dataset).close();
            return true;
        } catch (AdiosException notThereYet) {
            return false;
        }
    }

    /** An append may refuse damage. Then a repair must make room for it, unless not even the header arrived. */
    private void assertRightOrRefused(Path dataset) {
        Reading before = Reading.of(workload, dataset, step -> step < start.kept ? OLD : NEW);
        boolean lostSteps = before.steps() < 0
                && String.valueOf(before.errors().get(0).getMessage()).contains("Salvage=On");
        if (lostSteps) {
            try (var in = workload.with("Salvage=On").io().openReader(dataset)) {
                for (int step = 0; step < start.kept; step++) {
                    assertThat(workload.check(in, step)).isEqualTo(OLD);
                }
            }
        } else if (start.kept > 0) {
            assertThat(before.steps())
                    .as("steps of the earlier run: %s", before)
                    .isGreaterThanOrEqualTo(start.kept);
            assertThat(before.failedSteps()).as("%s", before).allMatch(step -> step >= start.kept);
        }
        try {
            workload.append(dataset, RESUMED, 1);
        } catch (AdiosException refused) {
            if (before.steps() < 0 && !lostSteps) {
                return;
            }
            assertThat(workload.io().verify(dataset).damage())
                    .as("what made the append say %s", refused)
                    .isNotEmpty();
            workload.io().planRepair(dataset).applyDroppingSteps();
            workload.append(dataset, RESUMED, 1);
        }
        long last;
        try (var in = workload.io().openReader(dataset)) {
            last = in.stepCount() - 1;
        }
        Reading.of(workload, dataset, step -> step == last ? RESUMED : step < start.kept ? OLD : NEW);
        assertThat(last).isGreaterThanOrEqualTo(start.kept);
        try (var in = workload.io().openReader(dataset)) {
            // A step's attributes include those of earlier steps, which may be lost.
            workload.probes(in, RESUMED, last).stream()
                    .filter(probe -> !probe.name().startsWith("attributes"))
                    .forEach(Workload.Probe::check);
        }
    }
}
