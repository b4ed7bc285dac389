package org.jadios.tests.comm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jadios.DataType.FLOAT64;
import static org.jadios.DataType.INT32;
import static org.jadios.DataType.INT64;
import static org.jadios.Reduction.MAX;
import static org.jadios.Reduction.MIN;
import static org.jadios.Reduction.SUM;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.Partition;
import org.jadios.RankTask;
import org.jadios.UsageException;

/** The results of collective calls. */
final class CollectiveCases {
    private CollectiveCases() {}

    static void addTo(Map<String, RankTask> cases, int nodes) {
        cases.put("a barrier waits for the slowest", CollectiveCases::barrier);
        cases.put("every type is broadcast and gathered, from and to every root", CollectiveCases::everyType);
        cases.put("arrays of every length near a frame's end arrive", CollectiveCases::frameEdges);
        cases.put("no array is shared between ranks", CollectiveCases::ownership);
        cases.put("allReduce", CollectiveCases::allReduce);
        cases.put("sums that overflow fail on every rank", CollectiveCases::overflow);
        cases.put("exscan and partitions", CollectiveCases::exscan);
        cases.put("allToAll with varying counts", CollectiveCases::allToAll);
        cases.put("split orders by key, then by rank", comm -> split(comm, nodes));
        cases.put("duplicates serve several threads at once", CollectiveCases::threads);
    }

    private static void barrier(Communicator comm) throws InterruptedException {
        Thread.sleep(comm.rank() == comm.size() / 2 ? 150 : 0);
        long entered = System.nanoTime();
        comm.barrier();
        long left = System.nanoTime();
        assertThat(comm.allReduce(left, MIN)).isGreaterThanOrEqualTo(comm.allReduce(entered, MAX));
    }

    /** Returns an array that follows from the seed alone. */
    static <A> A sample(DataType<A, ?> type, int length, long seed) {
        Random random = new Random(seed);
        Class<?> element = type.arrayClass().getComponentType();
        Object array = Array.newInstance(element, length);
        for (int i = 0; i < length; i++) {
            if (array instanceof String[] texts) {
                texts[i] = i == 1 ? null : "é\uD83D\uDE00\uD800".repeat(random.nextInt(3)) + "x".repeat(i % 5);
            } else if (array instanceof byte[] bytes) {
                bytes[i] = (byte) random.nextInt();
            } else if (array instanceof short[] shorts) {
                shorts[i] = (short) random.nextInt();
            } else if (array instanceof int[] ints) {
                ints[i] = random.nextInt();
            } else {
                Array.setLong(array, i, random.nextLong());
            }
        }
        return type.arrayClass().cast(array);
    }

    private static void everyType(Communicator comm) {
        for (DataType<?, ?> type : DataType.all()) {
            for (int root = 0; root < comm.size(); root++) {
                oneType(comm, type, root);
            }
        }
    }

    private static <A> void oneType(Communicator comm, DataType<A, ?> type, int root) {
        A mine = sample(type, 2 * comm.rank(), comm.rank());
        Object[] all = IntStream.range(0, comm.size())
                .mapToObj(rank -> sample(type, 2 * rank, rank))
                .toArray();
        assertThat(comm.broadcast(type, comm.rank() == root ? mine : null, root))
                .isEqualTo(all[root]);
        assertThat(comm.gather(type, mine, root).toArray()).isEqualTo(comm.rank() == root ? all : new Object[0]);
        assertThat(comm.allGather(type, mine).toArray()).isEqualTo(all);
    }

    private static void frameEdges(Communicator comm) {
        for (int length = 8050; length < 8200; length++) {
            String[] texts = {"y".repeat(length / 2), "", "z"};
            assertThat(comm.broadcast(DataType.STRING, texts, 0)).isEqualTo(texts);
            int bytes = length;
            List<byte[]> all = comm.gather(DataType.INT8, sample(DataType.INT8, bytes, comm.rank()), 0);
            for (int rank = 0; rank < all.size(); rank++) {
                assertThat(all.get(rank)).isEqualTo(sample(DataType.INT8, bytes, rank));
            }
        }
        for (DataType<?, ?> type : List.of(DataType.INT16, FLOAT64, DataType.STRING)) {
            large(comm, type, type == DataType.STRING ? 70_000 : 600_001);
        }
    }

