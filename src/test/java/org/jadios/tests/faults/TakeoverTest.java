package org.jadios.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.Communicator;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.ThreadRanks;
import org.jadios.WriteEngine;
import org.jadios.storage.SimulatedHost;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where locks hold within a host only, a live writer keeps its dataset, and one that is replaced changes nothing more. */
class TakeoverTest {
    /** The speed of a host that is to give up on a silent writer soon. */
    private static final int IMPATIENT = 100;

    private static final Workload WORKLOAD = Workload.PLAIN.with("Durability=Step");

    private final SimulatedHost firstHost = SimulatedHost.start(IMPATIENT);
    private final AdiosIO firstIo = WORKLOAD.io();
    private WriteEngine first;

    @TempDir
    Path dir;

    /** Has the first host write a step, and keep the dataset open. */
    private Path startWriter(String name) {
        Path dataset = dir.resolve(name);
        first = firstIo.openWriter(firstHost.mount(dataset));
        stepOfFirst();
        return dataset;
    }

    private void stepOfFirst() {
        WORKLOAD.step(firstIo, first, Communicator.self(), 1);
    }

    private Path startWriterAndCutItOff(String name) {
        Path dataset = startWriter(name);
        firstHost.setCutOff(true);
        return dataset;
    }

    @AfterEach
    void endTheFirstWriter() {
        try {
            first.close();
        } catch (AdiosException cutOffOrReplaced) {
            // Its threads have ended all the same.
        }
    }

    private Path ownerFile() throws IOException {
        try (Stream<Path> files = Files.walk(dir)) {
            return files.filter(Folders::isOwnerFile).findFirst().orElseThrow();
        }
    }

    private static SortedMap<String, ByteBuffer> content(Path dataset) {
        return Folders.content(Files.isDirectory(dataset) ? dataset : dataset.getParent());
    }

    @ParameterizedTest
    @ValueSource(strings = {"run.bp", "run.h5"})
    void aLiveWriterKeepsAnotherHostOff(String name) {
        Path dataset = startWriter(name);
        Path elsewhere = SimulatedHost.start(1).mount(dataset);
        assertThatThrownBy(() -> WORKLOAD.append(elsewhere, 2, 1)).hasMessageContaining("another writer has");
        assertThatThrownBy(() -> WORKLOAD.io().planRepair(elsewhere).apply()).hasMessageContaining("writer has");
        try (StreamEngine in = WORKLOAD.io().openStream(elsewhere)) {
            assertThat(in.beginStep(Duration.ZERO)).isEqualTo(StepStatus.OK);
            assertThat(in.beginStep(Duration.ofMillis(50))).isEqualTo(StepStatus.NOT_READY);
        }
        stepOfFirst();
        first.close();
        assertThat(WORKLOAD.runs(dataset)).containsExactly(1L, 1L);
    }

    @Test
    void aWriterThatCopiesItsOwnFolderKeepsIt() throws IOException {
        Path dataset = dir.resolve("run.bp");
        first = firstIo.openWriter(dataset);
        stepOfFirst();
        Path backup = Files.createDirectory(dir.resolve("backup.bp"));
        try (Stream<Path> files = Files.list(dataset)) {
            for (Path file : files.toList()) {
                Files.copy(file, backup.resolve(file.getFileName()));
            }
        }
        assertThatThrownBy(() -> WORKLOAD.append(dataset, 2, 1)).hasMessageContaining("another writer has");
        WORKLOAD.append(backup, 2, 1);
        stepOfFirst();
        first.close();
        assertThat(WORKLOAD.runs(dataset)).containsExactly(1L, 1L);
        assertThat(WORKLOAD.runs(backup)).containsExactly(1L, 2L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"run.bp", "run.h5"})
    void aWriterThatReturnsFailsAndChangesNothing(String name) {
        Path dataset = startWriterAndCutItOff(name);
        WORKLOAD.append(SimulatedHost.start(IMPATIENT).mount(dataset), 2, 3);
        SortedMap<String, ByteBuffer> before = content(dataset);
        firstHost.setCutOff(false);
        assertThatThrownBy(this::stepOfFirst).hasMessageContaining("taken over by another writer");
        endTheFirstWriter();
        assertThat(content(dataset)).isEqualTo(before);
        assertThat(WORKLOAD.runs(dataset)).containsExactly(1L, 2L, 2L, 2L);
    }

