package org.jadios.tests.comm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jadios.DataType.FLOAT64;
import static org.jadios.DataType.INT32;
import static org.jadios.DataType.INT8;
import static org.jadios.tests.comm.CollectiveCases.sample;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import org.jadios.Communicator;
import org.jadios.RankTask;
import org.jadios.UsageException;

/** Messages between two ranks. */
final class MessageCases {
    private MessageCases() {}

    static void addTo(Map<String, RankTask> cases, int ranks) {
        cases.put("a ring of large sends cannot deadlock", MessageCases::ring);
        cases.put("messages keep their order per tag and communicator", MessageCases::order);
        cases.put("bad arguments are named", MessageCases::arguments);
        if (ranks > 1) {
            cases.put("bytes pass between heap and direct buffers", MessageCases::bytes);
            cases.put("a message that does not fit can still be received", MessageCases::misfit);
            cases.put("closing loses nothing that was sent", MessageCases::closing);
        }
    }

    private static int next(Communicator comm) {
        return (comm.rank() + 1) % comm.size();
    }

    private static int previous(Communicator comm) {
        return (comm.rank() + comm.size() - 1) % comm.size();
    }

    private static void ring(Communicator comm) {
        double[] mine = sample(FLOAT64, 1_000_000, comm.rank());
        comm.send(FLOAT64, mine, next(comm), Integer.MAX_VALUE);
        Arrays.fill(mine, 0);
        comm.barrier();
        assertThat(comm.receive(FLOAT64, previous(comm), Integer.MAX_VALUE))
                .isEqualTo(sample(FLOAT64, 1_000_000, previous(comm)));
    }

    private static void order(Communicator comm) {
        Communicator other = comm.duplicate();
        for (int i = 0; i < 300; i++) {
            int[] message = new int[i % 7 == 0 ? 30_000 : 1];
            message[0] = i;
            (i % 3 == 0 ? other : comm).send(INT32, message, next(comm), i % 3 / 2);
        }
        for (int stream = 2; stream >= 0; stream--) {
            for (int i = stream; i < 300; i += 3) {
                assertThat((stream == 0 ? other : comm).receive(INT32, previous(comm), stream / 2)[0])
                        .isEqualTo(i);
            }
        }
    }

    private static void arguments(Communicator comm) {
        assertThatThrownBy(() -> comm.send(INT32, new int[0], comm.size(), 0))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("destination " + comm.size() + ", but the ranks are 0 to " + (comm.size() - 1));
        assertThatThrownBy(() -> comm.receive(INT32, 0, -1)).hasMessageContaining("tag cannot be negative");
        assertThatThrownBy(() -> comm.receive(INT32, comm.rank(), 0)).hasMessageContaining("wait for itself");
        assertThatThrownBy(() -> comm.sendBytes(ByteBuffer.allocate(1), comm.rank(), 0))
                .hasMessageContaining("wait for itself");
        Communicator child = comm.duplicate();
        Communicator grandchild = child.split(comm.rank(), 0);
        child.close();
        child.close();
        assertThatThrownBy(grandchild::barrier)
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("closed");
        comm.barrier();
    }

    private static void bytes(Communicator comm) {
        int last = comm.size() - 1;
        for (int length : new int[] {0, 1, 8192, 8193, 0, 1 << 20, (3 << 20) + 5}) {
            for (int kinds = 0; kinds < 4 && (comm.rank() == 0 || comm.rank() == last); kinds++) {
                byte[] content = sample(INT8, length, kinds);
                boolean direct = (kinds >> (comm.rank() == 0 ? 0 : 1) & 1) == 1;
                ByteBuffer buffer = direct ? ByteBuffer.allocateDirect(length + 9) : ByteBuffer.allocate(length + 9);
                if (comm.rank() == 0) {
                    ByteBuffer sent = buffer.put(3, content)
                            .asReadOnlyBuffer()
                            .position(3)
                            .limit(3 + length);
                    comm.sendBytes(sent, last, 4);
                    assertThat(sent.remaining()).isZero();
                    buffer.put(3, new byte[length]);
                } else {
                    comm.receiveBytes(buffer.position(5), 0, 4);
                    assertThat(buffer.position()).isEqualTo(5 + length);
                    assertThat(buffer.clear()
                                    .mismatch(ByteBuffer.allocate(length + 9).put(5, content)))
                            .isEqualTo(-1);
                }
            }
        }
    }

    private static void misfit(Communicator comm) {
        if (comm.rank() == 0) {
            comm.send(INT32, new int[] {7}, 1, 0);
            comm.sendBytes(ByteBuffer.wrap(new byte[] {1, 2, 3}), 1, 0);
        } else if (comm.rank() == 1) {
            assertThatThrownBy(() -> comm.receive(FLOAT64, 0, 0))
                    .hasMessage("Rank 1 expected double with tag 0, but rank 0 sent int32_t");
            assertThat(comm.receive(INT32, 0, 0)).containsExactly(7);
            assertThatThrownBy(() -> comm.receiveBytes(ByteBuffer.allocate(2), 0, 0))
                    .hasMessageContaining("sent 3 bytes")
                    .hasMessageContaining("room for 2");
            ByteBuffer room = ByteBuffer.allocate(3);
            comm.receiveBytes(room, 0, 0);
            assertThat(room.array()).containsExactly(1, 2, 3);
        }
    }

    private static void closing(Communicator comm) {
        Communicator child = comm.duplicate();
        if (comm.rank() == 0) {
            child.send(FLOAT64, sample(FLOAT64, 500_000, 1), 1, 0);
            child.send(FLOAT64, new double[500_000], 1, 99);
            child.close();
        }
        comm.barrier();
        if (comm.rank() == 1) {
            assertThat(child.receive(FLOAT64, 0, 0)).isEqualTo(sample(FLOAT64, 500_000, 1));
        }
    }
}
