package org.jadios.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.DraftEngine;
import org.jadios.Shape;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.ThreadRanks;
import org.jadios.UsageException;
import org.jadios.WriteEngine;
import org.jadios.tests.support.Log;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An old dataset stays whole until its replacement is on disk, and keeps its permissions, links and neighbours. */
@ParameterizedClass
@ValueSource(strings = {"run.bp", "run.h5"})
class ReplacementTest {
    private static final Workload WORKLOAD = Workload.PLAIN;

    @Parameter
    String name;

    private Path dir;
    private Path dataset;

    @BeforeEach
    void writeTheOldRun(@TempDir Path folder) {
        dir = folder;
        dataset = WORKLOAD.write(dir.resolve(name), 2, 1, 3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"before the step", "inside the step", "refused step", "no step"})
    void aWriterThatCommitsNothingChangesNothing(String failure) {
        SortedMap<String, ByteBuffer> before = Folders.content(dir);
        Runnable rerun = () -> ThreadRanks.run(3, comm -> {
            AdiosIO io = WORKLOAD.io(comm);
            try (WriteEngine out = io.openWriter(dataset)) {
                if (failure.equals("no step")) {
                    return;
                }
                if (!failure.equals("before the step")) {
                    out.beginStep();
                    out.put(io.variable("cells", DataType.INT64), new long[100_000]);
                }
                if (failure.equals("refused step")) {
                    out.put(
                            io.defineVariable("x", DataType.INT8, Shape.global(1 + comm.rank())),
                            new byte[1 + comm.rank()]);
                    out.endStep();
                }
                throw new IllegalStateException("the solver diverged");
            }
        });
        if (failure.equals("no step")) {
            try (Log log = new Log()) {
                rerun.run();
                assertThat(log.lines()).last().asString().contains(name, "keeps its old steps");
            }
        } else {
            assertThatThrownBy(rerun::run).hasStackTraceContaining(failure.equals("refused step") ? "'x'" : "diverged");
        }
        assertThat(Folders.content(dir)).isEqualTo(before);
    }

