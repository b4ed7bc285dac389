package org.jadios.tests.hdf5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.DataType.INT32;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.Shape;
import org.jadios.ThreadRanks;
import org.jadios.WriteEngine;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Who writes the file, and in how many calls. */
@Tag("slow")
class SystemCallsTest {
    private static final int RANKS = 4;
    private static final int ROWS = 128 * 1024;
    private static final int WIDTH = 8;

    /** Writes 16 MiB, divided along the last dimension into half a million rows of 32 bytes. */
    public static void main(String[] args) {
        ThreadRanks.run(RANKS, comm -> {
            AdiosIO io = Hdf5.io(comm, args[1]);
            int[] mine = IntStream.range(0, ROWS * WIDTH)
                    .map(i -> (i / WIDTH * RANKS + comm.rank()) * WIDTH + i % WIDTH)
                    .toArray();
            try (WriteEngine out = io.openWriter(Path.of(args[0]))) {
                out.beginStep();
                out.putDeferred(
                        io.defineVariable("v", INT32, Shape.global(ROWS, RANKS * WIDTH)),
                        Box.of(new long[] {0, (long) WIDTH * comm.rank()}, new long[] {ROWS, WIDTH}),
                        mine);
                out.endStep();
            }
        });
    }

    /** With one thread per rank, the threads that write are the ranks that do. */
    @ParameterizedTest
    @CsvSource({"Threads=1, 4", "Threads=1 AggregationType=TwoLevelShm NumAggregators=2, 2"})
    void shortRowsCostNoCallsAndOnlyAggregatorsMakeAny(String options, int writers, @TempDir Path dir)
            throws IOException {
        Path file = dir.resolve("columns.h5");
        List<Trace.Call> calls = Trace.of(dir, 0, SystemCallsTest.class, file, options);
        // 32 pieces, at most as many writes of their checksums, and the structure.
        assertThat(calls).hasSizeBetween(32, 100);
        assertThat(calls.stream().map(Trace.Call::thread).distinct()).hasSize(writers);
        assertThat(Adios.read(file, "v", INT32))
                .isEqualTo(IntStream.range(0, ROWS * RANKS * WIDTH).toArray());
        assertThat(Hdf5.io("").verify(file).damage()).isEmpty();
    }
}
