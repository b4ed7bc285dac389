package org.jadios.tests.codec;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Block;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.MinMax;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.ThreadRanks;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.tests.support.Log;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Random arrays with zfp, from several ranks and over an append: every element keeps its bound, holes are zero, and each
 * block's min/max are those of what is read.
 */
@Timeout(600)
class LossyPropertyTest {
    private static final int ARRAYS = Boolean.getBoolean("thorough") ? 1500 : 60;
    private static final int RANKS = 3;
    private static final double[] ODD = {Double.NaN, Double.POSITIVE_INFINITY, -1e36, 1e-42, -0.0};

    /** An array of one to five dimensions, cut into slabs of which some are left out. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Case(
            String name, boolean single, long[] shape, List<Box> boxes, double[] values, String mode, Number setting) {
        static Case random(int seed) {
            Random random = new Random(seed);
            random.nextLong();
            int ndim = 1 + random.nextInt(5);
            int most = (int) Math.pow(seed % 20 == 0 ? 1e6 : 3000, 1.0 / ndim);
            long[] shape = random.longs(ndim, 1, Math.min(most, 200_000) + 2).toArray();
            boolean single = random.nextBoolean();
            double scale = Math.pow(10, random.nextInt(4) == 0 ? random.nextInt(-42, 36) : random.nextInt(-3, 6));
            double noise = random.nextBoolean() ? 1 : 0;
            double[] values = new double[(int) Box.ofCount(shape).elementCount()];
            Arrays.setAll(values, i -> scale * Math.max(0, Math.sin(i / 7.0) + noise * random.nextGaussian()));
            if (random.nextInt(3) == 0) {
                values[random.nextInt(values.length)] = ODD[random.nextInt(ODD.length)];
            }
            Arrays.setAll(values, i -> single ? (double) (float) values[i] : values[i]);
            List<Box> boxes = new ArrayList<>();
            int cut = random.nextInt(ndim);
            long[] start = new long[ndim];
            long[] count = shape.clone();
            for (; start[cut] < shape[cut]; start[cut] += count[cut]) {
                count[cut] = random.nextLong(1, shape[cut] - start[cut] + 1);
                if (boxes.isEmpty() || random.nextInt(8) > 0) {
                    boxes.add(Box.of(start, count));
                }
            }
            String mode = List.of("accuracy", "accuracy", "precision", "rate").get(random.nextInt(4));
            Number setting = switch (mode) {
                case "accuracy" -> scale * Math.pow(10, random.nextDouble(-9, 1));
                case "precision" -> random.nextInt(1, 31);
                default -> random.nextDouble(0.25, 20);
            };
            return new Case("a" + seed, single, shape, boxes, values, mode, setting);
        }

        DataType<?, ?> type() {
            return single ? DataType.FLOAT32 : DataType.FLOAT64;
        }

        /** Returns where the elements of a box lie in the array. */
        int[] places(Box box) {
            return IntStream.range(0, (int) box.elementCount())
                    .map(i -> {
                        long place = 0;
                        long stride = 1;
                        long rest = i;
                        for (int d = shape.length - 1; d >= 0; d--) {
                            place += (box.start(d) + rest % box.count(d)) * stride;
                            stride *= shape[d];
                            rest /= box.count(d);
                        }
                        return (int) place;
                    })
                    .toArray();
        }

        void put(AdiosIO io, WriteEngine out, int rank, int ranks) {
            Variable<?> variable = io.defineVariable(name, type(), Shape.global(shape));
            for (int i = rank; i < boxes.size(); i += ranks) {
                int[] places = places(boxes.get(i));
                int[] next = {0};
                out.putPieces(variable, boxes.get(i), (first, into) -> {
                    while (into.hasRemaining()) {
                        double value = values[places[next[0]++]];
                        if (single) {
                            into.putFloat((float) value);
                        } else {
                            into.putDouble(value);
                        }
                    }
                });
            }
        }

        double bound() {
            double largest = Arrays.stream(values)
                    .filter(Double::isFinite)
                    .map(Math::abs)
                    .max()
                    .orElse(0);
            return switch (mode) {
                case "accuracy" -> setting.doubleValue();
                case "precision" -> Math.max(Math.scalb(largest, 9 - setting.intValue()), single ? 1e-36 : 1e-304);
                default -> Double.MAX_VALUE;
            };
        }

        /** Returns whether any value changed. */
        boolean check(ReadEngine in, Variable<?> variable, long step) {
            double[] read = in.getAsDoubles(variable, Selection.all().atStep(step));
            double[] inHoles = read.clone();
            double bound = bound();
            boolean changed = false;
            assertThat(in.blocks(variable, step)).hasSameSizeAs(boxes);
            for (Block block : in.blocks(variable, step)) {
                DoubleSummaryStatistics range = new DoubleSummaryStatistics();
                for (int place : places(block.box())) {
                    if (Double.compare(read[place], values[place]) != 0) {
                        changed = true;
                        if (!(Math.abs(read[place] - values[place]) <= bound)) {
                            throw new AssertionError(name + ": " + values[place] + " reads as " + read[place]);
                        }
                    }
                    if (!Double.isNaN(read[place])) {
                        range.accept(read[place]);
                    }
                    inHoles[place] = 0;
                }
                if (range.getCount() > 0) {
                    MinMax stored = block.minMax().orElseThrow();
                    assertThat(List.of(
                                    stored.min().doubleValue() + 0.0,
                                    stored.max().doubleValue() + 0.0))
                            .as("min/max of %s at %s %s", name, mode, setting)
                            .containsExactly(range.getMin() + 0.0, range.getMax() + 0.0);
                }
            }
            assertThat(Arrays.mismatch(inHoles, new double[read.length]))
                    .as("holes of %s", name)
                    .isEqualTo(-1);
            return changed;
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.bp", "a.h5", "a.nc"})
    void boundsHolesAndMinMaxHold(String name, @TempDir Path folder) {
        Path dataset = folder.resolve(name);
        List<Case> cases = IntStream.range(0, ARRAYS).mapToObj(Case::random).toList();
        try (Log unused = new Log()) {
            for (int ranks : new int[] {RANKS, 1}) {
                ThreadRanks.run(ranks, comm -> {
                    AdiosIO io = Adios.create(comm).declareIO("sim");
                    io.setParameter("Durability", "None");
                    cases.forEach(one -> io.addOperation(one.name, "zfp", Map.of(one.mode, one.setting.toString())));
                    try (WriteEngine out = io.openAppender(dataset)) {
                        out.beginStep();
                        cases.forEach(one -> one.put(io, out, comm.rank(), ranks));
                        out.endStep();
                    }
                });
            }
        }
        try (ReadEngine in = Adios.open(dataset)) {
            for (long step = 0; step < 2; step++) {
                int lossy = 0;
                for (Case one : cases) {
                    lossy += one.check(in, in.variable(one.name, one.type()), step) ? 1 : 0;
                }
                assertThat(lossy).isGreaterThan(ARRAYS / 2);
            }
        }
    }
}
