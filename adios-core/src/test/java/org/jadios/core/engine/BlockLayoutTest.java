package org.jadios.core.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.jadios.Box;
import org.jadios.DamagedException;
import org.jadios.DataType;
import org.jadios.Kind;
import org.junit.jupiter.api.Test;

class BlockLayoutTest {
    private static BlockLayout layout(Kind kind, long[] shape, long[] starts, long[] counts) {
        BlockTable blocks = new BlockTable(shape.length, new int[counts.length / shape.length], starts, counts, null);
        return BlockLayout.of(new StoredVariable(
                VariableSpec.of("v", DataType.FLOAT64, kind),
                shape,
                kind == Kind.JOINED_ARRAY ? 0 : -1,
                blocks,
                new StoredVariable.Chunks(null, false, false, ChunkLocations.NONE)));
    }

    @Test
    void aSmallBoxAmongAHundredThousandBlocksLooksAtFew() {
        int size = 100_000;
        long[] starts = new long[2 * size];
        long[] counts = new long[2 * size];
        for (int block = 0; block < size; block++) {
            // The blocks tile a grid of 250 by 400, in an order that has nothing to do with their places.
            long cell = block * 7919L % size;
            starts[2 * block] = cell / 400 * 10;
            starts[2 * block + 1] = cell % 400 * 10;
        }
        Arrays.fill(counts, 10);
        BlockLayout layout = layout(Kind.GLOBAL_ARRAY, new long[] {2500, 4000}, starts, counts);
        Box small = Box.of(new long[] {1235, 2345}, new long[] {10, 10});
        int[] found = layout.find(small);
        assertThat(found).hasSize(4).isEqualTo(layout.find(small));

        // The layout shares these arrays. Now every block that a search looks at meets the box, and so is counted.
        Arrays.fill(starts, 0);
        Arrays.fill(counts, 4000);
        assertThat(layout.find(small)).contains(found).hasSizeLessThan(100);
    }

    @Test
    void stackedBlocksAreJudgedLikeAnyOthers() {
        Random random = new Random(1);
        for (int round = 0; round < 2000; round++) {
            int size = 1 + random.nextInt(8);
            long[] starts = new long[2 * size];
            long[] counts = new long[2 * size];
            long end = 0;
            for (int at = 0; at < starts.length; at += 2) {
                starts[at] = Math.max(0, end + (random.nextInt(8) == 0 ? random.nextInt(3) - 1 : 0));
                starts[at + 1] = random.nextInt(16) == 0 ? 1 : 0;
                counts[at] = random.nextInt(12) == 0 ? 0 : 1 + random.nextInt(3);
                counts[at + 1] = random.nextInt(16) == 0 ? 1 : 2;
                end = starts[at] + counts[at];
            }
            BlockLayout layout =
                    layout(Kind.GLOBAL_ARRAY, new long[] {Math.max(0, end - random.nextInt(2)), 2}, starts, counts);
            Box whole = Box.ofCount(layout.shape());
            int[] filled = IntStream.range(0, size)
                    .filter(block -> counts[2 * block] > 0)
                    .toArray();
            int[] covers = new int[(int) whole.elementCount()];
            for (int block : filled) {
                Box box = layout.box(block);
                assertThat(box.fitsIn(layout.shape())).isTrue();
                for (long i = 0; i < box.elementCount(); i++) {
                    covers[
                            (int) ((box.start(0) + i / box.count(1)) * whole.count(1)
                                    + box.start(1)
                                    + i % box.count(1))]++;
                }
            }
            assertThat(layout.find(whole)).isEqualTo(filled);
            if (layout.isOrdered() && filled.length > 0) {
                assertThat(IntStream.of(covers).max()).hasValue(1);
                assertThat(layout.coversExactly(whole))
                        .isEqualTo(IntStream.of(covers).allMatch(times -> times == 1));
            }
        }
    }

    @Test
    void storedExtentsThatOverflowAreDamage() {
        long large = Long.MAX_VALUE / 16;
        long[] tooManyRows = new long[17];
        Arrays.fill(tooManyRows, large);
        for (long[] counts : new long[][] {{-1}, {1, -1}, {2 * large}, {1, 2 * large}, tooManyRows}) {
            assertThatThrownBy(() -> layout(Kind.JOINED_ARRAY, new long[1], new long[0], counts))
                    .isInstanceOf(DamagedException.class);
        }
    }
}