    @Test
    void aRefusedWriteOfOneArrayChangesNothing() {
        SortedMap<String, ByteBuffer> before = Folders.content(dir);
        assertThatThrownBy(() -> Adios.write(dataset, "", DataType.INT32, new int[3]))
                .isInstanceOf(UsageException.class);
        if (name.endsWith(".h5")) {
            assertThatThrownBy(() -> Adios.write(dataset, "a//b", DataType.INT32, new int[3]))
                    .isInstanceOf(AdiosException.class);
        }
        assertThat(Folders.content(dir)).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "Durability=None", "AsyncWrite=On", "AggregationType=TwoLevelShm MaxBufferSize=1"})
    void readersSeeTheOldRunUntilTheFirstStepEnds(String options) {
        Workload workload = WORKLOAD.with(options);
        ThreadRanks.run(3, comm -> {
            AdiosIO io = workload.io(comm);
            try (WriteEngine out = io.openWriter(dataset)) {
                assertThat(WORKLOAD.runs(dataset)).containsExactly(1L, 1L, 1L);
                comm.barrier();
                workload.step(io, out, comm, 2);
                if (!options.contains("Async")) {
                    assertThat(WORKLOAD.runs(dataset)).containsExactly(2L);
                }
                workload.step(io, out, comm, 2);
            }
        });
        assertThat(WORKLOAD.runs(dataset)).containsExactly(2L, 2L);
        assertThat(Folders.content(dir).keySet())
                .allMatch(file -> file.matches("run\\.h5|run\\.bp/(|md\\.idx|m?md\\.0|data\\.\\d)"));
    }

    @Test
    void aDraftAppearsOnlyWhenItIsPublished() {
        SortedMap<String, ByteBuffer> before = Folders.content(dir);
        Path fresh = dir.resolve("new-" + name);
        for (Path target : List.of(dataset, fresh)) {
            writeDraft(target, false);
        }
        assertThat(Folders.content(dir)).isEqualTo(before);
        for (Path target : List.of(dataset, fresh)) {
            writeDraft(target, true);
            assertThat(WORKLOAD.runs(target)).containsExactly(2L, 2L, 2L, 3L);
        }
    }

    private void writeDraft(Path target, boolean publish) {
        ThreadRanks.run(2, comm -> {
            AdiosIO io = WORKLOAD.io(comm);
            try (DraftEngine out = io.openDraft(target)) {
                for (int step = 0; step < 3; step++) {
                    WORKLOAD.step(io, out, comm, 2);
                }
                if (target.equals(dataset)) {
                    assertThat(WORKLOAD.runs(dataset)).containsExactly(1L, 1L, 1L);
                } else {
                    assertThatThrownBy(() -> Adios.open(target)).isInstanceOf(AdiosException.class);
                }
                if (publish) {
                    out.publish();
                    WORKLOAD.step(io, out, comm, 3);
                }
            }
        });
    }

    @Test
    void permissionsStayAndNewDataIsNeverMoreExposed() throws IOException {
        for (Path file : files()) {
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        }
        ThreadRanks.run(4, comm -> {
            AdiosIO io = WORKLOAD.io(comm);
            try (WriteEngine out = io.openWriter(dataset)) {
                assertPrivate();
                comm.barrier();
                WORKLOAD.step(io, out, comm, 2);
            }
        });
        assertPrivate();
        ThreadRanks.run(6, comm -> {
            AdiosIO io = WORKLOAD.with("NumAggregators=6").io(comm);
            try (WriteEngine out = io.openAppender(dataset)) {
                WORKLOAD.step(io, out, comm, 3);
            }
        });
        assertPrivate();
    }

    private void assertPrivate() throws IOException {
        assertThat(files()).isNotEmpty();
        for (Path file : files()) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                    .as("%s", file)
                    .isEqualTo("rw-------");
        }
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> all = Files.walk(dir)) {
            return all.filter(file ->
                            Files.isRegularFile(file) && !file.toString().contains(".lock"))
                    .toList();
        }
    }

    @Test
    void aWriteProtectedDatasetIsNotReplaced() throws IOException {
        for (Path file : files()) {
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("r--r--r--"));
        }
        SortedMap<String, ByteBuffer> before = Folders.content(dir);
        assertThatThrownBy(() -> WORKLOAD.write(dataset, 2, 2, 1)).hasMessageContainingAll(name, "write-protected");
        assertThat(Folders.content(dir)).isEqualTo(before);
    }

    @Test
    void aLinkToNothingOrToAnEmptyFileLeadsToTheNewRun() throws IOException {
        Path scratch = Files.createDirectory(dir.resolve("scratch"));
        for (Path target : List.of(scratch.resolve("missing"), Files.createFile(scratch.resolve("empty")))) {
            Path link = Files.createSymbolicLink(dir.resolve(target.getFileName() + name), dir.relativize(target));
            WORKLOAD.write(link, 2, 2, 1);
            assertThat(link).isSymbolicLink();
            assertThat(WORKLOAD.runs(target)).containsExactly(2L);
        }
    }

    @Test
    void symbolicLinksLeadToTheNewRun() throws IOException {
        Path link = Files.createSymbolicLink(dir.resolve("latest-" + name), Path.of(name));
        WORKLOAD.write(link, 2, 2, 2);
        assertThat(link).isSymbolicLink();
        assertThat(WORKLOAD.runs(dataset)).containsExactly(2L, 2L);
        WORKLOAD.write(dataset, 1, 3, 1);
        assertThat(WORKLOAD.runs(link)).containsExactly(3L);
    }

    @Test
    void aStreamOpenedAfterTheNewWriterFollowsTheNewRun() {
        AdiosIO killed = WORKLOAD.io();
        SortedMap<String, ByteBuffer> unclosed;
        try (WriteEngine out = killed.openAppender(dataset)) {
            unclosed = Folders.content(dir);
        }
        Folders.restore(dir, unclosed);
        ThreadRanks.run(2, comm -> {
            AdiosIO io = WORKLOAD.with("Durability=Step").io(comm);
            WriteEngine out = io.openWriter(dataset);
            try (StreamEngine in = WORKLOAD.io(comm).openStream(dataset)) {
                try (out) {
                    for (long step = 0; step < 2; step++) {
                        assertThat(in.beginStep(Duration.ZERO)).isEqualTo(StepStatus.NOT_READY);
                        WORKLOAD.step(io, out, comm, 2);
                        assertThat(in.beginStep(Duration.ZERO)).isEqualTo(StepStatus.OK);
                        assertThat(WORKLOAD.check(in, step)).isEqualTo(2);
                    }
                }
                assertThat(in.beginStep(Duration.ZERO)).isEqualTo(StepStatus.END_OF_STREAM);
            }
        });
    }

    @Test
    void writersOnHardLinkedCopiesLeaveEachOtherAlone() throws IOException {
        Path copy = hardLinkedCopy("copy-");
        Path untouched = hardLinkedCopy("backup-");
        AdiosIO first = WORKLOAD.io();
        AdiosIO second = WORKLOAD.io();
        try (WriteEngine a = first.openAppender(dataset);
                WriteEngine b = second.openAppender(copy, 1)) {
            for (int step = 0; step < 2; step++) {
                WORKLOAD.step(first, a, Communicator.self(), 2);
                WORKLOAD.step(second, b, Communicator.self(), 3);
            }
        }
        WORKLOAD.append(dataset, 4, 1);
        assertThat(WORKLOAD.runs(dataset)).containsExactly(1L, 1L, 1L, 2L, 2L, 4L);
        assertThat(WORKLOAD.runs(copy)).containsExactly(1L, 3L, 3L);
        assertThat(WORKLOAD.runs(untouched)).containsExactly(1L, 1L, 1L);
    }

    @Test
    @Tag("slow")
    void adios2ContinuesInTheNewSubfilesOfAHardLinkedCopy() throws IOException {
        assumeTrue(name.endsWith(".bp"));
        Path copy = hardLinkedCopy("copy-");
        WORKLOAD.append(copy, 2, 2);
        assertThat(copy.resolve("data.2")).isNotEmptyFile();
        Folders.delete(dataset);
        assertThat(new Peer(Tools.ADIOS2)
                        .read(copy)
                        .append(copy, 3, 4, 5, "AppendAfterSteps=4")
                        .read(copy)
                        .run())
                .containsExactly("[1, 1, 1, 2, 2]", "[1, 1, 1, 2, 3]");
        assertThat(WORKLOAD.runs(copy)).containsExactly(1L, 1L, 1L, 2L, 3L);
    }

    private Path hardLinkedCopy(String prefix) throws IOException {
        Path copy = dir.resolve(prefix + name);
        if (Files.isRegularFile(dataset)) {
            return Files.createLink(copy, dataset);
        }
        Files.createDirectory(copy);
        for (String file : Folders.content(dataset).keySet()) {
            Files.createLink(copy.resolve(file), dataset.resolve(file));
        }
        return copy;
    }

    @ParameterizedTest
    @ValueSource(strings = {"all, then a step", "all", "data"})
    void aWriterWhoseFilesWereDeletedFails(String deleted) {
        ThreadRanks.run(2, comm -> {
            AdiosIO io = WORKLOAD.io(comm);
            assertThatThrownBy(() -> {
                        try (WriteEngine out = io.openAppender(dataset)) {
                            WORKLOAD.step(io, out, comm, 2);
                            if (comm.rank() == 0) {
                                Folders.delete(
                                        deleted.equals("data") && name.endsWith(".bp")
                                                ? dataset.resolve("data.1")
                                                : dataset);
                            }
                            comm.barrier();
                            if (deleted.contains("step")) {
                                WORKLOAD.step(io, out, comm, 2);
                            }
                        }
                    })
                    .isInstanceOf(AdiosException.class)
                    .hasMessageContainingAll(name, "removed", deleted.contains("step") ? "Cannot end" : "Cannot close");
        });
    }
}