    @Test
    void writesThatWereStillInTheOldHostsCacheHarmNoSuccessorInBp5() {
        Path dataset = dir.resolve("run.bp");
        firstIo.setParameter("Durability", "None");
        startWriter("run.bp");
        firstHost.keepWrites(name -> !name.endsWith("owner"));
        stepOfFirst();
        firstHost.setCutOff(true);
        WORKLOAD.append(SimulatedHost.start(IMPATIENT).mount(dataset), 2, 3);
        firstHost.writeBack();
        assertThat(WORKLOAD.runs(dataset)).containsExactly(1L, 2L, 2L, 2L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"run.bp", "run.h5"})
    void aLockThatTheServerKeepsForACrashedHostOnlyDelaysTheNextWriter(String name) {
        Path dataset = startWriterAndCutItOff(name);
        WORKLOAD.append(SimulatedHost.start(IMPATIENT).withLocksOfACrashedHost().mount(dataset), 2, 1);
        assertThat(WORKLOAD.runs(dataset)).containsExactly(1L, 2L);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 10, 30})
    void anOwnerFileThatIsEmptyOrTornIsTakenOver(int length) throws IOException {
        Path dataset = startWriterAndCutItOff("run.bp");
        Files.write(ownerFile(), Arrays.copyOf(Files.readAllBytes(ownerFile()), length));
        WORKLOAD.append(SimulatedHost.start(IMPATIENT).mount(dataset), 2, 1);
        assertThat(WORKLOAD.runs(dataset)).containsExactly(1L, 2L);
        assertThat(content(dataset).keySet()).noneMatch(name -> name.startsWith("jadios."));
    }

    @ParameterizedTest
    @ValueSource(strings = {"run.bp", "run.h5"})
    void aStreamOnAnotherHostLearnsThatTheWriterDied(String name) {
        Path dataset = startWriterAndCutItOff(name);
        try (StreamEngine in =
                WORKLOAD.io().openStream(SimulatedHost.start(IMPATIENT).mount(dataset))) {
            assertThat(in.beginStep(Duration.ofSeconds(60))).isEqualTo(StepStatus.OK);
            assertThat(in.beginStep(Duration.ofSeconds(60))).isEqualTo(StepStatus.WRITER_DIED);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"run.bp", "run.h5"})
    void anotherHostRepairsWhatACrashedOneLeft(String name) {
        Path dataset = startWriterAndCutItOff(name);
        WORKLOAD.io().planRepair(SimulatedHost.start(IMPATIENT).mount(dataset)).apply();
        assertThat(WORKLOAD.io().planRepair(dataset).actions()).isEmpty();
        assertThat(WORKLOAD.runs(dataset)).containsExactly(1L);
    }

    /** The loser is refused, or has its turn after the winner has closed. */
    @Test
    void ofTwoRacingSuccessorsNoneLosesAStepThatItFinished() {
        Path dataset = startWriterAndCutItOff("run.bp");
        List<Long> winners = new CopyOnWriteArrayList<>();
        ThreadRanks.run(2, comm -> {
            Path mounted = SimulatedHost.start(20).mount(dataset);
            comm.barrier();
            try {
                WORKLOAD.append(mounted, 2 + comm.rank(), 1);
                winners.add(2L + comm.rank());
            } catch (AdiosException e) {
                assertThat(e).hasMessageContaining("another writer");
            }
        });
        assertThat(winners).isNotEmpty();
        assertThat(WORKLOAD.runs(dataset)).startsWith(1L).containsAll(winners).doesNotHaveDuplicates();
    }
}
