package org.jadios.tests.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.mpi.Mpi;
import org.jadios.tests.faults.FaultyDisk;

/** Two ranks with little memory each put over 2 GiB, from one reused array, into one step of one subfile. */
final class HugeStep {
    private static final int LENGTH = 1 << 20;
    private static final int BLOCKS = 258;

    private HugeStep() {}

    /** Takes the folder and the aggregation type. */
    public static void main(String[] args) {
        Mpi.run(comm -> {
            Path dataset = Path.of(args[0], "huge.bp");
            write(comm, args[1], dataset);
            check(comm, dataset);
            assertThat(peakResidentMegabytes()).as("memory, native included").isLessThan(500);
            System.out.println("right");
        });
    }

    private static void write(Communicator comm, String strategy, Path dataset) {
        AdiosIO io = Adios.create(comm).declareIO("huge");
        io.setParameter("AggregationType", strategy);
        io.setParameter("NumAggregators", "1");
        io.setParameter("NumSubFiles", "1");
        Variable<long[]> index = io.defineVariable("index", DataType.INT64, Shape.global(2L * BLOCKS * LENGTH));
        long[] block = new long[LENGTH];
        FaultyDisk disk = new FaultyDisk();
        try (WriteEngine out = io.openWriter(comm.rank() == 1 ? disk.wrap(dataset) : dataset)) {
            out.beginStep();
            for (long i = 0; i < BLOCKS; i++) {
                long start = ((long) comm.rank() * BLOCKS + i) * LENGTH;
                Arrays.setAll(block, at -> start + at);
                out.put(index, Box.of(start, LENGTH), block);
            }
            out.endStep();
        }
        if (comm.rank() == 1) {
            assertThat(disk.opened().contains("data.0"))
                    .as("rank 1 wrote for itself")
                    .isEqualTo(strategy.equals("EveryoneWrites"));
        }
        comm.barrier();
    }

    /** Reads every value that the other rank wrote. */
    private static void check(Communicator comm, Path dataset) throws IOException {
        assertThat(Files.size(dataset.resolve("data.0"))).isGreaterThan(1L << 32);
        long[] block = new long[LENGTH];
        try (ReadEngine in = Adios.open(dataset)) {
            Variable<long[]> index = in.variable("index", DataType.INT64);
            for (long i = 0; i < BLOCKS; i++) {
                long start = ((1L - comm.rank()) * BLOCKS + i) * LENGTH;
                in.get(index, Selection.box(Box.of(start, LENGTH)), block);
                long wrongBits = 0;
                for (int at = 0; at < LENGTH; at++) {
                    wrongBits |= block[at] ^ (start + at);
                }
                assertThat(wrongBits).as("the block from %d", start).isZero();
            }
        }
    }

    private static long peakResidentMegabytes() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith("VmHWM"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("[^0-9]", "")) / 1024)
                .sum();
    }
}
