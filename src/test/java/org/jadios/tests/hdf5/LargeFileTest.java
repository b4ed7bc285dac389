package org.jadios.tests.hdf5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.DataType.INT64;

import java.nio.file.Path;
import java.util.stream.LongStream;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.ThreadRanks;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.tests.steps.Steps;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class LargeFileTest {
    private static final int RANKS = 4;
    private static final int COLUMNS = 1 << 20;
    private static final int ROWS_PER_RANK = 65;
    private static final int ROWS = RANKS * ROWS_PER_RANK;

    /** Writes 2.03 GiB, in which each element is its own index. */
    public static void main(String[] args) {
        ThreadRanks.run(RANKS, comm -> {
            AdiosIO io = Steps.io(comm, "");
            Variable<long[]> v = io.defineVariable("v", INT64, Shape.global(ROWS, COLUMNS));
            long[] row = new long[COLUMNS];
            try (WriteEngine out = io.openWriter(Path.of(args[0]))) {
                out.beginStep();
                for (long y = (long) comm.rank() * ROWS_PER_RANK, left = ROWS_PER_RANK; left > 0; left--, y++) {
                    for (int x = 0; x < COLUMNS; x++) {
                        row[x] = y * COLUMNS + x;
                    }
                    out.put(v, Box.of(new long[] {y, 0}, new long[] {1, COLUMNS}), row);
                }
                out.endStep();
            }
        });
    }

    @Test
    void fourRanksWriteMoreThanTwoGibibytesInASmallHeap(@TempDir Path dir) {
        Path file = dir.resolve("large.h5");
        Command.run(Tools.java(LargeFileTest.class, Tools.OPTIMISING, "-Xmx256m"), file)
                .checkedOut();
        assertThat(file.toFile().length()).isGreaterThan(1L << 31);
        assertThat(dir.toFile().list()).containsExactly("large.h5");
        long end = (long) ROWS * COLUMNS;
        try (ReadEngine in = Adios.open(file)) {
            Variable<long[]> v = in.variable("v", INT64);
            assertThat(in.get(v, Selection.box(Box.of(new long[] {ROWS - 1, COLUMNS - 100_000}, new long[] {1, 100_000
                    }))))
                    .isEqualTo(LongStream.range(end - 100_000, end).toArray());
            assertThat(in.get(v, Selection.box(Box.of(new long[] {0, 7}, new long[] {ROWS, 1}))))
                    .isEqualTo(
                            LongStream.range(0, ROWS).map(y -> y * COLUMNS + 7).toArray());
            assertThat(in.minMax(v, 0).orElseThrow().max()).isEqualTo(end - 1);
        }
        assertThat(Hdf5.tool("h5dump", "-d", "Step0/v", "-s", (ROWS - 1) + "," + (COLUMNS - 1), "-c", "1,1", file))
                .contains(": " + (end - 1));
    }
}
