package org.jadios.tests.comm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jadios.DataType.INT32;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.jadios.AdiosException;
import org.jadios.Communicator;
import org.jadios.RankFailedException;
import org.jadios.RankTask;
import org.jadios.Reduction;

/** Every wait ends when what it waits for can no longer come. For three ranks or more. */
final class FailureCases {
    private FailureCases() {}

    static void addTo(Map<String, RankTask> cases) {
        cases.put("abandoning ends every kind of wait", FailureCases::everyWait);
        cases.put("abandoning reaches descendants but not the parent", FailureCases::family);
        cases.put("the first failure wins, and keeps its rank when passed on", FailureCases::firstWins);
        cases.put("what was sent before a failure still arrives", FailureCases::sentBefore);
        cases.put("a failure gets past a rank that has closed", comm -> pastRankZero(comm, Communicator::close));
        cases.put("a failure gets past a rank that computes", comm -> pastRankZero(comm, own -> {}));
        cases.put("all ranks can fail at once", FailureCases::allAtOnce);
        cases.put("a rank that closes is noticed", FailureCases::closed);
        cases.put("closing ends the wait of another thread", FailureCases::closedUnderWaiter);
        cases.put("different collective calls are named", FailureCases::mismatch);
        cases.put("one rank's bad argument fails the call on all", FailureCases::badArgument);
        cases.put("an interrupt ends a wait", FailureCases::interrupt);
    }

    private static IOException fullDisk() {
        return new IOException("the disk is full");
    }

    private static void assertBlames(int rank, String reason, ThrowingCallable wait) {
        assertThatThrownBy(wait)
                .isInstanceOfSatisfying(
                        RankFailedException.class, e -> assertThat(e.rank()).isEqualTo(rank))
                .hasMessageStartingWith("Rank " + rank + " ")
                .hasMessageContaining(reason);
    }

    private static void everyWait(Communicator comm) throws InterruptedException {
        List<RankTask> waits = List.of(
                Communicator::barrier,
                own -> own.broadcast(INT32, null, 1),
                own -> own.split(0, 0),
                own -> own.receive(INT32, 1, 0),
                own -> own.receiveBytes(ByteBuffer.allocate(1), 1, 0),
                own -> own.sendBytes(ByteBuffer.allocate(3 << 20), 1, 0));
        List<CompletableFuture<Void>> waiting = waits.stream()
                .map(wait -> {
                    Communicator own = comm.duplicate();
                    return inBackground(() -> {
                        if (comm.rank() != 1) {
                            assertBlames(1, "java.io.IOException: the disk is full", () -> wait.run(own));
                        }
                    });
                })
                .toList();
        comm.gather(INT32, new int[0], 1);
        if (comm.rank() == 1) {
            Thread.sleep(150);
            inBackground(() -> comm.abandon(fullDisk())).join();
        }
        waiting.forEach(CompletableFuture::join);
        assertBlames(1, "disk is full", comm::barrier);
    }

    private static CompletableFuture<Void> inBackground(Runnable task) {
        return CompletableFuture.runAsync(task, runnable -> new Thread(runnable).start());
    }

    private static void family(Communicator comm) {
        Communicator sibling = comm.duplicate();
        Communicator backwards = comm.split(0, -comm.rank());
        Communicator grandchild = backwards.split(comm.rank() == 0 ? 0 : 1, 0).duplicate();
        comm.barrier();
        if (comm.rank() == 0) {
            backwards.abandon(fullDisk());
            assertBlames(0, "disk is full", grandchild::barrier);
            backwards.close();
        } else {
            int neighbour = (grandchild.rank() + 1) % grandchild.size();
            assertBlames(0, "disk is full", () -> grandchild.receive(INT32, neighbour, 0));
        }
        assertThat(sibling.allReduce(1, Reduction.SUM)).isEqualTo(comm.size());
        comm.barrier();
    }

    private static void firstWins(Communicator comm) {
        Communicator pair = comm.split(comm.rank() < 2 ? 0 : 1, 0);
        if (comm.rank() == 1) {
            pair.abandon(fullDisk());
            pair.abandon(new IOException("a later failure"));
        } else if (comm.rank() == 0) {
            assertThatThrownBy(pair::barrier).satisfies(comm::abandon);
            comm.abandon(new IOException("a later failure"));
        }
        assertBlames(1, "disk is full", comm::barrier);
    }

