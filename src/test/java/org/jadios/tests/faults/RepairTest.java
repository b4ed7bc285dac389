package org.jadios.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.Communicator;
import org.jadios.Repair;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.Verification;
import org.jadios.WriteEngine;
import org.jadios.tests.faults.Journal.Fate;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RepairTest {
    private static final Workload WORKLOAD = Workload.PLAIN;

    private final AdiosIO io = WORKLOAD.io();

    @TempDir
    Path dir;

    @ParameterizedTest
    @ValueSource(strings = {Tools.ADIOS2, Tools.ADIOS2_BLOSC})
    @Tag("slow")
    void adios2ReadsAndAppendsAfterTheRepairOfEachTornWrite(String release) {
        Path source = dir.resolve("run.bp");
        Journal journal = new Journal(source);
        WORKLOAD.with("NumAggregators=2").write(new FaultyDisk().listen(journal).wrap(source), 2, 1, 3);
        Peer peer = new Peer(release);
        List<String> expected = new ArrayList<>();
        List<Path> repaired = new ArrayList<>();
        try (Cases cases = new Cases()) {
            for (int n = 1; n < journal.size(); n++) {
                Path dataset = dir.resolve(n + ".bp");
                journal.afterKill(n, Fate.TORN).ifPresent(files -> Folders.restore(dataset, files));
                long steps = Reading.of(WORKLOAD, dataset, step -> 1).steps();
                // ADIOS2 cannot append to a dataset without steps.
                if (steps > 0 && Files.exists(dataset.resolve("jadios.lock"))) {
                    cases.run(journal.describe(n), () -> repair(dataset, steps));
                    peer.read(dataset).append(dataset, 2, steps, steps + 2).read(dataset);
                    List<Long> runs = new ArrayList<>(Collections.nCopies((int) steps, 1L));
                    expected.add(runs.toString());
                    runs.addAll(List.of(2L, 2L));
                    expected.add(runs.toString());
                    repaired.add(dataset);
                }
            }
        }
        assertThat(repaired).hasSizeGreaterThan(10);
        assertThat(peer.run()).isEqualTo(expected);
        for (int i = 0; i < repaired.size(); i++) {
            assertThat(WORKLOAD.runs(repaired.get(i))).hasToString(expected.get(2 * i + 1));
            assertThat(io.verify(repaired.get(i)).damage()).isEmpty();
        }
    }

    private void repair(Path dataset, long steps) {
        SortedMap<String, ByteBuffer> before = Folders.content(dataset);
        Verification found = io.verify(dataset);
        assertThat(found.damage()).as("a dead writer is no damage").isEmpty();
        // A writer that dies after it has marked the index as closed leaves only files that readers ignore.
        assertThat(found.notices().isEmpty()).isEqualTo(before.get("md.idx").get(39) == 0);
        Repair repair = io.planRepair(dataset);
        assertThat(Folders.content(dataset)).as("after planning").isEqualTo(before);
        assertThat(repair.actions()).isNotEmpty();
        assertThat(repair.keptSteps()).isEqualTo(steps);
        assertThat(repair.droppedSteps()).isZero();
        repair.apply();
        assertThat(io.planRepair(dataset).actions()).as("a second repair").isEmpty();
        assertThat(io.verify(dataset).notices()).isEmpty();
    }

    @Test
    @Tag("slow")
    void closesTheDatasetOfADeadAdios2Writer() {
        Path dataset = dir.resolve("theirs.bp");
        new Peer(Tools.ADIOS2).write(dataset, 1, 3, "Close=no").run();
        for (String name : List.of("md.0", "mmd.0", "md.idx")) {
            byte[] whole = Folders.content(dataset).get(name).array();
            byte[] longer = Arrays.copyOf(whole, whole.length + 5);
            longer[whole.length] = (byte) (name.equals("md.idx") ? 's' : 12);
            Folders.replace(dataset.resolve(name), longer);
        }
        repair(dataset, 3);
        assertThat(new Peer(Tools.ADIOS2).append(dataset, 2, 3, 4).read(dataset).run())
                .containsExactly("[1, 1, 1, 2]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"md.0", "data.0"})
    void droppingAFinishedStepTakesItsOwnCall(String name) {
        Path dataset = WORKLOAD.write(dir.resolve("d.bp"), 1, 1, 2);
        int kept = Folders.content(dataset).get(name).limit();
        WORKLOAD.append(dataset, 1, 2);
        Folders.replace(
                dataset.resolve(name),
                Arrays.copyOf(Folders.content(dataset).get(name).array(), kept + 50));
        SortedMap<String, ByteBuffer> before = Folders.content(dataset);

        Repair repair = io.planRepair(dataset);
        assertThat(repair.keptSteps()).isEqualTo(2);
        assertThat(repair.droppedSteps()).isEqualTo(2);
        assertThatThrownBy(repair::apply).isInstanceOf(AdiosException.class);
        assertThatThrownBy(() -> WORKLOAD.append(dataset, 2, 1))
                .as("an append drops no finished step either")
                .isInstanceOf(AdiosException.class);
        assertThat(Folders.content(dataset)).isEqualTo(before);
        repair.applyDroppingSteps();
        WORKLOAD.append(dataset, 2, 1);
        assertThat(WORKLOAD.runs(dataset)).containsExactly(1L, 1L, 2L);
    }

    /** A flipped length makes the rest of the index look like a torn tail, which repairs and appends cut off. */
    @Test
    void aFlipInTheIndexNeverCostsAFinishedStepUnasked() {
        Path dataset = WORKLOAD.write(dir.resolve("d.bp"), 1, 1, 3);
        SortedMap<String, ByteBuffer> whole = Folders.content(dataset);
        try (Cases cases = new Cases()) {
            for (int at = 64; at < whole.get("md.idx").limit(); at++) {
                byte[] index = whole.get("md.idx").array().clone();
                index[at] ^= (byte) (1 << at % 8);
                for (String action : List.of("repair", "append")) {
                    Folders.replace(Folders.restore(dataset, whole).resolve("md.idx"), index);
                    cases.run(action + " with byte " + at + " flipped", () -> {
                        try {
                            if (action.equals("repair")) {
                                io.planRepair(dataset).apply();
                            } else {
                                WORKLOAD.append(dataset, 2, 1);
                            }
                        } catch (AdiosException refused) {
                            assertThat(refused).hasMessageContaining(dataset.toString());
                        }
                        Folders.replace(
                                dataset.resolve("md.idx"), whole.get("md.idx").array());
                        // After an append, the old index lacks the new step.
                        assertThat(WORKLOAD.with("Salvage=On").runs(dataset)).containsExactly(1L, 1L, 1L);
                    });
                }
            }
        }
    }

    @Test
    void keepsWholeStepsThatFollowADamagedOne() {
        Path dataset = WORKLOAD.write(dir.resolve("d.bp"), 1, 1, 3);
        byte[] metadata = Folders.content(dataset).get("md.0").array();
        metadata[DamageTest.find(metadata, "step 1".getBytes(StandardCharsets.UTF_8))] = 'S';
        Folders.replace(dataset.resolve("md.0"), metadata);
        Repair repair = io.planRepair(dataset);
        if (repair.droppedSteps() == 0) {
            repair.apply();
        } else {
            assertThatThrownBy(repair::apply).isInstanceOf(AdiosException.class);
        }
        assertThat(Folders.content(dataset).get("md.0").array()).isEqualTo(metadata);
    }

    @Test
    void aFailedRepairLeavesTheDeadWritersMark() {
        Path dataset = dir.resolve("d.bp");
        SortedMap<String, ByteBuffer> live;
        try (WriteEngine out = io.openWriter(dataset)) {
            WORKLOAD.step(io, out, Communicator.self(), 1);
            live = Folders.content(dataset);
        }
        Folders.restore(dataset, live);
        Repair repair = io.planRepair(new FaultyDisk().failWrites(name -> true).wrap(dataset));
        assertThatThrownBy(repair::apply).hasMessageContaining(FaultyDisk.FAILURE);
        try (StreamEngine in = io.openStream(dataset)) {
            assertThat(in.beginStep(Duration.ZERO)).isEqualTo(StepStatus.OK);
            assertThat(in.beginStep(Duration.ZERO)).isEqualTo(StepStatus.WRITER_DIED);
        }
    }

    @Test
    void leavesALiveOrChangedDatasetAlone() {
        Path dataset = dir.resolve("d.bp");
        try (WriteEngine out = io.openWriter(dataset)) {
            WORKLOAD.step(io, out, Communicator.self(), 1);
            assertThatThrownBy(() -> WORKLOAD.io().planRepair(dataset).apply())
                    .isInstanceOf(AdiosException.class)
                    .hasMessageContaining("writer");
            WORKLOAD.step(io, out, Communicator.self(), 1);
        }
        byte[] metadata = Folders.content(dataset).get("md.0").array();
        Folders.replace(dataset.resolve("md.0"), Arrays.copyOf(metadata, metadata.length + 9));
        Repair stale = io.planRepair(dataset);
        assertThat(stale.actions()).isNotEmpty();
        WORKLOAD.append(dataset, 2, 1);
        assertThatThrownBy(stale::applyDroppingSteps)
                .isInstanceOf(AdiosException.class)
                .hasMessageContaining("changed");
        assertThat(WORKLOAD.runs(dataset)).containsExactly(1L, 1L, 2L);
    }
}
