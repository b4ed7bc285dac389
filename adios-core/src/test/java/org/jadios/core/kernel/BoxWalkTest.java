package org.jadios.core.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class BoxWalkTest {
    /** A box somewhere in a larger array, with the offset of each of its elements worked out one by one. */
    private static final class Side {
        final long[] strides;
        final long[] offsets;

        Side(long[] extents, Random random) {
            strides = new long[extents.length];
            long[] all = {0};
            long stride = 1;
            for (int d = extents.length - 1; d >= 0; d--) {
                int margin = Math.max(0, random.nextInt(6) - 2);
                long start = random.nextInt(margin + 1);
                long step = stride;
                long[] inner = all;
                all = LongStream.range(start, start + extents[d])
                        .flatMap(i -> Arrays.stream(inner).map(offset -> offset + i * step))
                        .toArray();
                strides[d] = stride;
                stride *= extents[d] + margin;
            }
            offsets = all;
        }
    }

    @Test
    void agreesWithVisitingEachElement() {
        for (int seed = 0; seed < 1000; seed++) {
            Random random = new Random(seed);
            long[] extents = random.longs(random.nextInt(5), 1, 5).toArray();
            Side source = new Side(extents, random);
            Side target = new Side(extents, random);
            BoxWalk walk = new BoxWalk(extents, source.offsets[0], source.strides, target.offsets[0], target.strides);
            int total = source.offsets.length;
            assertThat(walk.total()).isEqualTo(total);

            int from = random.nextInt(total);
            int to = from + random.nextInt(total - from + 1);
            LongStream.Builder sources = LongStream.builder();
            LongStream.Builder targets = LongStream.builder();
            walk.forEach(from, to, (s, t, length) -> {
                LongStream.range(s, s + length).forEach(sources);
                LongStream.range(t, t + length).forEach(targets);
            });
            assertThat(sources.build().toArray())
                    .as("seed %s", seed)
                    .isEqualTo(Arrays.copyOfRange(source.offsets, from, to));
            assertThat(targets.build().toArray())
                    .as("seed %s", seed)
                    .isEqualTo(Arrays.copyOfRange(target.offsets, from, to));

            checkSourceOffsets(walk, source.offsets, 1 + random.nextInt(12), seed);
        }
    }

    private static void checkSourceOffsets(BoxWalk walk, long[] offsets, int gap, int seed) {
        assertThat(LongStream.range(0, offsets.length).map(walk::sourceOf).toArray())
                .as("seed %s", seed)
                .isEqualTo(offsets);

        long[] bounds = LongStream.range(0, offsets[offsets.length - 1] + 9).toArray();
        assertThat(Arrays.stream(bounds).map(walk::countBefore).toArray())
                .as("seed %s", seed)
                .isEqualTo(Arrays.stream(bounds)
                        .map(bound -> Arrays.binarySearch(offsets, bound))
                        .map(found -> found < 0 ? ~found : found)
                        .toArray());

        long group = walk.groupWithin(gap);
        for (int i = 1; i < offsets.length; i++) {
            assertThat(i % group == 0 || offsets[i] - offsets[i - 1] - 1 < gap)
                    .as("seed %s", seed)
                    .isTrue();
        }
    }

    @Test
    void whatIsContiguousOnBothSidesIsOneRun() {
        long[] strides = BoxWalk.strides(new long[] {9, 1, 4, 5});
        List<String> runs = new ArrayList<>();
        new BoxWalk(new long[] {3, 1, 4, 5}, 40, strides, 0, strides)
                .forEach(0, 60, (source, target, length) -> runs.add(source + " " + target + " " + length));
        assertThat(runs).containsExactly("40 0 60");
    }

    @Test
    void offsetsPass32Bits() {
        long side = 1L << 30;
        BoxWalk column = new BoxWalk(new long[] {side, 2}, 7, new long[] {side, 1}, 0, new long[] {2, 1});
        assertThat(column.sourceOf(2 * side - 1)).isEqualTo((side - 1) * side + 8);
        assertThat(column.countBefore((side - 1) * side + 8)).isEqualTo(2 * side - 1);
        assertThat(column.groupWithin(1 << 14)).isEqualTo(2);
    }
}
