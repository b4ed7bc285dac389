package org.jadios.mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.jadios.AdiosException;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.RankFailedException;
import org.jadios.RankTask;
import org.jadios.Reduction;
import org.jadios.UsageException;
import org.jadios.tests.comm.CommunicatorSuite;
import org.jadios.transport.Message;
import org.jadios.transport.RankEndpoint;
import org.jadios.transport.Transport;

/** The programs that {@link MpiTest} launches. The first argument names one. */
public final class MpiPrograms {
    private static volatile int sink;

    private MpiPrograms() {}

    public static void main(String[] args) {
        switch (args[0]) {
            case "hello" -> Mpi.run(comm -> System.out.println("launched " + Mpi.launched() + ", " + comm));
            case "suite" -> suite(args.length > 1 ? Integer.parseInt(args[1]) : 1);
            case "signals" -> Mpi.run(MpiPrograms::provokeSignals);
            case "rounds" -> Mpi.run(MpiPrograms::manyCommunicators);
            case "large" -> Mpi.run(MpiPrograms::largeGather);
            case "handover" -> handOver(new OwnMpi(args[1]));
            case "serialized" -> handOverSerialized(new OwnMpi(args[1]));
            case "late" -> hearOfAFailureAfterReturning();
            case "throw" -> throwWithAThreadAlive();
            case "stuck" -> Mpi.run(comm -> failOnRankOne(comm, () -> new OwnMpi(args[1]).barrier()));
            case "exit" -> Mpi.run(comm -> leaveOnRankOne(comm, () -> System.exit(0)));
            case "kill" -> Mpi.run(comm -> leaveOnRankOne(comm, OwnMpi::killThisProcess));
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    private static void say(Communicator comm, String line) {
        comm.barrier();
        if (comm.rank() == 0) {
            System.out.println(line);
        }
    }

    private static void suite(int nodes) {
        CompletableFuture<Object> leftWaiting = new CompletableFuture<>();
        Mpi.run(comm -> {
            for (Map.Entry<String, RankTask> each :
                    CommunicatorSuite.cases(comm.size(), nodes).entrySet()) {
                try (Communicator own = comm.duplicate()) {
                    comm.barrier();
                    each.getValue().run(own);
                    say(comm, each.getKey());
                }
            }
            provokeSignals(comm);
            causeMpiError(comm);

            // The run must end cleanly with threads that still wait, and with bytes that nobody has received.
            Communicator never = comm.duplicate();
            int next = (comm.rank() + 1) % comm.size();
            leftWaiting.completeAsync(() -> never.receive(DataType.INT8, next, 0), task -> new Thread(task).start());
            comm.duplicate().sendBytes(ByteBuffer.allocate(1 << 20), next, 0);
            comm.send(DataType.INT8, new byte[3 << 20], next, 0);
            if (comm.rank() != 1) {
                assertThatThrownBy(() -> comm.receive(DataType.INT8, 1, 5)).hasMessageStartingWith("Rank 1 finished");
            }
        });
        assertThatThrownBy(leftWaiting::join).hasCauseInstanceOf(AdiosException.class);
        assertThatThrownBy(() -> Mpi.run(Communicator::barrier))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("finalised");
    }

    /** The JVM takes SIGSEGV for null checks in compiled code, for safepoints and for stack overflows. */
    private static void provokeSignals(Communicator comm) {
        int caught = 0;
        int[][] arrays = {{1}, null};
        for (int i = 1; i <= 3_000_000; i++) {
            try {
                sink = lengthOf(arrays[i % 500_000 == 0 ? 1 : 0]);
            } catch (RuntimeException e) {
                caught++;
                System.gc();
            }
        }
        assertThat(caught).isEqualTo(6);
        assertThatThrownBy(() -> sink = descend(0)).isInstanceOf(StackOverflowError.class);
        say(comm, "signals");
    }

    private static int lengthOf(int[] array) {
        return array.length;
    }

    private static int descend(int depth) {
        return depth < 0 ? 0 : descend(depth + 1) + 1;
    }

    /** The API refuses every argument that MPI would, so this goes underneath it. */
    private static void causeMpiError(Communicator comm) throws ReflectiveOperationException {
        Transport transport = (Transport) field(field(comm, "channel"), "transport");
        Message message = new Message(Message.Kind.DATA, 0, comm.rank(), 0, 0, "", null);
        assertThatThrownBy(() -> transport.send(99, message))
                .isInstanceOf(AdiosException.class)
                .hasMessageStartingWith("On rank " + comm.rank() + ", MPI_Isend to rank 99 failed: ")
                .hasMessageFindingMatch("(?i)invalid rank");
        say(comm, "errors");
    }

    private static Object field(Object owner, String name) throws ReflectiveOperationException {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field.get(owner);
    }

    /** MPICH has about 2,000 communicators to give. */
    private static void manyCommunicators(Communicator comm) throws ReflectiveOperationException {
        for (int round = 0; round < 10_000; round++) {
            try (Communicator child = comm.duplicate()) {
                child.split(round % 2 * comm.rank(), 0).send(DataType.INT8, new byte[1], 0, 0);
            }
        }
        assertThat(((RankEndpoint) field(field(comm, "channel"), "endpoint")).openCount())
                .isOne();
        say(comm, "rounds");
    }

    private static void largeGather(Communicator comm) {
        int length = (1 << 28) + 1000;
        long[] mine = new long[comm.rank() == 1 ? length : 1];
        Arrays.setAll(mine, i -> i);
        List<long[]> all = comm.gather(DataType.INT64, mine, 0);
        if (comm.rank() == 0) {
            long[] large = all.get(1);
            int right = 0;
            while (right < large.length && large[right] == right) {
                right++;
            }
            System.out.println((long) Long.BYTES * right + " bytes");
        }
    }

    private static void handOver(OwnMpi mpi) {
        assertThatThrownBy(() -> Mpi.runOn(mpi.world(), Communicator::barrier)).hasMessageContaining("has initialised");
        int rank = mpi.initialise(OwnMpi.THREAD_MULTIPLE);
        long half = mpi.split(rank / 2, -rank);
        for (int round = 0; round < 2; round++) {
            Mpi.runOn(half, comm -> {
                assertThat(comm.allGather(DataType.INT32, new int[] {rank}))
                        .map(array -> array[0])
                        .isEqualTo(rank < 2 ? List.of(1, 0) : List.of(2));
                mpi.barrier();
            });
        }
        assertThatThrownBy(() -> Mpi.runOn(mpi.world(), comm -> failOnRankOne(comm, () -> {})))
                .isInstanceOf(rank == 1 ? IllegalStateException.class : RankFailedException.class)
                .hasMessageContaining("diverged");
        Mpi.run(comm -> say(comm, "handed over " + comm.allReduce(1, Reduction.SUM)));
        mpi.barrier();
        mpi.finish();
    }

    private static void handOverSerialized(OwnMpi mpi) {
        mpi.initialise(OwnMpi.THREAD_SERIALIZED);
        assertThatThrownBy(() -> Mpi.run(Communicator::barrier)).hasMessageContaining("must get MPI_THREAD_MULTIPLE");
        assertThatThrownBy(() -> Mpi.runOn(mpi.world(), Communicator::barrier))
                .hasMessageContaining("must get MPI_THREAD_MULTIPLE");
        mpi.finish();
        System.out.println("refused");
    }

    private static void failOnRankOne(Communicator comm, Runnable elsewhere) {
        if (comm.rank() == 1) {
            throw new IllegalStateException("the solver diverged");
        }
        elsewhere.run();
    }

    /** The last rank fails when all others have returned, so its notice is in transit while the run ends. */
    private static void hearOfAFailureAfterReturning() {
        assertThatThrownBy(() -> Mpi.run(comm -> {
                    if (comm.rank() == comm.size() - 1) {
                        Thread.sleep(300);
                        throw new IllegalStateException("the solver diverged");
                    }
                }))
                .hasMessageContaining("the solver diverged");
        System.out.print("heard\n");
    }

    private static void throwWithAThreadAlive() {
        new Thread(() -> LockSupport.parkNanos(Long.MAX_VALUE)).start();
        Mpi.run(comm -> failOnRankOne(comm, () -> {
            assertThatThrownBy(comm.rank() == 0 ? comm::barrier : () -> comm.receive(DataType.INT8, 1, 0))
                    .satisfies(e -> System.out.println("rank " + comm.rank() + " heard: " + e.getMessage()));
        }));
    }

    private static void leaveOnRankOne(Communicator comm, Runnable leave) {
        comm.barrier();
        if (comm.rank() == 1) {
            leave.run();
        }
        comm.barrier();
        System.out.println("went on");
    }
}
