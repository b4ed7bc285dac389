package org.jadios.tests.hdf5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.DataType.INT32;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.jadios.Box;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Variable;
import org.jadios.tests.faults.FaultyDisk;
import org.jadios.tests.steps.Steps;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reading another program's chunks or mappings takes work in proportion to those selected, counted in bytes allocated and read. */
@Tag("slow")
class IndexGrowthTest {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final int COLUMNS = 20;

    @TempDir
    static Path dir;

    private record Work(long allocated, long bytesRead) {}

    @BeforeAll
    static void generate() {
        Hdf5.python("write_growing.py", dir);
    }

    /** Reads the last rows of a dataset, each with a get of its own. */
    private static Work readRows(String name, int rows, int wanted) {
        FaultyDisk disk = new FaultyDisk();
        long before = THREADS.getCurrentThreadAllocatedBytes();
        try (ReadEngine in = Steps.io("Threads=1").openReader(disk.wrap(dir.resolve(name + rows + ".h5")))) {
            Variable<int[]> v = in.variable("/v", INT32);
            for (int row = rows - wanted; row < rows; row++) {
                assertThat(in.get(v, Selection.box(Box.of(new long[] {row, 0}, new long[] {1, COLUMNS}))))
                        .isEqualTo(IntStream.range(row * COLUMNS, (row + 1) * COLUMNS)
                                .toArray());
            }
        }
        return new Work(THREADS.getCurrentThreadAllocatedBytes() - before, disk.bytesRead());
    }

    private static void assertGrowth(Work few, Work many, int most) {
        assertThat(many.allocated).as("%s against %s", many, few).isLessThan(most * few.allocated);
        assertThat(many.bytesRead).as("%s against %s", many, few).isLessThan(most * few.bytesRead);
    }

    @ParameterizedTest
    @ValueSource(strings = {"tree", "fixed", "rows", "columns", "both", "virtual"})
    void tenTimesTheRowsTakeAtMostFifteenTimesTheWork(String name) {
        Work unused = readRows(name, 100, 100);
        assertGrowth(readRows(name, 100, 100), readRows(name, 1000, 1000), 15);
    }

    @ParameterizedTest
    @ValueSource(strings = {"tree", "fixed", "rows", "both"})
    void oneRowCostsAboutTheSameAmongTenTimesTheChunks(String name) {
        Work unused = readRows(name, 100, 1);
        assertGrowth(readRows(name, 100, 1), readRows(name, 1000, 1), 3);
    }
}