    private static <A> void large(Communicator comm, DataType<A, ?> type, int length) {
        A array = sample(type, length, 7);
        assertThat(comm.broadcast(type, array, comm.size() - 1)).isEqualTo(array);
    }

    private static void ownership(Communicator comm) {
        int[] mine = new int[1];
        for (int round = 0; round < 100; round++) {
            mine[0] = round;
            int[] got = comm.broadcast(INT32, mine, 0);
            assertThat(got).containsExactly(round);
            got[0] = -1;
            mine[0] = round;
            List<int[]> gathered = comm.gather(INT32, mine, 0);
            List<int[]> all = new ArrayList<>(gathered);
            mine = new int[] {round};
            all.addAll(comm.allGather(INT32, mine));
            all.add(comm.allReduce(INT32, mine, MAX));
            int expected = round;
            assertThat(all).allMatch(array -> array[0] == expected);
            all.forEach(array -> array[0] = -1);
        }
    }

    private static void allReduce(Communicator comm) {
        int rank = comm.rank();
        int size = comm.size();
        assertThat(comm.allReduce((long) rank << 40, SUM)).isEqualTo((size * (size - 1L) / 2) << 40);
        assertThat(comm.allReduce(-0.5 * rank, MIN)).isEqualTo(-0.5 * (size - 1));
        assertThat(comm.allReduce(rank == size - 1 ? Double.NaN : 1, MAX)).isNaN();
        assertThat(comm.allReduce(DataType.INT16, new short[] {(short) -rank, 3}, MIN))
                .containsExactly(1 - size, 3);
        assertThat(comm.allReduce(DataType.COMPLEX64, new float[] {1, -2}, SUM)).containsExactly(size, -2 * size);
        assertThat(comm.allReduce(DataType.UINT8, new byte[] {(byte) (rank == 0 ? 200 : 1)}, MAX))
                .containsExactly(200);
        assertThat(comm.allReduce(DataType.UINT64, new long[] {rank == 0 ? -1 : 1}, MAX))
                .containsExactly(-1);
        assertThat(comm.allReduce(DataType.UINT64, new long[] {rank == 0 ? Long.MAX_VALUE : 1}, SUM))
                .containsExactly(Long.MAX_VALUE + (size - 1));
        assertThat(comm.allReduce(INT32, new int[0], SUM)).isEmpty();

        long bits = Double.doubleToLongBits(comm.allReduce(Math.pow(-10, 3 * rank % 17) / 3, SUM));
        assertThat(comm.allReduce(bits, MIN)).isEqualTo(comm.allReduce(bits, MAX));
        assertThatThrownBy(() -> comm.allReduce(DataType.STRING, new String[] {"a"}, MAX))
                .hasMessage("There is no MAX of string elements");
    }

    private static void overflow(Communicator comm) {
        boolean last = comm.rank() == comm.size() - 1;
        assertThatThrownBy(() -> Partition.exscan(comm, last ? -3 : 1))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("Rank " + (comm.size() - 1) + " gave the negative count -3");
        if (comm.size() == 1) {
            return;
        }
        List<Runnable> calls = List.of(
                () -> comm.allReduce(last ? Long.MAX_VALUE : 1, SUM),
                () -> comm.allReduce(INT32, new int[] {0, last ? Integer.MIN_VALUE : -1}, SUM),
                () -> comm.allReduce(DataType.UINT8, new byte[] {(byte) (last ? 255 : 1)}, SUM),
                () -> comm.allReduce(DataType.UINT64, new long[] {last ? -1 : 1}, SUM),
                () -> comm.exscan(last ? Long.MAX_VALUE : 1),
                () -> Partition.exscan(comm, Long.MAX_VALUE / 2 + 1));
        for (Runnable call : calls) {
            assertThatThrownBy(call::run).isInstanceOf(UsageException.class).hasMessageContaining("overflows");
        }
        assertThatThrownBy(() -> comm.allReduce(INT32, new int[last ? 3 : 2], SUM))
                .hasMessageContaining("different lengths: 2 and 3");
        assertThat(comm.allReduce(1, SUM)).isEqualTo(comm.size());
    }

