package org.jadios.aggregation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.jadios.ThreadRanks;
import org.jadios.storage.BufferPool;
import org.junit.jupiter.api.Test;

/** What the members of a group write reaches their leader's file, at the same positions. */
class WriteRelayTest {
    private static final long FAR = 5L << 32;

    @Test
    void writesOfAnySizeArriveAtTheirPositions() {
        // The sizes of each member's writes. The third fills a message exactly, with its header of 12 bytes.
        int[][] sizes = {{}, {1, 0, 7}, {BufferPool.PIECE - 12}, {3, 2 * BufferPool.PIECE + 5, BufferPool.PIECE, 1}};
        int region = 4 * BufferPool.PIECE;
        byte[] source = new byte[sizes.length * region];
        new Random(1).nextBytes(source);
        ByteBuffer expected = ByteBuffer.allocate(source.length);
        ByteBuffer file = ByteBuffer.allocate(source.length);
        ThreadRanks.run(1 + sizes.length, group -> {
            if (group.rank() == 0) {
                WriteRelay.receive(
                        group,
                        (position, bytes) ->
                                file.position((int) (position - FAR)).put(bytes));
                return;
            }
            WriteRelay.send(group, target -> {
                int at = (group.rank() - 1) * region;
                for (int size : sizes[group.rank() - 1]) {
                    ByteBuffer bytes = ByteBuffer.wrap(source, at, size);
                    target.write(FAR + at, bytes);
                    assertThat(bytes.hasRemaining()).isFalse();
                    expected.put(at, source, at, size);
                    at += size + 3;
                }
            });
        });
        assertThat(file.clear().mismatch(expected)).isEqualTo(-1);
    }

    @Test
    void aFastMembersNextStepWaitsForItsTurn() {
        ThreadRanks.run(3, group -> {
            for (long step = 0; step < 20; step++) {
                long first = 10 * step;
                if (group.rank() == 0) {
                    List<Long> positions = new ArrayList<>();
                    WriteRelay.receive(group, (position, bytes) -> positions.add(position));
                    assertThat(positions).containsExactlyInAnyOrder(first + 1, first + 2);
                } else {
                    WriteRelay.send(group, target -> target.write(first + group.rank(), ByteBuffer.allocate(1)));
                }
            }
        });
    }

    @Test
    void aMemberThatFailsDoesNotLeaveTheLeaderWaiting() {
        assertThatThrownBy(() -> ThreadRanks.run(2, group -> {
                    if (group.rank() == 0) {
                        WriteRelay.receive(group, (position, bytes) -> {});
                    } else {
                        WriteRelay.send(group, target -> {
                            throw new IllegalStateException("no more data");
                        });
                    }
                }))
                .hasStackTraceContaining("no more data");
    }
}
