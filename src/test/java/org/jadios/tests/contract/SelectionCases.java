package org.jadios.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.DataType.FLOAT64;
import static org.jadios.DataType.INT32;
import static org.jadios.DataType.INT8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jadios.AdiosException;
import org.jadios.Block;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.Memory;
import org.jadios.ReadBatch;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.ThreadRanks;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.tests.contract.model.Elements;

/** Boxes, blocks, shares and batches; holes and overlaps; sizes beyond 32 bits. */
class SelectionCases extends Cases {
    @Case
    void aSelectionOutsideNamesTheValidRange() {
        Variable<int[]> v = define("v", INT32, Shape.global(4));
        write(out -> {
            out.put(v, Box.of(0, 1), count(0, 1));
            out.put(v, Box.of(1, 3), count(1, 3));
        });
        try (ReadEngine in = read()) {
            Box beyond = Box.of(2, 50);
            refused(UsageException.class, () -> in.get(v, Selection.box(beyond)), "'v'", beyond, "[4]", "step 0", path);
            refused(UsageException.class, () -> in.get(v, Selection.box(Box.of(1L << 32, 1))), "[4]");
            refused(UsageException.class, () -> in.get(v, Selection.box(Box.ofCount(2, 2))), "[4]");
            refused(UsageException.class, () -> in.get(v, Selection.block(2)), "'v'", "block 2", "0 to 1");
            refused(UsageException.class, () -> in.get(v, Selection.block(1, Box.of(1, 3))), "'v'", "[3]");
            refused(UsageException.class, () -> in.resolve(v, Selection.box(beyond)), "[4]");
            assertThat(in.get(v, Selection.box(Box.of(4, 0)))).isEmpty();
            assertThat(in.get(v, Selection.block(1, Box.of(1, 2)))).containsExactly(2, 3);
            assertThat(in.resolve(v, Selection.all())).isEqualTo(Box.of(0, 4));
        }
    }

    @Case
    void holesAreZeroOrAFillValueOrAnError() {
        Variable<int[]> v = define("v", INT32, Shape.global(2, 3));
        Box written = Box.of(new long[] {0, 1}, new long[] {2, 1});
        write(out -> out.put(v, count(1, 6)), out -> out.put(v, written, new int[] {0, 8}));
        try (ReadEngine in = read()) {
            int[] reused = in.get(v, at(0).failOnHoles());
            in.get(v, at(1), reused);
            assertThat(reused).containsExactly(0, 0, 0, 0, 8, 0);
            assertThat(in.get(v, at(1).fillHolesWith(-1))).containsExactly(-1, 0, -1, -1, 8, -1);
            assertThat(in.get(v, Selection.all().fillHolesWith(-1).overSteps(0, 2)))
                    .containsExactly(1, 2, 3, 4, 5, 6, -1, 0, -1, -1, 8, -1);
            assertThat(in.get(v, Selection.box(written).atStep(1).failOnHoles()))
                    .containsExactly(0, 8);
            ByteBuffer bigEndian = ByteBuffer.allocate(24);
            in.get(v, at(1).fillHolesWith(258), Memory.ofBytes(bigEndian));
            assertThat(List.of(bigEndian.getInt(0), bigEndian.getInt(16))).containsExactly(258, 8);
            refused(AdiosException.class, () -> in.get(v, at(1).failOnHoles()), "'v'", "step 1", path);
            refused(UsageException.class, () -> in.get(v, at(1).fillHolesWith(0.5)), "'v'", "Integer");
        }
    }

    @Case
    void stridesTakeEveryNthElementOfAnyBlocks() {
        long[] shape = {23, 9, 700};
        Variable<int[]> v = define("v", INT32, Shape.global(shape));
        Random random = new Random(setup.seed());
        write(out -> {
            for (int block = 0; block < 12; block++) {
                Box box = randomBox(random, shape);
                out.put(v, box, count(block * 1_000_000, (int) box.elementCount()));
            }
        });
        try (ReadEngine in = read()) {
            for (int round = 0; round < 40; round++) {
                Selection dense = (round % 8 == 0 ? Selection.block(11) : Selection.box(randomBox(random, shape)))
                        .fillHolesWith(-1);
                long[] strides = {1 + random.nextInt(4), round % 5 == 0 ? Long.MAX_VALUE : 2, 1L << random.nextInt(9)};
                long[] count = in.resolve(v, dense).count();
                int[] all = in.get(v, dense);
                int[] expected = IntStream.range(0, all.length)
                        .filter(i -> i / (count[1] * count[2]) % strides[0] == 0
                                && i / count[2] % count[1] % strides[1] == 0
                                && i % count[2] % strides[2] == 0)
                        .map(i -> all[i])
                        .toArray();
                assertThat(in.get(v, dense.strided(strides)))
                        .as("%s", dense.strided(strides))
                        .isEqualTo(expected);
            }
            refused(UsageException.class, () -> in.get(v, Selection.all().strided(2)), "'v'", "[2]", "3 dimensions");
            refused(UsageException.class, () -> Selection.all().strided(1, 0, 1), "at least 1");
        }
    }

