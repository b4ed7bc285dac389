package org.jadios.cli.data;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.jadios.Box;
import org.junit.jupiter.api.Test;

class BoxPiecesTest {
    @Test
    void slabsAreBoundedAndFollowOneAnotherInRowMajorOrder() {
        Random random = new Random(1);
        for (int round = 0; round < 500; round++) {
            int ndim = random.nextInt(5);
            Box box = Box.of(
                    random.longs(ndim, 0, 9).toArray(), random.longs(ndim, 0, 6).toArray());
            long most = 1L + random.nextInt(40);
            long position = 0;
            for (Box piece : BoxPieces.of(box, most)) {
                assertThat(piece.elementCount()).isBetween(1L, most);
                for (long i = 0; i < piece.elementCount(); i++) {
                    assertThat(BoxPieces.indexAt(piece, i)).isEqualTo(BoxPieces.indexAt(box, position++));
                }
            }
            assertThat(position).isEqualTo(box.elementCount());
        }
    }

    @Test
    void positionsPassThirtyTwoBits() {
        Box box = Box.of(new long[] {1, 10}, new long[] {3, 1L << 40});
        assertThat(BoxPieces.indexAt(box, (1L << 41) + 5)).containsExactly(3, 15);
        assertThat(BoxPieces.of(box, 1L << 39)).hasSize(6);
    }
}
