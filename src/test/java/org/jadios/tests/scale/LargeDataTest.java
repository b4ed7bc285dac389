package org.jadios.tests.scale;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.DataType.INT64;
import static org.jadios.DataType.UINT8;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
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
import org.jadios.tests.contract.model.Elements;
import org.jadios.tests.interop.Adios2Script;
import org.jadios.tests.interop.Jadios;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sizes past 32 bits, and memory that does not grow with them. */
@Tag("slow")
class LargeDataTest {
    private static final long GIB = 1L << 30;

    /** The bytes of the large block repeat with this period, which no power of two shares a factor with. */
    private static final int PERIOD = 251;

    @TempDir
    Path folder;

    @Test
    void theFarEndOfAHugeBlockInAHugeShapeReadsBack() {
        Path dataset = folder.resolve("huge.bp");
        long shape = 7 * GIB;
        AdiosIO io = Jadios.io(Communicator.self());
        Variable<byte[]> v = io.defineVariable("v", UINT8, Shape.global(shape));
        byte[] pattern = new byte[(4 << 20) + PERIOD];
        IntStream.range(0, pattern.length).forEach(i -> pattern[i] = (byte) (i % PERIOD));
        try (WriteEngine out = io.openWriter(dataset)) {
            out.beginStep();
            // The first block pushes the end of the second past 4 GiB in the file.
            for (Box box : List.of(Box.of(0, GIB + 4096), Box.of(4 * GIB, 3 * GIB))) {
                out.putPieces(
                        v,
                        box,
                        (piece, bytes) -> bytes.put(
                                pattern, (int) ((box.start(0) + piece.start(0)) % PERIOD), bytes.remaining()));
            }
            out.endStep();
        }
        assertThat(dataset.resolve("data.0").toFile().length()).isGreaterThan(4 * GIB);
        try (ReadEngine in = Adios.open(dataset)) {
            assertThat(in.blocks(v, 0).get(1).box()).isEqualTo(Box.of(4 * GIB, 3 * GIB));
            for (long start : new long[] {4 * GIB, 6 * GIB - 5000, shape - 10_000}) {
                int phase = (int) (start % PERIOD);
                byte[] expected = Arrays.copyOfRange(pattern, phase, phase + 10_000);
                assertThat(in.get(v, Selection.box(Box.of(start, 10_000)))).isEqualTo(expected);
                assertThat(in.get(v, Selection.block(1, Box.of(start - 4 * GIB, 10_000))))
                        .isEqualTo(expected);
            }
        }
        assertAdios2Reads(dataset, shape - 6, LongStream.range(shape - 6, shape).map(i -> i % PERIOD));
    }

    private static void assertAdios2Reads(Path dataset, long start, LongStream six) {
        String expected = six.mapToObj(Long::toString).collect(Collectors.joining(" "));
        for (String release : Adios2Script.releases()) {
            assertThat(Command.run(Tools.adios2(release, "bpls"), "-d", dataset, "v", "-s", start, "-c", 6)
                            .checkedOut())
                    .contains(expected);
        }
    }

    @Test
    void fourRanksWriteTwoGigabytesInLittleMemory() {
        Path dataset = folder.resolve("step.bp");
        Command.run(Tools.java(BigStep.class, Tools.OPTIMISING, "-Xmx128m", "-XX:MaxDirectMemorySize=128m"), dataset)
                .checkedOut();
        assertThat(dataset.toFile().list((dir, name) -> name.startsWith("data.")))
                .containsExactly("data.0");
        long total = 4L * BigStep.BLOCKS * BigStep.LENGTH;
        try (ReadEngine in = Adios.open(dataset)) {
            Variable<long[]> v = in.variable("v", INT64);
            assertThat(in.shape(v, 0)).containsExactly(total);
            long[] slab = new long[BigStep.LENGTH];
            long[] expected = new long[BigStep.LENGTH];
            for (long start = 0; start < total; start += slab.length) {
                long first = start;
                Arrays.setAll(expected, i -> first + i);
                in.get(v, Selection.box(Box.of(start, slab.length)), slab);
                Elements.assertSame(slab, expected, () -> "the slab at " + first);
            }
        }
        assertAdios2Reads(dataset, total - 6, LongStream.range(total - 6, total));
    }

    /** Four ranks that share a subfile each put 64 blocks from one array of 8 MiB. */
    static final class BigStep {
        static final int BLOCKS = 64;
        static final int LENGTH = 1 << 20;

        private BigStep() {}

        public static void main(String[] args) {
            ThreadRanks.run(4, comm -> {
                AdiosIO io = Jadios.io(comm, "NumAggregators=1");
                Variable<long[]> v = io.defineVariable("v", INT64, Shape.joinedRows());
                long[] reused = new long[LENGTH];
                try (WriteEngine out = io.openWriter(Path.of(args[0]))) {
                    out.beginStep();
                    for (int block = 0; block < BLOCKS; block++) {
                        long first = ((long) comm.rank() * BLOCKS + block) * LENGTH;
                        Arrays.setAll(reused, i -> first + i);
                        out.put(v, reused);
                    }
                    out.endStep();
                }
            });
        }
    }

    @Test
    void theLastOfManyStepsReadsWithASmallHeap() {
        Path dataset = folder.resolve("long.bp");
        assertThat(Command.run(Tools.java(LongRun.class, Tools.OPTIMISING, "-Xmx64m"), dataset)
                        .checkedOut())
                .isEqualToIgnoringNewLines("step 99999 of 100000: [99999, 19], sum 4999950000");
    }

    /** Writes 100,000 steps of 20 arrays, then reads the last step, and one element of every step. */
    static final class LongRun {
        private LongRun() {}

        public static void main(String[] args) {
            Path dataset = Path.of(args[0]);
            AdiosIO io = Jadios.io(Communicator.self());
            List<Variable<long[]>> all = IntStream.range(0, 20)
                    .mapToObj(i -> io.defineVariable("v" + i, INT64, Shape.global(2)))
                    .toList();
            try (WriteEngine out = io.openWriter(dataset)) {
                for (int step = 0; step < 100_000; step++) {
                    out.beginStep();
                    for (int i = 0; i < all.size(); i++) {
                        out.putDeferred(all.get(i), new long[] {step, i});
                    }
                    out.endStep();
                }
            }
            try (ReadEngine in = Adios.open(dataset)) {
                long last = in.stepCount() - 1;
                Variable<long[]> v = in.variable("v19", INT64);
                long[] end = in.get(v, Selection.all().atStep(last));
                long[] series = in.get(v, Selection.box(Box.of(0, 1)).overSteps(0, in.stepCount()));
                System.out.println("step " + last + " of " + in.steps(v).length + ": " + Arrays.toString(end) + ", sum "
                        + Arrays.stream(series).sum());
            }
        }
    }
}