    private static Box randomBox(Random random, long[] shape) {
        long[] start = Arrays.stream(shape).map(random::nextLong).toArray();
        long[] count = new long[shape.length];
        Arrays.setAll(count, d -> 1 + random.nextLong(shape[d] - start[d]));
        return Box.of(start, count);
    }

    @Case
    void stridesPassOverHolesAndApplyToStrings() {
        Variable<int[]> v = define("v", INT32, Shape.global(5));
        Variable<String[]> names = define("names", DataType.STRING, Shape.global(5));
        write(out -> {
            out.put(v, Box.of(0, 1), count(7, 1));
            out.put(v, Box.of(3, 2), count(8, 2));
            out.put(names, Box.of(1, 4), new String[] {"b", "c", "d", "e"});
        });
        try (ReadEngine in = read()) {
            assertThat(in.get(v, Selection.all().strided(3).failOnHoles())).containsExactly(7, 8);
            refused(
                    UsageException.class,
                    () -> in.get(v, Selection.all().strided(2).failOnHoles()),
                    "hole");
            assertThat(in.get(names, Selection.all().strided(2).fillHolesWith("-")))
                    .containsExactly("-", "c", "e");
        }
    }

    @Case
    void aVariableIsReadOverJustTheStepsThatHaveIt() {
        Variable<int[]> v = define("v", INT32, Shape.global(2));
        Variable<String[]> names = define("names", DataType.STRING, Shape.global(1));
        write(
                out -> out.put(names, new String[] {"a"}),
                out -> out.put(v, count(1, 2)),
                out -> out.put(names, new String[] {"b"}),
                out -> out.put(v, count(3, 2)));
        try (ReadEngine in = read()) {
            Selection written = Selection.all().overWrittenSteps();
            assertThat(in.get(v, written)).containsExactly(1, 2, 3, 4);
            assertThat(in.getUnpacked(v, written.strided(2))).containsExactly(1, 3);
            assertThat(in.get(names, written)).containsExactly("a", "b");
            assertThat(in.get(v, Selection.all().overSteps(2, 2).overWrittenSteps()))
                    .containsExactly(3, 4);
            refused(AdiosException.class, () -> in.get(v, at(2).overWrittenSteps()), "'v'", "steps 1, 3");
            refused(
                    UsageException.class,
                    () -> in.get(v, Selection.all().overSteps(2, 3).overWrittenSteps()),
                    "no step 4");
        }
    }

    @Case
    void blocksSayWhetherTheyHaveNaN() {
        Variable<double[]> global = define("global", FLOAT64, Shape.global(3, 5000));
        Variable<double[]> local = define("local", FLOAT64, Shape.local());
        double[][] rows = new double[3][5000];
        rows[1][4321] = Double.NaN;
        Arrays.fill(rows[2], Double.NaN);
        write(out -> {
            for (int row = 0; row < 3; row++) {
                out.put(global, Box.of(new long[] {row, 0}, new long[] {1, 5000}), rows[row]);
                out.putDeferred(local, Box.ofCount(5000), rows[row]);
            }
        });
        try (ReadEngine in = read()) {
            for (Variable<?> v : List.of(global, local)) {
                List<Block> blocks = in.blocks(v, 0);
                assertThat(blocks).extracting(Block::mayHaveNaN).containsExactly(false, true, true);
                assertThat(blocks).allMatch(Block::isMinMaxExact);
                assertThat(blocks.get(2).minMax()).isEmpty();
            }
            assertThat(in.blocks(local, 0).get(1).box()).isEqualTo(Box.ofCount(5000));
        }
    }

