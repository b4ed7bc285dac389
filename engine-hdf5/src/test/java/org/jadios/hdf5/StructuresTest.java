package org.jadios.hdf5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.DataType.FLOAT64;
import static org.jadios.DataType.INT32;
import static org.jadios.DataType.INT8;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.Value;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.tests.steps.NativeJudge;
import org.jadios.tests.steps.Steps;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The HDF5 library reads the trees and heaps that we encode, at the sizes where their nodes split. */
class StructuresTest {
    @TempDir
    Path dir;

    private static void appendTimes(Path file, String options, int steps) {
        AdiosIO io = Steps.io("Durability=None " + options);
        Value<Double> time = io.defineValue("time", FLOAT64);
        try (WriteEngine out = io.openAppender(file)) {
            for (int i = 0; i < steps; i++) {
                out.put(time, (double) out.beginStep());
                out.endStep();
            }
        }
    }

    private static void assertTimes(Path file, int steps, int otherLinks) {
        try (NativeJudge judge = NativeJudge.reading(file)) {
            assertThat(judge.attribute("/", "NumSteps")).containsExactly(steps);
            assertThat(judge.linkCount("/")).isEqualTo(steps + otherLinks);
            for (int step = 0; step < steps; step++) {
                assertThat(judge.read("Step" + step + "/time")).containsExactly(step);
            }
        }
        try (ReadEngine in = Adios.open(file)) {
            assertThat(in.get(in.variable("time", FLOAT64), Selection.all().overSteps(0, in.stepCount())))
                    .isEqualTo(IntStream.range(0, steps).asDoubleStream().toArray());
        }
    }

    @Test
    void theRootGrowsOverAppendsAndIsCutBack() {
        Path file = dir.resolve("long.h5");
        int total = 0;
        for (int steps : new int[] {1, 31, 1, 1, 100, 2000, 1200}) {
            appendTimes(file, "", steps);
            total += steps;
            assertTimes(file, total, 0);
        }
        appendTimes(file, "AppendAfterSteps=3000", 2);
        assertTimes(file, 3002, 0);
        appendTimes(file, "AppendAfterSteps=5", 1);
        assertTimes(file, 6, 0);
    }

    @Test
    void neitherAStepNorAnAppendCostsMoreInALongFile() {
        Path file = dir.resolve("long.h5");
        appendTimes(file, "", 5000);
        long size = file.toFile().length();
        assertThat(size / 5000).isLessThan(3000);
        for (int i = 0; i < 10; i++) {
            appendTimes(file, "", 1);
        }
        assertThat((file.toFile().length() - size) / 10).isLessThan(4000);
    }

    @Test
    void theLibraryCanAddAndDeleteLinksBetweenOurAppends() {
        Path file = dir.resolve("edited.h5");
        Random random = new Random(1);
        List<String> added = new ArrayList<>();
        for (int round = 0; round < 6; round++) {
            appendTimes(file, "", 120);
            try (NativeJudge owner = NativeJudge.editing(file)) {
                for (int i = 0; i < 40 && !added.isEmpty(); i++) {
                    owner.delete(added.remove(random.nextInt(added.size())));
                }
                for (int i = 0; i < (round % 2 == 0 ? 60 : 1); i++) {
                    added.add("Step" + random.nextInt(100) + " note " + round + " " + i);
                    owner.createGroup(added.get(added.size() - 1));
                }
            }
            assertTimes(file, 120 * (round + 1), added.size());
        }
    }

