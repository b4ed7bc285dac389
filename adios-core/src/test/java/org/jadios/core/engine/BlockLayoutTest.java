package org.jadios.core.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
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
    void storedExtentsThatOverflowAreDamage() {
        long large = Long.MAX_VALUE / 16;
        long[] tooManyRows = new long[17];
        Arrays.fill(tooManyRows, large);
        for (long[] counts : new long[][] {{-1}, {2 * large}, tooManyRows}) {
            assertThatThrownBy(() -> layout(Kind.JOINED_ARRAY, new long[1], new long[0], counts))
                    .isInstanceOf(DamagedException.class);
        }
    }
}
