package org.jadios.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.SortedMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.Communicator;
import org.jadios.ThreadRanks;
import org.jadios.WriteEngine;
import org.jadios.bp.bp5.layout.Bp5Folder;
import org.jadios.bp.bp5.layout.SyncMark;
import org.jadios.storage.StoragePath;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A writer destroys nothing that is not its own: no live dataset, and no file of the user's. */
class OwnershipTest {
    private static final Workload WORKLOAD = Workload.PLAIN;

    @TempDir
    Path dir;

    private static void assertRefused(Path path, String message) {
        for (boolean append : new boolean[] {false, true}) {
            ThreadRanks.run(2, comm -> {
                AdiosIO io = WORKLOAD.io(comm);
                assertThatThrownBy(() -> (append ? io.openAppender(path) : io.openWriter(path)).close())
                        .isInstanceOf(AdiosException.class)
                        .hasMessageContainingAll(path.toString(), message);
            });
        }
    }

    private static Command writerProcess(Path dataset, long run) {
        return Command.start(
                Tools.mpiexec("mpich", 1),
                Tools.java(EndlessWriter.class),
                List.of(dataset, run, WORKLOAD.columns(), 2, "Threads=1"));
    }

    @Test
    @Tag("slow")
    void aWriterInThisProcessKeepsOthersOff() throws IOException {
        Path dataset = dir.resolve("live.bp");
        AdiosIO io = WORKLOAD.io();
        try (WriteEngine out = io.openWriter(dataset)) {
            WORKLOAD.step(io, out, Communicator.self(), 1);
            assertRefused(dataset, "another writer");
            assertRefused(Files.createSymbolicLink(dir.resolve("link.bp"), dataset), "another writer");
            // Closing any descriptor of a file drops the process's locks on it, which these must not do.
            assertThat(WORKLOAD.runs(dataset)).containsExactly(1L);
            assertThat(WORKLOAD.io().verify(dataset).isIntact()).isTrue();
            try (Command other = writerProcess(dataset, 2)) {
                Command.Result result = other.await(Duration.ofSeconds(60));
                assertThat(result.exitCode()).isNotZero();
                assertThat(result.err()).contains("another writer");
            }
            WORKLOAD.step(io, out, Communicator.self(), 1);
        }
        assertThat(WORKLOAD.runs(dataset)).containsExactly(1L, 1L);
    }

    @Test
    @Tag("slow")
    void aWriterInAnotherProcessKeepsUsOffUntilItDies() throws InterruptedException {
        Path dataset = dir.resolve("live.bp");
        try (Command other = writerProcess(dataset, 1)) {
            EndlessWriter.await(other, "ended", 2);
            // The writer's own sync in the background changes its mark for the last time.
            Bp5Folder folder = new Bp5Folder(StoragePath.of(dataset));
            for (int poll = 0; poll < 600 && SyncMark.read(folder).steps() < 2; poll++) {
                Thread.sleep(50);
            }
            SortedMap<String, ByteBuffer> before = Folders.content(dataset);
            assertRefused(dataset, "another writer");
            assertThatThrownBy(() -> WORKLOAD.io().planRepair(dataset).apply()).isInstanceOf(AdiosException.class);
            assertThat(Folders.content(dataset)).isEqualTo(before);
            EndlessWriter.kill(other);
        }
        WORKLOAD.append(dataset, 2, 1);
        assertThat(WORKLOAD.runs(dataset)).containsExactly(1L, 1L, 2L);
    }

    @Test
    void writersThatRaceTakeTurns() {
        Path dataset = dir.resolve("contested.bp");
        AtomicInteger written = new AtomicInteger();
        ThreadRanks.run(4, comm -> {
            for (int round = 0; round < 5; round++) {
                comm.barrier();
                try {
                    WORKLOAD.append(dataset, comm.rank(), 1);
                    written.incrementAndGet();
                } catch (AdiosException e) {
                    assertThat(e).hasMessageContaining("another writer");
                }
            }
        });
        assertThat(WORKLOAD.runs(dataset)).hasSize(written.get()).hasSizeGreaterThanOrEqualTo(5);
    }

    /** A folder of measurements can well hold a {@code data.0}, and no index. */
    @ParameterizedTest
    @ValueSource(strings = {"thesis.tex", "data.0", "md.idx", "data.0 data.1 notes.txt", "md.0 thesis.tex"})
    void refusesAFolderThatIsNoDataset(String names) throws IOException {
        Path folder = Files.createDirectory(dir.resolve("results"));
        for (String name : names.split(" ", -1)) {
            Files.writeString(folder.resolve(name), "A week of work\n".repeat(9));
        }
        SortedMap<String, ByteBuffer> before = Folders.content(folder);
        assertRefused(folder, "dataset");
        assertThat(Folders.content(folder)).isEqualTo(before);
    }

    @Test
    void refusesAFileThatIsNoDataset() throws IOException {
        Path file = Files.writeString(dir.resolve("notes.bp"), "A week of work");
        assertRefused(file, "dataset");
        assertThat(file).hasContent("A week of work");
    }

    @Test
    void overwritingRemovesTheDatasetsFilesAndNoOthers() throws IOException {
        Path dataset = Files.createDirectory(dir.resolve("run.bp"));
        WORKLOAD.with("NumAggregators=3").write(dataset, 3, 1, 2);
        List<String> others = List.of("README", "data.csv", "data.0.bak", "data.01", "md.idx~", "plots/data.1");
        Files.createDirectory(dataset.resolve("plots"));
        for (String name : others) {
            Files.writeString(dataset.resolve(name), name);
        }
        WORKLOAD.write(dataset, 1, 2, 1);
        assertThat(WORKLOAD.runs(dataset)).containsExactly(2L);
        assertThat(dataset.resolve("data.1")).doesNotExist();
        assertThat(dataset.resolve("data.2")).doesNotExist();
        assertThat(others).allSatisfy(name -> assertThat(dataset.resolve(name)).hasContent(name));
    }

    /** {@code cp -al} makes a cheap backup whose files are the same ones. */
    @Test
    void overwritingSparesAHardLinkedCopy() throws IOException {
        Path dataset = WORKLOAD.write(dir.resolve("run.bp"), 1, 1, 2);
        Path backup = Files.createDirectory(dir.resolve("backup.bp"));
        for (String name : Folders.content(dataset).keySet()) {
            Files.createLink(backup.resolve(name), dataset.resolve(name));
        }
        WORKLOAD.write(dataset, 1, 2, 1);
        assertThat(WORKLOAD.runs(backup)).containsExactly(1L, 1L);
    }

    @Test
    void aWriterThatCannotStartLeavesTheOldDataset() {
        Path dataset = WORKLOAD.write(dir.resolve("run.bp"), 1, 1, 2);
        for (String engine : List.of("SSC", "BP4")) {
            AdiosIO io = WORKLOAD.io();
            io.setEngine(engine);
            assertThatThrownBy(() -> io.openWriter(dataset)).hasMessageContaining("BP5");
        }
        assertThat(WORKLOAD.runs(dataset)).containsExactly(1L, 1L);
    }
}
