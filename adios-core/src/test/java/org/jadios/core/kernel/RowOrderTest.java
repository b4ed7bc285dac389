package org.jadios.core.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RowOrderTest {
    @Test
    void agreesWithTheStableSortOfTheJdk() {
        Random random = new Random(1);
        for (int rows = 0; rows < 200; rows++) {
            long[] table = random.longs(3L * rows, -2, 1 + rows % 7).toArray();
            int[] expected = IntStream.range(0, rows)
                    .boxed()
                    .sorted(Comparator.<Integer>comparingLong(row -> table[3 * row])
                            .thenComparingLong(row -> table[3 * row + 1]))
                    .mapToInt(row -> row)
                    .toArray();
            assertThat(RowOrder.of(table, rows, 3, 2)).isEqualTo(expected);
        }
    }
}
