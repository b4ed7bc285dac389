package org.jadios.tests.scale;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.DataType.INT64;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import javax.management.JMException;
import javax.management.ObjectName;
import org.jadios.AdiosIO;
import org.jadios.Block;
import org.jadios.Box;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.ReadBatch;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.ThreadRanks;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.cli.testing.Cli;
import org.jadios.tests.faults.FaultyDisk;
import org.jadios.tests.interop.Jadios;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Reading ten times the job takes at most 15 times the work, in both engines. Work is counted in allocated bytes, in read calls
 * and in the bytes that those return, none of which a busy machine changes.
 */
@Tag("slow")
@Timeout(300)
@Isolated
class ReadGrowthTest {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final int MOST_GROWTH = 15;

    @TempDir
    Path folder;

    /** Step s has s in every element. With {@code attributes} it also defines a new attribute, as openPMD does. */
    private Path write(String name, int steps, int variables, int blocks, boolean attributes) {
        return write(name, steps, variables, blocks, 2, attributes);
    }

    private Path write(String name, int steps, int variables, int blocks, int length, boolean attributes) {
        Path dataset = folder.resolve(steps + "-" + variables + "-" + blocks + name);
        AdiosIO io = Jadios.io(Communicator.self(), "Durability=None");
        List<Variable<long[]>> all = IntStream.range(0, variables)
                .mapToObj(i -> io.defineVariable("v" + i, INT64, Shape.global((long) length * blocks)))
                .toList();
        try (WriteEngine out = io.openWriter(dataset)) {
            for (long step = 0; step < steps; step++) {
                long[] values = new long[length];
                Arrays.fill(values, step);
                out.beginStep();
                if (attributes) {
                    io.defineAttribute("time" + step, "t" + step);
                }
                for (Variable<long[]> variable : all) {
                    for (long block = 0; block < blocks; block++) {
                        out.put(variable, Box.of(length * block, length), values);
                    }
                }
                out.endStep();
            }
        }
        return dataset;
    }

    private record Work(long allocated, long calls, long bytesRead) {}

    private static Work count(Path dataset, Consumer<Path> job) {
        LongAdder calls = new LongAdder();
        FaultyDisk disk = new FaultyDisk().listen(event -> calls.add(event.action() == FaultyDisk.Action.READ ? 1 : 0));
        job.accept(disk.wrap(dataset));
        long before = THREADS.getCurrentThreadAllocatedBytes();
        job.accept(dataset);
        return new Work(THREADS.getCurrentThreadAllocatedBytes() - before, calls.sum(), disk.bytesRead());
    }

    private static void assertLinear(Path small, Path large, Consumer<Path> job) {
        Work few = count(small, job);
        Work many = count(large, job);
        assertThat(many.allocated)
                .as("allocated bytes, %s against %s", many, few)
                .isLessThan(MOST_GROWTH * few.allocated);
        assertThat(many.calls).as("calls, %s against %s", many, few).isLessThan(MOST_GROWTH * few.calls);
        assertThat(many.bytesRead).as("bytes read, %s against %s", many, few).isLessThan(MOST_GROWTH * few.bytesRead);
    }

    private static AdiosIO io() {
        return Jadios.io(Communicator.self(), "Threads=1");
    }

