package org.jadios.tests.series;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.DamagedException;
import org.jadios.DataType;
import org.jadios.DraftEngine;
import org.jadios.NotFoundException;
import org.jadios.ReadEngine;
import org.jadios.Shape;
import org.jadios.ThreadRanks;
import org.jadios.UsageException;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.tests.support.Log;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Writes a file per step, rotates the files, and restarts from them. */
class SeriesWritingTest {
    @TempDir
    Path dir;

    @ParameterizedTest
    @ValueSource(strings = {".bp", ".h5"})
    void rotationKeepsTheNewestOverRestarts(String ending) {
        Path pattern = dir.resolve("new/c_%03T" + ending);
        assertThat(Steps.io().openNewest(pattern)).isEmpty();
        Steps.append(Steps.io("KeepNewest", "2"), pattern, 10, 20, 30);
        assertThat(Steps.newest(pattern)).isEqualTo(30);
        Steps.append(Steps.io("KeepNewest", "2"), pattern, 1000);
        assertThat(Steps.names(dir.resolve("new"))).containsExactly("c_030" + ending, "c_1000" + ending);

        AdiosIO io = Steps.io();
        try (WriteEngine out = io.openAppender(pattern)) {
            assertThat(out.beginStep()).isEqualTo(1001);
            out.endStep();
            assertThatThrownBy(() -> out.beginStep(1001)).hasMessageContaining("must rise");
            assertThatThrownBy(() -> out.beginStep(-1)).isInstanceOf(UsageException.class);
            assertThatThrownBy(() -> Steps.io().openWriter(pattern)).isInstanceOf(AdiosException.class);
        }
    }

    @Test
    void rotationRemovesOnlyWhatItIsSureOf() throws IOException {
        Path pattern = Steps.write(dir.resolve("c_%T.bp"), 1, 2, 3, 7);
        Files.writeString(dir.resolve("c_1.bp/notes.txt"), "the one before the instability");
        Files.setPosixFilePermissions(dir.resolve("c_2.bp/md.idx"), PosixFilePermissions.fromString("r--r--r--"));
        Files.write(dir.resolve("c_3.bp/md.0"), new byte[10]);
        Files.createSymbolicLink(dir.resolve("c_4.bp"), Steps.write(dir.resolve("archive/kept.bp"), 4));
        Files.writeString(dir.resolve("c_5.bp"), "not a dataset");
        Steps.write(dir.resolve("c_6.bp"), 0, 1);
        try (Log log = new Log()) {
            Steps.append(Steps.io("KeepNewest", "1"), pattern, 8, 9);
            assertThat(log.lines()).hasSize(6).allMatch(line -> line.contains("KeepNewest leaves"));
        }
        assertThat(Steps.names(dir))
                .containsExactly("archive", "c_1.bp", "c_2.bp", "c_3.bp", "c_4.bp", "c_5.bp", "c_6.bp", "c_9.bp");
        assertThat(Steps.io().verify(dir.resolve("c_4.bp")).checkedBytes()).isPositive();
    }

    @Test
    void aDamagedFileDoesNotCountAsKept() throws IOException {
        Path pattern = Steps.write(dir.resolve("c_%T.bp"), 1, 2, 3);
        Files.write(dir.resolve("c_3.bp/md.0"), new byte[10]);
        Steps.append(Steps.io("KeepNewest", "2"), pattern, 4);
        assertThat(Steps.names(dir)).containsExactly("c_2.bp", "c_3.bp", "c_4.bp");

        // The append has read the arrays of the file that it writes in front of.
        Path other = Steps.write(dir.resolve("other/c_%T.bp"), 10, 30);
        Steps.flipByte(dir.resolve("other/c_30.bp"), 0.5);
        Steps.append(Steps.io("KeepNewest", "2"), other, 20, 40);
        assertThat(Steps.names(dir.resolve("other"))).containsExactly("c_20.bp", "c_30.bp", "c_40.bp");
    }

    @ParameterizedTest
    @ValueSource(strings = {".bp", ".h5"})
    void aStepThatFailsLeavesNoFileAndRemovesNone(String ending) {
        Path pattern = Steps.write(dir.resolve("c_%T" + ending), 1);
        AdiosIO io = Steps.io("KeepNewest", "1");
        WriteEngine out = io.openWriter(pattern);
        out.beginStep(0);
        assertThatThrownBy(() -> out.put(io.variable("x", DataType.INT64), Box.ofCount(5), new long[1]))
                .isInstanceOf(UsageException.class);
        assertThatThrownBy(out::endStep).hasMessageContaining("dropped");
        out.beginStep(2);
        assertThatThrownBy(out::close).hasMessageContaining("closed inside");
        assertThat(Steps.names(dir)).containsExactly("c_1" + ending);
        Steps.append(io, pattern, 2);
        assertThat(Steps.numbers(pattern)).containsExactly(2L);
    }