    @Case
    void overlapsDoNotHideAHoleOfTheirOwnSize() {
        Variable<int[]> v = define("v", INT32, Shape.global(6));
        write(out -> {
            out.put(v, Box.of(0, 3), count(1, 3));
            out.put(v, Box.of(2, 3), count(11, 3));
        });
        try (ReadEngine in = read()) {
            int[] reused = count(90, 6);
            in.get(v, Selection.all(), reused);
            assertThat(reused).containsExactly(1, 2, 11, 12, 13, 0);
            refused(AdiosException.class, () -> in.get(v, Selection.all().failOnHoles()), "'v'");
        }
    }

    @Case(ranks = 4)
    void theLaterOfOverlappingBlocksWins() {
        int piece = 150_000;
        Variable<int[]> v = define("v", INT32, Shape.global((comm.size() + 1L) * piece));
        int[] mine = new int[2 * piece];
        Arrays.fill(mine, rank + 1);
        write(out -> {
            // The order is that of the ranks and their puts, not that in which the bytes reach the file.
            for (int turn = comm.size() - 1; turn >= 0; turn--) {
                if (turn == rank) {
                    out.putDeferred(v, Box.of((long) rank * piece, mine.length), mine);
                    out.put(v, Box.of((long) rank * piece, 1), new int[] {-rank - 1});
                }
                comm.barrier();
            }
        });
        int[] expected = new int[(comm.size() + 1) * piece];
        Arrays.setAll(expected, i -> Math.min(i / piece + 1, comm.size()));
        IntStream.range(0, comm.size()).forEach(r -> expected[r * piece] = -r - 1);
        try (ReadEngine in = read()) {
            Elements.assertSame(in.get(v, Selection.all()), expected, () -> "v");
            assertThat(in.get(v, Selection.block(2 * rank + 1))).containsExactly(-rank - 1);
            Selection overwritten = Selection.block(2 * rank);
            if (setup.isHdf5()) {
                refused(UnsupportedException.class, () -> in.get(v, overwritten), "'v'", "overlap");
            } else {
                Elements.assertSame(in.get(v, overwritten), mine, () -> "an overwritten block");
            }
        }
    }

    @Case
    void sharesCutEveryKindAtTheSameRows() {
        Variable<int[]> global = define("global", INT32, Shape.global(7, 2));
        Variable<int[]> joined = define("joined", INT32, Shape.joinedRows(2));
        Variable<int[]> local = define("local", INT32, Shape.local());
        Variable<int[]> ragged = define("ragged", INT32, Shape.local());
        write(out -> {
            out.put(global, count(0, 14));
            for (Variable<int[]> v : List.of(joined, local)) {
                out.put(v, Box.ofCount(5, 2), count(0, 10));
                out.put(v, Box.ofCount(0, 2), new int[0]);
                out.put(v, Box.ofCount(2, 2), count(10, 4));
            }
            out.put(ragged, Box.ofCount(1, 2), new int[2]);
            out.put(ragged, Box.ofCount(1, 3), new int[3]);
        });
        try (ReadEngine in = read()) {
            for (Variable<int[]> v : List.of(global, joined, local)) {
                assertThat(in.get(v, Selection.share(0, 3))).isEqualTo(count(0, 6));
                assertThat(in.get(v, Selection.share(1, 3))).isEqualTo(count(6, 4));
                assertThat(in.get(v, Selection.share(1, 2))).isEqualTo(count(8, 6));
                assertThat(in.get(v, Selection.share(8, 9))).isEmpty();
                assertThat(in.resolve(v, Selection.share(2, 3)))
                        .isEqualTo(Box.of(new long[] {5, 0}, new long[] {2, 2}));
            }
            refused(UsageException.class, () -> in.get(ragged, Selection.share(0, 1)), "'ragged'");
        }
    }

    @Case
    void aBatchRunsOnce() {
        Variable<int[]> v = define("v", INT32, Shape.global(4));
        write(out -> out.put(v, count(0, 4)), out -> out.put(v, count(4, 4)));
        try (ReadEngine in = read()) {
            ReadBatch batch = in.batch();
            Supplier<int[]> both = batch.add(v, Selection.box(Box.of(1, 2)).overSteps(0, 2));
            int[] exact = new int[4];
            int[] roomy = count(20, 6);
            batch.add(v, at(1), exact);
            batch.add(v, at(0), Memory.of(roomy).first(4));
            refused(UsageException.class, both::get, "run");
            batch.run();
            assertThat(both.get()).containsExactly(1, 2, 5, 6);
            assertThat(exact).containsExactly(4, 5, 6, 7);
            assertThat(roomy).containsExactly(0, 1, 2, 3, 24, 25);
            refused(UsageException.class, batch::run, "run");
            refused(UsageException.class, () -> batch.add(v, at(0)), "run");
            in.batch().run();
        }
    }

