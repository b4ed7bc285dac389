package org.jadios.tests.scale;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.DataType.INT64;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.Communicator;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.ThreadRanks;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.tests.interop.Jadios;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Cost grows no faster than the job. Work is counted in allocated bytes, which a busy machine does not change. */
@Tag("slow")
class CostTest {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    @TempDir
    Path folder;

    private record Job(int steps, int variables, int blocks, int ranks) {
        Job tenTimes(String what) {
            return new Job(
                    steps * (what.equals("steps") ? 10 : 1),
                    variables * (what.equals("variables") ? 10 : 1),
                    blocks * (what.equals("blocks") ? 10 : 1),
                    ranks * (what.equals("ranks") ? 10 : 1));
        }
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({"steps, 500, 3, 1, 1", "variables, 2, 500, 1, 1", "blocks, 2, 1, 2000, 1", "ranks, 5, 10, 2, 24"})
    void tenTimesTheJobCostsAboutTenTimesAsMuch(String what, int steps, int variables, int blocks, int ranks) {
        Job small = new Job(steps, variables, blocks, ranks);
        Job large = small.tenTimes(what);
        // The first run loads classes.
        write(small);
        read(small);
        long smallWrite = write(small);
        long smallRead = read(small);
        // The margin is for buffers that grow by doubling, and for trees over the ranks.
        assertThat(write(large)).as("bytes allocated to write").isLessThan(20 * smallWrite);
        assertThat(read(large)).as("bytes allocated to read").isLessThan(20 * smallRead);
    }

    private long write(Job job) {
        LongAdder allocated = new LongAdder();
        ThreadRanks.run(job.ranks, comm -> {
            long before = THREADS.getCurrentThreadAllocatedBytes();
            AdiosIO io = Jadios.io(comm, "Threads=1");
            List<Variable<long[]>> all = IntStream.range(0, job.variables)
                    .mapToObj(i -> io.defineVariable("v" + i, INT64, Shape.joinedRows()))
                    .toList();
            all.forEach(v -> io.defineAttribute(v.name() + "/unit", "m"));
            try (WriteEngine out = io.openWriter(folder.resolve("job.bp"))) {
                for (int step = 0; step < job.steps; step++) {
                    out.beginStep();
                    for (long block = 0; block < job.blocks; block++) {
                        long[] row = {(long) comm.rank() * job.blocks + block};
                        all.forEach(v -> out.put(v, row));
                    }
                    out.endStep();
                }
            }
            allocated.add(THREADS.getCurrentThreadAllocatedBytes() - before);
        });
        return allocated.sum();
    }

    /** Reads each block by a box of its own, and looks each variable and attribute up anew in each step. */
    private long read(Job job) {
        long before = THREADS.getCurrentThreadAllocatedBytes();
        long rows = (long) job.blocks * job.ranks;
        long sum = 0;
        try (ReadEngine in = Jadios.io(Communicator.self(), "Threads=1").openReader(folder.resolve("job.bp"))) {
            for (int step = 0; step < job.steps; step++) {
                for (int i = 0; i < job.variables; i++) {
                    Variable<long[]> v = in.variable("v" + i, INT64);
                    sum += in.attribute(v.name() + "/unit").length();
                    for (long row = 0; row < rows; row++) {
                        sum += in.get(v, Selection.box(Box.of(row, 1)).atStep(step))[0];
                    }
                }
            }
        }
        long allocated = THREADS.getCurrentThreadAllocatedBytes() - before;
        assertThat(sum).isEqualTo((1 + rows * (rows - 1) / 2) * job.steps * job.variables);
        return allocated;
    }

    @ParameterizedTest
    @ValueSource(strings = {"deferred.bp", "deferred.h5"})
    void aDeferredWriteNeedsLittleBeyondTheCallersArrays(String name) {
        Path dataset = folder.resolve(name);
        // The array takes 256 MiB, which leaves 32 MiB of heap and 32 MiB of direct memory.
        List<String> java = Tools.java(Deferred.class, "-Xmx288m", "-Xmn8m", "-XX:MaxDirectMemorySize=32m");
        Command.run(java, dataset).checkedOut();
        try (ReadEngine in = Adios.open(dataset)) {
            Selection end = Selection.box(Box.of(Deferred.LENGTH - 2, 2));
            assertThat(in.get(in.variable("v", INT64), end)).containsExactly(Deferred.LENGTH - 2, Deferred.LENGTH - 1);
        }
    }

    static final class Deferred {
        static final int LENGTH = 32 << 20;

        private Deferred() {}

        public static void main(String[] args) {
            long[] field = new long[LENGTH];
            Arrays.setAll(field, i -> i);
            Adios.write(Path.of(args[0]), "v", INT64, field);
        }
    }

    @Test
    void theRanksOfAProcessShareOnePoolOfWorkers() {
        List<String> java = Tools.java(ManyRanks.class, "-XX:ActiveProcessorCount=8");
        String started =
                Command.run(java, folder.resolve("pool.bp")).checkedOut().strip();
        assertThat(Integer.parseInt(started)).isBetween(1, 8);
    }

    /** Prints how many threads were started beside those of 64 ranks, each of which asks for eight. */
    static final class ManyRanks {
        private static final int RANKS = 64;
        private static final int HEARTBEATS = 1;

        /** One each loads the classes of the first write, open and get. */
        private static final int PRELOADERS = 3;

        private ManyRanks() {}

        public static void main(String[] args) {
            long before = THREADS.getTotalStartedThreadCount();
            ThreadRanks.run(RANKS, comm -> {
                AdiosIO io = Jadios.io(comm, "Threads=8");
                // The default would add a thread on each rank that waits for the disk.
                io.setParameter("Durability", "Step");
                Variable<long[]> v = io.defineVariable("v", INT64, Shape.joinedRows());
                try (WriteEngine out = io.openWriter(Path.of(args[0]))) {
                    out.beginStep();
                    out.putDeferred(v, new long[200_000]);
                    out.endStep();
                    try (ReadEngine in = io.openReader(Path.of(args[0]))) {
                        in.get(v, Selection.share(comm));
                    }
                    comm.barrier();
                    if (comm.rank() == 0) {
                        System.out.println(
                                THREADS.getTotalStartedThreadCount() - before - RANKS - HEARTBEATS - PRELOADERS);
                    }
                    comm.barrier();
                }
            });
        }
    }
}
