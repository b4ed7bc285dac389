package org.jadios.tests.scale;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.DataType.INT64;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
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
import org.jadios.tests.codec.Python;
import org.jadios.tests.faults.FaultyDisk;
import org.jadios.tests.interop.Jadios;
import org.jadios.tests.support.Tools;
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
    private static final Path PROCESS_IO = Path.of("/proc/self/io");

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
        assertLinear(count(small, job), count(large, job));
    }

    private static void assertLinear(Work few, Work many) {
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
        assertLinear(write(ending, 20, 20, 1, false), write(ending, 20, 200, 1, false), ReadGrowthTest::loop);
    }

    /** At either size, the steps are more than a reader keeps of a single pass. */
    @ParameterizedTest
    @ValueSource(strings = {".bp", ".h5"})
    void theSameLoopOnALongRun(String ending) {
        assertLinear(write(ending, 300, 10, 1, false), write(ending, 300, 100, 1, false), ReadGrowthTest::loop);
    }

    private static void loop(Path dataset) {
        try (ReadEngine in = io().openReader(dataset)) {
            for (Variable<?> variable : in.variables()) {
                for (long step : in.steps(variable)) {
                    // An assertion for every get would allocate more than the get.
                    long[] values = (long[]) in.get(variable, Selection.all().atStep(step));
                    if (values.length != 2 || values[0] != step || values[1] != step) {
                        throw new AssertionError(variable + " is " + Arrays.toString(values) + " at step " + step);
                    }
                }
            }
        }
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

    @ParameterizedTest
    @ValueSource(strings = {".bp", ".h5"})
    void listingTheVariables(String ending) {
        assertLinear(write(ending, 200, 3, 1, false), write(ending, 2000, 3, 1, false), dataset -> {
            try (ReadEngine in = io().openReader(dataset)) {
                assertThat(in.variables()).hasSize(3);
            }
        });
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

    @Test
    void olderFormatsShareCallsAndFindNewAttributesToo() {
        Python.run(Tools.ADIOS2, 1, "older/write_many.py", folder);
        for (String format : List.of("BP4", "BP3")) {
            Work work = count(folder.resolve(format + "-1-1000.bp"), dataset -> {
                try (ReadEngine in = io().openReader(dataset)) {
                    assertThat(in.get(in.variable("v", INT64), Selection.all()))
                            .isEqualTo(LongStream.range(0, 16_000).toArray());
                }
            });
            assertThat(work.calls).as(format).isLessThan(50);
            assertLinear(folder.resolve(format + "-30-1.bp"), folder.resolve(format + "-300-1.bp"), dataset -> {
                try (ReadEngine in = io().openReader(dataset)) {
                    List<String> changed = new ArrayList<>();
                    for (long step = 0; step < in.stepCount(); step++) {
                        changed.addAll(in.changedAttributes(step - 1, step).keySet());
                    }
                    assertThat(changed)
                            .isEqualTo(LongStream.range(0, in.stepCount())
                                    .mapToObj(step -> "time" + step)
                                    .toList());
                }
            });
        }
    }

    private static long allocatedByAllThreads() {
        try {
            return (long) ManagementFactory.getPlatformMBeanServer()
                    .getAttribute(new ObjectName(ManagementFactory.THREAD_MXBEAN_NAME), "TotalThreadAllocatedBytes");
        } catch (JMException e) {
            throw new AssertionError(e);
        }
    }

    /** Returns one of Linux's counts of this process's reads. */
    private static long countedByLinux(String name) {
        try {
            return Files.readAllLines(PROCESS_IO).stream()
                    .filter(line -> line.startsWith(name + ": "))
                    .mapToLong(line -> Long.parseLong(line.substring(name.length() + 2)))
                    .findFirst()
                    .orElseThrow();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The commands take names and not paths, and convert runs its rank on another thread, so the whole process is counted. */
    private static Work countInProcess(Path dataset, Consumer<Path> command) {
        Work before = new Work(allocatedByAllThreads(), countedByLinux("syscr"), countedByLinux("rchar"));
        command.accept(dataset);
        return new Work(
                allocatedByAllThreads() - before.allocated,
                countedByLinux("syscr") - before.calls,
                countedByLinux("rchar") - before.bytesRead);
    }

    private static void assertCommandIsLinear(Path small, Path large, Consumer<Path> command) {
        assumeTrue(Files.exists(PROCESS_IO), "counting a command's reads needs Linux");
        command.accept(small);
        assertLinear(countInProcess(small, command), countInProcess(large, command));
    }
}