    @ParameterizedTest
    @ValueSource(strings = {".bp", ".h5"})
    void aLoopOverVariablesAndThenSteps(String ending) {
        assertLinear(write(ending, 20, 20, 1, false), write(ending, 20, 200, 1, false), dataset -> {
            try (ReadEngine in = io().openReader(dataset)) {
                for (Variable<?> variable : in.variables()) {
                    for (long step : in.steps(variable)) {
                        assertThat((long[]) in.get(variable, Selection.all().atStep(step)))
                                .containsExactly(step, step);
                    }
                }
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {".bp", ".h5"})
    void aTimeSeriesAtOnePointInEachBlock(String ending) {
        long[] expected = LongStream.range(0, 20).toArray();
        // The steps are too far apart to share a call at either size.
        assertLinear(write(ending, 20, 1, 50, 200, false), write(ending, 20, 1, 500, 200, false), dataset -> {
            try (ReadEngine in = io().openReader(dataset)) {
                Variable<long[]> variable = in.variable("v0", INT64);
                for (Block block : in.blocks(variable, 0)) {
                    assertThat(in.get(
                                    variable,
                                    Selection.box(Box.of(block.box().start(0), 1))
                                            .overSteps(0, 20)))
                            .isEqualTo(expected);
                }
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {".bp", ".h5"})
    void aStreamWithANewAttributeInEachStep(String ending) {
        assertLinear(
                write(ending, 100, 1, 1, true),
                write(ending, 1000, 1, 1, true),
                dataset -> stream(Communicator.self(), dataset));
    }

    @ParameterizedTest
    @ValueSource(strings = {".bp", ".h5"})
    void theSameOnSeveralRanks(String ending) {
        long[] allocated = new long[2];
        for (int i = 0; i < 2; i++) {
            Path dataset = write(ending, i == 0 ? 100 : 1000, 1, 1, true);
            LongAdder sum = new LongAdder();
            ThreadRanks.run(2, comm -> {
                long before = THREADS.getCurrentThreadAllocatedBytes();
                stream(comm, dataset);
                sum.add(THREADS.getCurrentThreadAllocatedBytes() - before);
            });
            allocated[i] = sum.sum();
        }
        assertThat(allocated[1]).isLessThan(MOST_GROWTH * allocated[0]);
    }

    private static void stream(Communicator comm, Path dataset) {
        try (StreamEngine in = Jadios.io(comm, "Threads=1").openStream(dataset)) {
            for (long step = 0; in.beginStep(Duration.ofMinutes(1)) == StepStatus.OK; step++) {
                assertThat(in.attribute("time" + step).value(DataType.STRING)).isEqualTo("t" + step);
                assertThat(in.attributes().size()).isEqualTo(step + 1);
                assertThat(in.changedAttributes(step - 1, step).keySet()).containsExactly("time" + step);
            }
            assertThat(in.stepCount()).isGreaterThanOrEqualTo(100);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {".bp", ".h5"})
    void bplsDumpsEachVariableOverItsSteps(String ending) {
        assertCommandIsLinear(
                write(ending, 20, 20, 1, false),
                write(ending, 20, 200, 1, false),
                dataset -> assertThat(Cli.bpls(dataset, "-d").checkedOut()).contains("v19", "19 19"));
    }

    @ParameterizedTest
    @ValueSource(strings = {".bp", ".h5"})
    void diffWithANewAttributeInEachStep(String ending) {
        assertCommandIsLinear(
                write(ending, 200, 1, 1, true),
                write(ending, 2000, 1, 1, true),
                dataset -> Cli.ok("diff", dataset, dataset));
    }

    @ParameterizedTest
    @ValueSource(strings = {".bp", ".h5"})
    void convertWithANewAttributeInEachStep(String ending) {
        Path copy = folder.resolve("copy" + ending);
        assertCommandIsLinear(
                write(ending, 200, 1, 1, true),
                write(ending, 2000, 1, 1, true),
                dataset -> Cli.ok("convert", "--force", dataset, copy));
        try (ReadEngine in = io().openReader(copy)) {
            assertThat(in.attributes()).hasSize(2000);
            assertThat(in.changedAttributes(1233, 1234)).containsOnlyKeys("time1234");
        }
    }

    @Test
    void listingTheVariablesOfBp5TakesFewCalls() {
        Work work = count(write(".bp", 2000, 3, 1, false), dataset -> {
            try (ReadEngine in = io().openReader(dataset)) {
                assertThat(in.variables()).hasSize(3);
            }
        });
        assertThat(work.calls).isLessThan(40);
    }

    @Test
    void adjacentBlocksStepsAndGetsOfBp5ShareCalls() {
        Path dataset = write(".bp", 10, 2, 1000, false);
        LongAdder calls = new LongAdder();
        FaultyDisk disk = new FaultyDisk()
                .listen(event -> calls.add(
                        event.action() == FaultyDisk.Action.READ && event.name().startsWith("data.") ? 1 : 0));
        try (ReadEngine in = io().openReader(disk.wrap(dataset))) {
            ReadBatch batch = in.batch();
            Supplier<long[]> second =
                    batch.add(in.variable("v1", INT64), Selection.all().overSteps(0, 10));
            Supplier<long[]> first =
                    batch.add(in.variable("v0", INT64), Selection.all().overSteps(0, 10));
            batch.run();
            assertThat(first.get())
                    .isEqualTo(LongStream.range(0, 20_000).map(i -> i / 2000).toArray())
                    .isEqualTo(second.get());
        }
        assertThat(calls.sum()).isOne();
    }

    private static long allocatedByAllThreads() {
        try {
            return (long) ManagementFactory.getPlatformMBeanServer()
                    .getAttribute(new ObjectName(ManagementFactory.THREAD_MXBEAN_NAME), "TotalThreadAllocatedBytes");
        } catch (JMException e) {
            throw new AssertionError(e);
        }
    }

    /** The commands take names and not paths, so their calls cannot be counted. Convert runs its rank on another thread. */
    private static void assertCommandIsLinear(Path small, Path large, Consumer<Path> command) {
        command.accept(small);
        long[] allocated = new long[2];
        for (int i = 0; i < 2; i++) {
            long before = allocatedByAllThreads();
            command.accept(i == 0 ? small : large);
            allocated[i] = allocatedByAllThreads() - before;
        }
        assertThat(allocated[1]).isLessThan(MOST_GROWTH * allocated[0]);
    }
}
