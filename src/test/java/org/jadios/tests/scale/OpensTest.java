package org.jadios.tests.scale;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.DataType.INT32;
import static org.jadios.DataType.STRING;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jadios.AdiosIO;
import org.jadios.ReadBatch;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.ThreadRanks;
import org.jadios.WriteEngine;
import org.jadios.tests.faults.FaultyDisk;
import org.jadios.tests.interop.Jadios;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A restart touches few files. Each rank has a disk of its own, so no shared pool can hide an open. */
class OpensTest {
    private static final int RANKS = 64;
    private static final int LENGTH = 1000;

    @TempDir
    static Path folder;

    private static Path write(int ranks, int length) {
        Path dataset = folder.resolve(ranks + ".bp");
        ThreadRanks.run(ranks, comm -> {
            AdiosIO io = Jadios.io(comm, "NumAggregators=" + ranks);
            io.defineAttribute("unit", "m");
            try (WriteEngine out = io.openWriter(dataset)) {
                out.beginStep();
                out.put(io.defineVariable("v", INT32, Shape.joinedRows()), part(comm.rank(), length));
                out.endStep();
            }
        });
        assertThat(dataset.toFile().list((dir, name) -> name.startsWith("data.")))
                .hasSize(ranks);
        return dataset;
    }

    private static int[] part(int rank, int length) {
        return IntStream.range(rank * length, (rank + 1) * length).toArray();
    }

    /** Restarts from 64 subfiles, and returns the names of the files that each rank opened. */
    private static List<List<String>> restart(Consumer<ReadBatch> run) {
        Path dataset = write(RANKS, LENGTH);
        List<FaultyDisk> disks = Stream.generate(FaultyDisk::new).limit(RANKS).toList();
        ThreadRanks.run(RANKS, comm -> {
            try (ReadEngine in =
                    Jadios.io(comm).openReader(disks.get(comm.rank()).wrap(dataset))) {
                in.loadStep(in.stepCount() - 1);
                assertThat(in.attribute("unit").value(STRING)).isEqualTo("m");
                ReadBatch batch = in.batch();
                Supplier<int[]> mine =
                        batch.add(in.variable("v", INT32), Selection.share(comm).atStep(0));
                run.accept(batch);
                assertThat(mine.get()).isEqualTo(part(comm.rank(), LENGTH));
            }
        });
        return disks.stream().map(FaultyDisk::opened).toList();
    }

    @Test
    void eachReaderOpensOneDataFileAndOnlyOneReadsMetadata() {
        List<List<String>> opened = restart(ReadBatch::run);
        assertThat(opened.get(0)).contains("md.idx", "md.0", "mmd.0");
        assertThat(opened.get(0)).filteredOn(name -> name.startsWith("data.")).containsExactly("data.0");
        for (int rank = 1; rank < RANKS; rank++) {
            assertThat(opened.get(rank)).containsExactly("data." + rank);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4, 7})
    void onlyReadAggregatorsOpenFiles(int readers) {
        List<List<String>> opened = restart(batch -> batch.runAggregated(readers));
        assertThat(opened).filteredOn(names -> !names.isEmpty()).hasSize(readers);
        assertThat(opened.stream().flatMap(List::stream).filter(name -> name.startsWith("data.")))
                .hasSize(RANKS);
    }

    @Test
    @Tag("slow")
    void twoThousandSubfilesReadWithFewDescriptors() {
        Path dataset = write(2000, 3);
        List<String> limited = List.of("bash", "-c", "ulimit -n 256 && exec \"$@\"", "bash");
        assertThat(Command.run(limited, Tools.java(ReadAll.class), dataset).checkedOut())
                .isEqualToIgnoringNewLines("6000 elements");
    }

    /** Reads the whole array, on each of several ranks of one process. */
    static final class ReadAll {
        private ReadAll() {}

        public static void main(String[] args) {
            ThreadRanks.run(4, comm -> {
                try (ReadEngine in = Jadios.io(comm).openReader(Path.of(args[0]))) {
                    int[] all = in.get(in.variable("v", INT32), Selection.all());
                    assertThat(all).isEqualTo(part(0, all.length));
                    comm.barrier();
                    if (comm.rank() == 0) {
                        System.out.println(all.length + " elements");
                    }
                }
            });
        }
    }
}