    @Case
    void indicesPass32Bits() {
        long far = 5_000_000_000L;
        Variable<byte[]> line = define("line", INT8, Shape.global(far + 3));
        Variable<byte[]> plane = define("plane", INT8, Shape.global(70_000, 70_000));
        Box corner = Box.of(new long[] {69_998, 69_998}, new long[] {2, 2});
        write(out -> {
            out.put(line, Box.of(far, 3), new byte[] {1, 2, 3});
            out.put(plane, corner, new byte[] {1, 2, 3, 4});
        });
        try (ReadEngine in = read()) {
            assertThat(in.shape(line, 0)).containsExactly(far + 3);
            assertThat(in.get(line, Selection.box(Box.of(far - 1, 3)))).containsExactly(0, 1, 2);
            assertThat(in.get(line, Selection.box(Box.of(far - (1L << 32), 3)))).containsExactly(0, 0, 0);
            assertThat(in.get(plane, Selection.box(corner))).containsExactly(1, 2, 3, 4);
            refused(AdiosException.class, () -> in.get(line, Selection.all()), "'line'", far + 3);
            refused(AdiosException.class, () -> in.get(plane, Selection.all()), "'plane'");
        }
    }

    @Case
    void sizesThatOverflowAreRefused() {
        Variable<double[]> v = define("v", FLOAT64, Shape.local());
        try (WriteEngine out = io.openWriter(path)) {
            out.beginStep();
            refused(
                    AdiosException.class,
                    () -> out.putPieces(v, Box.ofCount(1L << 61), (piece, bytes) -> {
                        throw new AssertionError("A block of 2^64 bytes was begun");
                    }),
                    "'v'");
            refused(AdiosException.class, out::endStep, "'v'");
            out.beginStep();
            refused(UsageException.class, () -> out.put(v, Box.ofCount((1L << 32) + 2), new double[2]), "'v'");
            refused(AdiosException.class, out::endStep, "'v'");
        }
    }

    @Case
    void thirtyTwoDimensionsWork() {
        long[] extents = new long[Box.MAX_DIMENSIONS];
        Arrays.setAll(extents, d -> d % 10 == 1 ? 2 : 1);
        Variable<int[]> v = define("v", INT32, Shape.global(extents));
        write(out -> out.put(v, count(0, 16)));
        try (ReadEngine in = read()) {
            extents[31] = 1;
            assertThat(in.get(v, Selection.box(Box.ofCount(extents)))).containsExactly(0, 2, 4, 6, 8, 10, 12, 14);
        }
    }

    @Case
    void threadsShareOneReader() {
        Variable<int[]> v = define("v", INT32, Shape.global(50_000));
        write(IntStream.range(0, 8)
                .<Puts>mapToObj(step -> out -> out.put(v, count(step, 50_000)))
                .toArray(Puts[]::new));
        try (ReadEngine in = read()) {
            ThreadRanks.run(4, thread -> {
                Random random = new Random(thread.rank());
                for (int i = 0; i < 40; i++) {
                    int step = random.nextInt(8);
                    int start = random.nextInt(40_000);
                    int[] actual = in.get(v, Selection.box(Box.of(start, 9000)).atStep(step));
                    Elements.assertSame(actual, count(step + start, 9000), () -> "step " + step);
                }
            });
        }
    }

    @Case
    void anInterruptedThreadLeavesASharedReaderUsable() {
        Variable<int[]> v = define("v", INT32, Shape.global(200_000));
        int steps = 12;
        write(IntStream.range(0, steps)
                .<Puts>mapToObj(step -> out -> out.put(v, count(step, 200_000)))
                .toArray(Puts[]::new));
        try (ReadEngine in = read()) {
            ThreadRanks.run(3, thread -> {
                for (int i = 0; i < 2 * steps; i++) {
                    int step = (i + 4 * thread.rank()) % steps;
                    if (thread.rank() == 0) {
                        Thread.currentThread().interrupt();
                        try {
                            Elements.assertSame(in.get(v, at(step)), count(step, 200_000), () -> "step " + step);
                        } catch (AdiosException e) {
                            assertThat(e)
                                    .isExactlyInstanceOf(AdiosException.class)
                                    .hasMessageContaining("interrupted");
                        }
                        assertThat(Thread.interrupted()).isTrue();
                    }
                    Elements.assertSame(in.get(v, at(step)), count(step, 200_000), () -> "step " + step);
                }
            });
        }
    }
}