    /** 257 no longer fit in the header, and the index gains its second and third level at about 570 and 10,000. */
    @ParameterizedTest
    @ValueSource(ints = {256, 257, 600, 12_000})
    void manyAttributesAreStoredOnceAndFoundByName(int count) {
        Path file = dir.resolve("attributes.h5");
        AdiosIO io = Steps.io("");
        for (int i = 0; i < count; i++) {
            io.defineAttribute("a" + i, INT32, i);
        }
        try (WriteEngine out = io.openWriter(file)) {
            for (int step = 0; step < 200; step++) {
                out.beginStep();
                out.endStep();
            }
        }
        assertThat(file.toFile().length()).isLessThan(200 * 4000 + count * 300L);
        try (NativeJudge owner = NativeJudge.editing(file)) {
            owner.addAttribute("/", "mine", 0.5);
        }
        appendTimes(file, "", 1);
        try (NativeJudge judge = NativeJudge.reading(file)) {
            assertThat(judge.attributeCount("/")).isEqualTo(count + 2);
            assertThat(judge.attribute("/", "NumSteps")).containsExactly(201);
            assertThat(judge.attribute("/", "mine")).containsExactly(0.5);
            for (int i = 0; i < count; i += 1 + count / 600) {
                assertThat(judge.attribute("/", "a" + i)).containsExactly(i);
            }
        }
        try (ReadEngine in = Adios.open(file)) {
            assertThat(in.attributes(200)).hasSize(count + 1);
        }
    }

    /** The larger size does not fit in a block of the heap. */
    @ParameterizedTest
    @ValueSource(ints = {10_000, 2_200_000})
    void largeAttributesAreWhole(int length) {
        Path file = dir.resolve("large.h5");
        double[] values = IntStream.range(0, length).asDoubleStream().toArray();
        AdiosIO io = Steps.io("Durability=None");
        io.defineArrayAttribute("first", FLOAT64, values);
        try (WriteEngine out = io.openWriter(file)) {
            out.beginStep();
            out.endStep();
            io.defineArrayAttribute("later", FLOAT64, values);
            out.beginStep();
            out.endStep();
        }
        try (NativeJudge judge = NativeJudge.reading(file);
                ReadEngine in = Adios.open(file)) {
            assertThat(judge.attribute("/", "first")).isEqualTo(values);
            assertThat(judge.attribute("Step1", "later")).isEqualTo(values);
            assertThat(in.attributes(1).get("later").array(FLOAT64)).isEqualTo(values);
        }
    }

    /** A node has 64 children. Every ninth chunk of this sparse array is written. */
    @ParameterizedTest
    @ValueSource(ints = {1, 64, 65, 4097})
    void everyChunkIsFound(int chunks) {
        Path file = dir.resolve("chunks.h5");
        int columns = 4096;
        int rows = 9 * 4100;
        AdiosIO io = Steps.io("Durability=None Deflate=v");
        Variable<byte[]> v = io.defineVariable("v", INT8, Shape.global(rows, columns));
        try (WriteEngine out = io.openWriter(file)) {
            out.beginStep();
            for (int i = 0; i < chunks; i++) {
                out.put(v, Box.of(new long[] {9L * i, 5}, new long[] {1, 1}), new byte[] {(byte) (1 + i % 100)});
            }
            out.endStep();
        }
        double[] expected = new double[rows];
        for (int i = 0; i < chunks; i++) {
            expected[9 * i] = 1 + i % 100;
        }
        try (NativeJudge judge = NativeJudge.reading(file)) {
            assertThat(judge.readColumn("Step0/v", rows, 5)).isEqualTo(expected);
        }
        assertThat(io.verify(file).damage()).isEmpty();
    }

    @Test
    void aVariablesAttributeIsOnItsDatasetWhileItHasItsFirstValue() {
        Path file = dir.resolve("unit.h5");
        for (int step = 0; step < 4; step++) {
            AdiosIO io = Steps.io("");
            io.defineAttribute("T/scale", FLOAT64, step == 2 ? 2.0 : 1.0);
            try (WriteEngine out = io.openAppender(file)) {
                out.beginStep();
                out.put(io.defineValue("T", FLOAT64), 273.0);
                out.endStep();
            }
        }
        try (NativeJudge judge = NativeJudge.reading(file)) {
            assertThat(judge.attribute("Step1/T", "scale")).containsExactly(1);
            assertThat(IntStream.range(0, 4).mapToLong(step -> judge.attributeCount("Step" + step + "/T")))
                    .containsExactly(1L, 1L, 0L, 0L);
        }
    }
}