    @ParameterizedTest
    @ValueSource(strings = {".bp", ".h5"})
    void aRestartPassesOverDamageThatAnyRankFindsAndWritesOn(String ending) throws IOException {
        Path pattern = Steps.write(dir.resolve("c_%T" + ending), 10, 20, 30);
        Steps.flipByte(dir.resolve("c_30" + ending), 0.5);
        Steps.flipByte(dir.resolve("c_20" + ending), 0.8);
        try (Log log = new Log()) {
            ThreadRanks.run(3, comm -> {
                try (ReadEngine in = Steps.io(comm).openNewest(pattern).orElseThrow()) {
                    assertThat(Steps.check(in, 0)).isEqualTo(10);
                }
            });
            assertThat(log.lines()).hasSize(2).first().asString().contains("c_30", "checksum");
        }
        Steps.append(Steps.io("KeepNewest", "2"), pattern, 20);
        assertThat(Steps.newest(pattern)).isEqualTo(20);

        Steps.flipByte(dir.resolve("c_20" + ending), 0.5);
        Steps.flipByte(dir.resolve("c_10" + ending), 0.5);
        assertThatThrownBy(() -> Steps.newest(pattern))
                .isInstanceOf(DamagedException.class)
                .hasMessageContaining("no file is whole");
    }

    @Test
    void eachBlockIsVerifiedBySomeRank() throws IOException {
        Path pattern = dir.resolve("c_%T.bp");
        ThreadRanks.run(3, comm -> Steps.append(Steps.io(comm, "NumAggregators", "1"), pattern, 1, 2));
        for (double where : new double[] {0.15, 0.5, 0.85}) {
            Steps.flipByte(dir.resolve("c_2.bp"), where);
            ThreadRanks.run(2, comm -> {
                try (ReadEngine in = Steps.io(comm).openNewest(pattern).orElseThrow()) {
                    assertThat(in.fileNumber(0)).isEqualTo(1);
                }
            });
            Steps.flipByte(dir.resolve("c_2.bp"), where);
        }
    }

    @Test
    void goingBackNeverMixesTwoRuns() {
        Path pattern = Steps.write(dir.resolve("c_%T.bp"), 10, 20, 30, 40);
        assertThatThrownBy(() -> Steps.append(Steps.io("KeepNewest", "1"), pattern, 25))
                .hasMessageContaining("it has c_30.bp already");
        Steps.write(pattern);
        assertThat(Steps.numbers(pattern)).containsExactly(10L, 20L, 30L, 40L);

        assertThat(Steps.numbers(Steps.write(pattern, 25, 35))).containsExactly(10L, 20L, 25L, 35L);

        AdiosIO io = Steps.io();
        assertThatThrownBy(() -> io.openAppender(pattern, 5)).hasMessageContaining("it has 4 files");
        try (WriteEngine out = io.openAppender(pattern, 1)) {
            Steps.put(io, out, 25);
        }
        assertThat(Steps.numbers(pattern)).containsExactly(10L, 25L);
    }

    @Test
    void aWriterRefusesWhatItWouldHaveToDestroyOrDouble() throws IOException {
        Path pattern = Steps.write(dir.resolve("c_%03T.bp"), 1, 2);
        assertThatThrownBy(() -> Steps.write(dir.resolve("c_%T.bp"), 2)).hasMessageContaining("that padding");
        assertThatThrownBy(() -> Steps.newest(dir.resolve("c_%06T.bp"))).hasMessageContaining("another padding");
        Files.writeString(dir.resolve("c_002.bp/notes.txt"), "mine");
        assertThatThrownBy(() -> Steps.write(pattern, 0)).hasMessageContaining("it also holds notes.txt");
        assertThat(Steps.numbers(pattern)).containsExactly(1L, 2L);
    }

    @ParameterizedTest
    @ValueSource(strings = {".bp", ".h5"})
    void aDraftLeavesTheOldFilesUntilItIsPublished(String ending) throws IOException {
        Path pattern = Steps.write(dir.resolve("c_%T" + ending), 10, 20, 30);
        Files.setPosixFilePermissions(dir.resolve("c_20" + ending), PosixFilePermissions.fromString("rwx------"));
        ThreadRanks.run(2, comm -> {
            AdiosIO io = Steps.io(comm);
            try (DraftEngine out = io.openDraft(pattern)) {
                Steps.put(io, out, 5, 20);
            }
        });
        assertThat(dir.toFile().list())
                .containsOnly("c_10" + ending, "c_20" + ending, "c_30" + ending, ".c_%T" + ending + ".closed");

        // What a killed draft has left must not get into the next.
        Steps.write(dir.resolve(".c_%T" + ending + ".draft/c_7" + ending), 7);
        AdiosIO io = Steps.io();
        try (DraftEngine out = io.openDraft(pattern)) {
            Steps.put(io, out, 15, 20);
            assertThat(Steps.numbers(pattern)).containsExactly(10L, 20L, 30L);
            out.publish();
            Steps.put(io, out, 25);
        }
        assertThat(Steps.numbers(pattern)).containsExactly(15L, 20L, 25L);
        assertThat(dir.resolve(".c_%T" + ending + ".draft")).doesNotExist();
        assertThat(Files.getPosixFilePermissions(dir.resolve("c_20" + ending)))
                .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    }