    private static void sentBefore(Communicator comm) throws InterruptedException {
        if (comm.rank() == 0) {
            comm.send(INT32, new int[] {5}, 1, 0);
            comm.broadcast(INT32, new int[] {6}, 0);
            comm.abandon(fullDisk());
            return;
        }
        if (comm.rank() == 1) {
            Thread.sleep(300);
            assertThat(comm.receive(INT32, 0, 0)).containsExactly(5);
        }
        assertThat(comm.broadcast(INT32, null, 0)).containsExactly(6);
        assertBlames(0, "disk is full", () -> comm.broadcast(INT32, null, 0));
    }

    /**
     * Notices pass through rank 0 of a communicator. The waiting ranks depend on that, since they wait for each other.
     */
    private static void pastRankZero(Communicator comm, RankTask onRankZero) throws Exception {
        Communicator reversed = comm.split(0, -comm.rank());
        if (reversed.rank() == 0) {
            onRankZero.run(reversed);
        }
        comm.barrier();
        if (reversed.rank() == 1) {
            reversed.abandon(fullDisk());
            reversed.close();
        } else if (reversed.rank() == 0) {
            Thread.sleep(300);
        } else {
            int silentRank = reversed.size() > 3 ? (reversed.rank() == 2 ? 3 : 2) : 0;
            assertBlames(comm.size() - 2, "disk is full", () -> reversed.receive(INT32, silentRank, 0));
        }
        comm.barrier();
    }

    private static void allAtOnce(Communicator comm) {
        try (Communicator own = comm.duplicate()) {
            own.abandon(fullDisk());
            assertThatThrownBy(own::barrier)
                    .isInstanceOf(RankFailedException.class)
                    .hasMessageContaining("disk is full");
        }
        assertThat(comm.allReduce(1, Reduction.SUM)).isEqualTo(comm.size());
    }

    private static void closed(Communicator comm) {
        Communicator forMessages = comm.duplicate();
        Communicator forCollectives = comm.duplicate();
        if (comm.rank() == 2) {
            forMessages.close();
            forCollectives.close();
        } else {
            assertBlames(2, "closed the communicator", () -> forMessages.receive(INT32, 2, 0));
            assertBlames(2, "closed the communicator", forCollectives::barrier);
        }
        comm.barrier();
    }

    private static void closedUnderWaiter(Communicator comm) throws InterruptedException {
        Communicator child = comm.duplicate();
        Communicator grandchild = child.duplicate();
        if (comm.rank() == 0) {
            CompletableFuture<Void> waiting = inBackground(grandchild::barrier);
            Thread.sleep(50);
            child.close();
            assertThatThrownBy(waiting::join)
                    .cause()
                    .isInstanceOf(AdiosException.class)
                    .hasMessageContaining("closed");
        }
        comm.barrier();
    }

    private static void mismatch(Communicator comm) {
        disagree(comm, own -> own.allReduce(1, Reduction.SUM), own -> own.allReduce(1.0, Reduction.SUM), "of double");
        disagree(comm, Communicator::duplicate, Communicator::barrier, "duplicate");
        // Here no message meets another: both sides only wait.
        disagree(comm, own -> own.broadcast(INT32, null, 1), own -> own.broadcast(INT32, null, 0), "from rank 1");
    }

    private static void disagree(Communicator comm, RankTask onRankZero, RankTask elsewhere, String named) {
        Communicator own = comm.duplicate();
        assertThatThrownBy(() -> (comm.rank() == 0 ? onRankZero : elsewhere).run(own))
                .isInstanceOf(AdiosException.class)
                .hasMessageContaining("different collective calls")
                .hasMessageContaining(named);
    }

    private static void badArgument(Communicator comm) {
        assertThatThrownBy(() -> comm.allGather(INT32, comm.rank() == 2 ? null : new int[1]))
                .isInstanceOf(AdiosException.class)
                .hasMessageContaining("Rank 2 gave null");
    }

    private static void interrupt(Communicator comm) {
        if (comm.rank() == 0) {
            Thread.currentThread().interrupt();
            assertThatThrownBy(() -> comm.receive(INT32, 1, 0))
                    .isExactlyInstanceOf(AdiosException.class)
                    .hasMessage("Rank 0 was interrupted while it waited for rank 1");
            assertThat(Thread.interrupted()).isTrue();
        }
        comm.barrier();
        comm.gather(INT32, new int[0], 1);
        if (comm.rank() == 1) {
            Thread.currentThread().interrupt();
            assertThatThrownBy(() -> comm.broadcast(INT32, null, 0)).hasMessageContaining("interrupted");
            assertThat(Thread.interrupted()).isTrue();
        } else {
            assertBlames(1, "interrupted", () -> comm.receive(INT32, 1, 0));
        }
    }
}