    private static void exscan(Communicator comm) {
        long big = 5_000_000_000L;
        int rank = comm.rank();
        int size = comm.size();
        assertThat(comm.exscan(big + rank)).isEqualTo(big * rank + rank * (rank - 1L) / 2);
        assertThat(comm.exscan(-1)).isEqualTo(-rank);

        Partition odd = Partition.exscan(comm, rank % 2 * big);
        assertThat(List.of(odd.offset(), odd.count(), odd.total()))
                .containsExactly(rank / 2 * big, rank % 2 * big, size / 2 * big);
        Partition reversed = Partition.exscan(comm, rank + 1, -big * rank);
        assertThat(reversed.total()).isEqualTo(size * (size + 1L) / 2);
        assertThat(reversed.offset())
                .isEqualTo(IntStream.rangeClosed(rank + 2, size).sum());
        assertThat(Partition.exscan(comm, 2, 9).offset()).isEqualTo(2L * rank);
    }

    private static void allToAll(Communicator comm) {
        List<long[]> outgoing = IntStream.range(0, comm.size())
                .mapToObj(to -> parcel(comm.rank(), to))
                .toList();
        List<long[]> incoming = comm.allToAll(INT64, outgoing);
        outgoing.stream().filter(sent -> sent != incoming.get(comm.rank())).forEach(sent -> Arrays.fill(sent, 0));
        comm.barrier();
        assertThat(incoming.toArray())
                .isEqualTo(IntStream.range(0, comm.size())
                        .mapToObj(from -> parcel(from, comm.rank()))
                        .toArray());
    }

    private static long[] parcel(int from, int to) {
        return sample(INT64, (from + 2 * to) % 3 * 20_000, 100L * from + to);
    }

    private static void split(Communicator comm, int nodes) {
        int[] me = {comm.rank()};
        Communicator part = comm.split(comm.rank() % 2 - 1, -(comm.rank() / 4) * (1L << 40));
        List<Integer> expected = IntStream.range(0, comm.size())
                .filter(rank -> rank % 2 == comm.rank() % 2)
                .boxed()
                .sorted((a, b) -> b / 4 - a / 4)
                .toList();
        assertThat(part.allGather(INT32, me)).map(array -> array[0]).isEqualTo(expected);
        assertThat(part.rank()).isEqualTo(expected.indexOf(comm.rank()));

        Communicator backwards = part.split(0, -part.rank()).duplicate();
        assertThat(backwards.broadcast(INT32, me, 0)).containsExactly(expected.get(expected.size() - 1));
        assertThat(comm.split(comm.rank(), 0).size()).isOne();
        assertThat(comm.splitByNode()).hasToString("rank " + comm.rank() / nodes + " of " + comm.size() / nodes);
    }

    private static void threads(Communicator comm) {
        List<CompletableFuture<Void>> users = new ArrayList<>();
        for (long factor = 1; factor <= 3; factor++) {
            Communicator own = comm.duplicate();
            long value = factor;
            users.add(CompletableFuture.runAsync(
                    () -> {
                        for (int round = 0; round < 100; round++) {
                            assertThat(own.allReduce(value * round, SUM)).isEqualTo(value * round * own.size());
                        }
                    },
                    task -> new Thread(task).start()));
        }
        users.forEach(CompletableFuture::join);
    }
}
