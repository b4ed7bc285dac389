package org.jadios.core.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.jadios.Box;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Tag("slow")
class MisplacedBlocksTest {
    @Test
    void namesTwoRanksThatBothStartAtZero() {
        MisplacedBlocks found =
                MisplacedBlocks.find(new long[] {8}, new int[] {0, 1}, new long[] {0, 0}, new long[] {4, 4});

        assertThat(found)
                .isEqualTo(new MisplacedBlocks(
                        0, 1, Box.of(new long[] {0}, new long[] {4}), Box.of(new long[] {4}, new long[] {4})));
    }

    @Test
    void agreesWithCountingEveryElement() {
        Random random = new Random(1);
        int marked = 0;
        for (int round = 0; round < 3000; round++) {
            int[] writers = random.ints(1 + random.nextInt(14), 0, 3).toArray();
            long[] starts = random.longs(2L * writers.length, 0, 3).toArray();
            long[] counts = Arrays.stream(starts)
                    .map(start -> random.nextLong(4 - start))
                    .toArray();
            int[] ranksOfElement = new int[9];
            for (int element = 0; element < 9; element++) {
                for (int block = 0; block < writers.length; block++) {
                    ranksOfElement[element] |=
                            BoxIndex.meets(starts, counts, block, cell(element)) ? 1 << writers[block] : 0;
                }
            }
            boolean expected = Arrays.stream(ranksOfElement).anyMatch(ranks -> ranks == 0)
                    && Arrays.stream(ranksOfElement).anyMatch(ranks -> Integer.bitCount(ranks) > 1);

            MisplacedBlocks found = MisplacedBlocks.find(new long[] {3, 3}, writers, starts, counts);

            assertThat(found != null).isEqualTo(expected);
            for (int element = 0; found != null && element < 9; element++) {
                if (found.unwritten().intersection(cell(element)).isPresent()) {
                    assertThat(ranksOfElement[element]).isZero();
                }
                if (found.overlap().intersection(cell(element)).isPresent()) {
                    int both = 1 << found.firstRank() | 1 << found.secondRank();
                    assertThat(ranksOfElement[element] & both).isEqualTo(both);
                }
            }
            marked += expected ? 1 : 0;
        }
        assertThat(marked).isBetween(300, 2700);
    }

    private static Box cell(int element) {
        return Box.of(new long[] {element / 3, element % 3}, new long[] {1, 1});
    }

    @Test
    @Timeout(20)
    @Tag("slow")
    void takesAHundredThousandBlocks() {
        int side = 316;
        int[] writers = IntStream.range(0, side * side).toArray();
        long[] starts = new long[2 * writers.length];
        long[] counts = new long[starts.length];
        Arrays.setAll(starts, i -> 10L * (i % 2 == 0 ? i / 2 / side : i / 2 % side));
        long[] shape = {10L * side + 2, 10L * side + 2};

        Arrays.fill(counts, 10);
        assertThat(MisplacedBlocks.find(shape, writers, starts, counts))
                .as("a hole alone")
                .isNull();
        Arrays.fill(counts, 12);
        assertThat(MisplacedBlocks.find(shape, writers, starts, counts))
                .as("ghost cells alone")
                .isNull();
        starts[starts.length - 1] = 0;
        assertThat(MisplacedBlocks.find(shape, writers, starts, counts))
                .as("the last rank is misplaced")
                .isNotNull();
        Arrays.fill(starts, 0);
        assertThat(MisplacedBlocks.find(shape, writers, starts, counts))
                .as("all ranks are")
                .isNotNull();
        assertThat(MisplacedBlocks.find(shape, new int[writers.length], starts, counts))
                .as("one rank rewrites")
                .isNull();
    }
}