    @Test
    void aRunThatStartsAfreshIsToldOfUnfinishedFiles() throws IOException {
        Files.createFile(dir.resolve("c_10.h5"));
        try (Log log = new Log()) {
            assertThat(Steps.io().openNewest(dir.resolve("c_%T.h5"))).isEmpty();
            assertThat(log.lines()).singleElement().asString().contains("c_10.h5 has no finished step");
        }
    }

    @Test
    void adviceIsGivenOnceAndNotForEachFile() {
        AdiosIO io = Steps.io();
        io.addOperation("x", "blosc", Map.of("compressor", "lz4"));
        io.addOperation("missing", "blosc", Map.of());
        try (Log log = new Log()) {
            Steps.append(io, dir.resolve("c_%T.h5"), 1, 2, 3);
            assertThat(log.lines()).hasSize(2).anyMatch(line -> line.contains("deflate in place of lz4"));
        }
    }

    @Test
    void ranksThatDisagreeOrLeaveFailTogether() {
        for (int leaver = 0; leaver < 2; leaver++) {
            int leaving = leaver;
            Path pattern = dir.resolve(leaver + "_%T.bp");
            ThreadRanks.run(3, comm -> {
                AdiosIO io = Steps.io(comm);
                try (WriteEngine out = io.openWriter(pattern)) {
                    assertThatThrownBy(() -> out.beginStep(comm.rank())).hasMessageContaining("gives the number 1");
                    Steps.put(io, out, 5);
                    if (comm.rank() != leaving) {
                        assertThatThrownBy(out::beginStep).hasMessageContaining("closed the writer");
                    }
                }
                comm.barrier();
            });
        }
    }

    @Test
    void oneDatasetKeepsWhatItHasStoredAndTakesNoSecondDefinition() {
        Path dataset = dir.resolve("one.bp");
        AdiosIO io = Steps.io();
        io.defineAttribute("stored", DataType.UINT8, (byte) 200);
        io.defineAttribute("never", "stored");
        io.removeAttribute("never");
        try (WriteEngine out = io.openWriter(dataset)) {
            Steps.put(io, out, 0);
            io.removeAttribute("stored");
            Steps.put(io, out, 1);
            io.removeVariable("x");
            Variable<long[]> again = io.defineVariable("x", DataType.INT64, Shape.global(1));
            out.beginStep();
            assertThatThrownBy(() -> out.put(again, new long[1])).hasMessageContaining("earlier definition");
            assertThatThrownBy(out::endStep).hasMessageContaining("dropped");
        }
        try (ReadEngine in = Adios.open(dataset)) {
            assertThat(in.attributes()).containsOnlyKeys("stored");
            assertThat(in.attribute("stored", 1).asDouble()).isEqualTo(200);
            assertThatThrownBy(() -> in.attribute("never", 0)).isInstanceOf(NotFoundException.class);
        }
    }

    @Test
    void whatIsRemovedFromAnIoStaysOutOfLaterFiles() {
        Path pattern = dir.resolve("c_%T.bp");
        AdiosIO io = Steps.io();
        Variable<long[]> old = io.variable("x", DataType.INT64);
        io.defineAttribute("note", "first");
        try (WriteEngine out = io.openWriter(pattern)) {
            Steps.put(io, out, 1);
            assertThat(List.of(
                            io.removeAttribute("note"),
                            io.removeAttribute("note"),
                            io.removeVariable("x"),
                            io.removeVariable("x")))
                    .containsExactly(true, false, true, false);
            Variable<float[]> x = io.defineVariable("x", DataType.FLOAT32, Shape.global(1));
            out.beginStep(2);
            assertThatThrownBy(() -> out.put(old, new long[1])).hasMessageContaining("removed");
            assertThatThrownBy(out::endStep).hasMessageContaining("dropped");
            out.beginStep(2);
            out.put(x, new float[] {2});
            out.endStep();
        }
        try (ReadEngine in = Adios.open(pattern)) {
            assertThat(in.attributes(0)).containsOnlyKeys("note");
            assertThat(in.attributes(1)).isEmpty();
        }
        assertThat(Adios.read(dir.resolve("c_2.bp"), "x", DataType.FLOAT32)).containsExactly(2);
    }
}
