package org.jadios.tests.scale;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.DamagedException;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.storage.SimulatedHost;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A writer's work, counted in allocated bytes and in calls to the storage, grows no faster than its job. */
@Tag("slow")
class WriterGrowthTest {
    private final SimulatedHost host = SimulatedHost.start(1);

    @TempDir
    Path dir;

    private record Work(long bytes, long calls) {
        void assertAtMost(int times, Work smaller) {
            assertThat(bytes).as("allocated bytes").isLessThanOrEqualTo(times * smaller.bytes);
            assertThat(calls).as("calls").isPositive().isLessThanOrEqualTo(times * smaller.calls);
        }
    }

    private Work count(Runnable job) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long calls = host.calls();
        long bytes = threads.getCurrentThreadAllocatedBytes();
        job.run();
        return new Work(threads.getCurrentThreadAllocatedBytes() - bytes, host.calls() - calls);
    }

    private static AdiosIO io() {
        AdiosIO io = Adios.create().declareIO("growth");
        io.setParameter("Durability", "None");
        return io;
    }

    /** Appends steps that each hold their own number. One attribute stays the same, and except in netCDF one changes in every step. */
    private static void append(Path dataset, int steps) {
        AdiosIO io = io();
        Variable<long[]> number = io.defineVariable("number", DataType.INT64, Shape.global(1));
        io.defineAttribute("unit", DataType.STRING, "s");
        try (WriteEngine out = io.openAppender(dataset)) {
            for (int i = 0; i < steps; i++) {
                long step = out.beginStep();
                io.defineAttribute("newest", DataType.INT64, newest(dataset, step));
                out.put(number, new long[] {step});
                out.endStep();
            }
        }
    }

    private static long newest(Path dataset, long step) {
        return dataset.toString().endsWith(".nc") ? 0 : step;
    }

    /** Returns the median of five appends, since HDF5 stores the steps' names again each time that their number doubles. */
    private Work oneAppendAfter(int steps, String name) {
        Path dataset = dir.resolve(steps + name);
        for (int done = 0; done < steps; done += 10) {
            append(dataset, 10);
        }
        long[] bytes = new long[5];
        long[] calls = new long[5];
        for (int i = 0; i < bytes.length; i++) {
            Work work = count(() -> append(host.mount(dataset), 1));
            bytes[i] = work.bytes;
            calls[i] = work.calls;
        }
        assertHasSteps(dataset, steps + bytes.length);
        Arrays.sort(bytes);
        Arrays.sort(calls);
        return new Work(bytes[2], calls[2]);
    }

    private static void assertHasSteps(Path dataset, int steps) {
        try (ReadEngine in = Adios.open(dataset)) {
            assertThat(in.get(
                            in.variable("number", DataType.INT64),
                            Selection.all().overSteps(0, steps)))
                    .isEqualTo(LongStream.range(0, steps).toArray());
            for (long step : new long[] {steps - 1, 0, 1, steps / 2, steps - 2}) {
                assertThat(in.attributes(step).get("newest").values()).isEqualTo(List.of(newest(dataset, step)));
                assertThat(in.attributes(step).get("unit").values()).isEqualTo(List.of("s"));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"run.bp", "run.h5", "run.nc"})
    void anAppendCostsLittleMoreAfterTenTimesTheSteps(String name) {
        Work after300 = oneAppendAfter(300, name);
        oneAppendAfter(3000, name).assertAtMost(3, after300);
    }

    @ParameterizedTest
    @ValueSource(strings = {"run.bp", "run.h5", "plain.vtkhdf"})
    void aNewAttributeInEachStepCostsTheSameEachTime(String name) {
        Work few = count(() -> writeNewAttributes(host.mount(dir.resolve("few" + name)), 400));
        count(() -> writeNewAttributes(host.mount(dir.resolve(name)), 4000)).assertAtMost(15, few);
        try (ReadEngine in = Adios.open(dir.resolve(name))) {
            assertThat(in.attributes(3999)).hasSize(4000);
        }
    }

    private static void writeNewAttributes(Path dataset, int steps) {
        AdiosIO io = io();
        Variable<long[]> number = io.defineVariable("number", DataType.INT64, Shape.global(1));
        try (WriteEngine out = io.openWriter(dataset)) {
            for (int i = 0; i < steps; i++) {
                long step = out.beginStep();
                io.defineAttribute("/data/" + 100 * step + "/time", DataType.INT64, step);
                // In the Plain layout, a variable is in one step only.
                if (step == 0 || !dataset.toString().endsWith(".vtkhdf")) {
                    out.put(number, new long[] {step});
                }
                out.endStep();
            }
        }
    }

    @Test
    void aDeferredBlockCostsNeitherACallNorMoreThanItsPlaceInTheTables() {
        int blocks = 32_768;
        AdiosIO io = io();
        io.setParameter("Threads", "1");
        Variable<double[]> array = io.defineVariable("array", DataType.FLOAT64, Shape.global(16L * blocks));
        Box[] boxes = new Box[blocks];
        Arrays.setAll(boxes, block -> Box.of(16L * block, 16));
        double[] values = new double[16];
        Consumer<WriteEngine> step = out -> {
            out.beginStep();
            for (Box box : boxes) {
                out.putDeferred(array, box, values);
            }
            out.endStep();
        };
        try (WriteEngine out = io.openWriter(host.mount(dir.resolve("calls.bp")))) {
            assertThat(count(() -> step.accept(out)).calls).isBetween(1L, 40L);
        }
        // The simulated host copies what is written, and the tables of the first step are reused.
        try (WriteEngine out = io.openWriter(dir.resolve("bytes.bp"))) {
            step.accept(out);
            assertThat(count(() -> step.accept(out)).bytes / blocks).isLessThan(32);
        }
    }

    /** The HDF5 library searches the tree of links by name, so it notices a link that was put into the wrong node. */
    @Test
    void h5pyFindsEveryStepOfManyAppends() {
        Path python = Tools.hdf5("python");
        Path dataset = dir.resolve("run.h5");
        for (int steps : new int[] {300, 1, 7, 250, 1, 600, 1, 40}) {
            append(dataset, steps);
        }
        String script = "import h5py, sys; f = h5py.File(sys.argv[1]);"
                + " print(len(f), sum(f[f'Step{i}/number'][0] == i for i in range(1200)))";
        assertThat(Command.run(python, "-c", script, dataset).checkedOut()).isEqualTo("1200 1200\n");
    }

    /** An append to a long run reads few of the links, so damage to the others must not cost the steps that it adds. */
    @Test
    void aDamagedNodeOfLinksThatAnAppendDidNotReadCostsNoStep() throws IOException {
        Path dataset = dir.resolve("run.h5");
        append(dataset, 600);
        // Of the nodes that were written up to step 300, those that are still in use lie off the way to new steps.
        byte[] bytes = Files.readAllBytes(dataset);
        String text = new String(bytes, StandardCharsets.ISO_8859_1);
        for (int at = text.indexOf("SNOD", bytes.length / 4);
                at < bytes.length / 3;
                at = text.indexOf("SNOD", at + 1)) {
            bytes[at] = 0;
        }
        Files.write(dataset, bytes);
        append(dataset, 3);
        assertThatThrownBy(() -> Adios.open(dataset))
                .isInstanceOf(DamagedException.class)
                .hasMessageContaining("A repair would keep all 603 steps");
        io().planRepair(dataset).apply();
        append(dataset, 2);
        assertHasSteps(dataset, 605);
    }
}
