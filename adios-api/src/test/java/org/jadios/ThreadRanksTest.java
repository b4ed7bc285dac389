package org.jadios;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jadios.tests.comm.CommunicatorSuite;
import org.jadios.tests.comm.FakeNodes;
import org.jadios.transport.ThreadNetwork;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** The communicator on ranks that are threads. */
class ThreadRanksTest {
    @TestFactory
    Stream<DynamicTest> passTheCommunicatorSuite() {
        return Stream.of(1, 2, 7)
                .flatMap(ranks -> CommunicatorSuite.cases(ranks, 1).entrySet().stream()
                        .map(each -> dynamicTest(
                                each.getKey() + ", on " + ranks,
                                () -> assertTimeoutPreemptively(
                                        Duration.ofSeconds(60), () -> ThreadRanks.run(ranks, each.getValue())))));
    }

    @Test
    void runThrowsTheFailureThatBeganItEvenIfThatRankEndsLast() {
        IllegalStateException origin = new IllegalStateException("diverged");
        assertThatThrownBy(() -> ThreadRanks.run(5, comm -> {
                    if (comm.rank() == 3) {
                        comm.abandon(origin);
                        Thread.sleep(500);
                        throw origin;
                    }
                    comm.barrier();
                }))
                .isSameAs(origin);
    }

    @Test
    void runWrapsACheckedException() {
        IOException origin = new IOException("no mesh");
        assertThatThrownBy(() -> ThreadRanks.run(3, comm -> {
                    if (comm.rank() == 1) {
                        throw origin;
                    }
                    comm.receive(DataType.INT8, 1, 0);
                }))
                .isExactlyInstanceOf(AdiosException.class)
                .hasMessage("Rank 1 failed: java.io.IOException: no mesh")
                .cause()
                .isSameAs(origin);
        assertThatThrownBy(() -> ThreadRanks.run(0, Communicator::barrier)).isInstanceOf(UsageException.class);
    }

    @Test
    @Tag("slow")
    void runDoesNotHangOnARankThatIsStuckElsewhere() {
        Semaphore stuck = new Semaphore(0);
        assertThatThrownBy(() -> ThreadRanks.run(2, comm -> {
                    if (comm.rank() == 0) {
                        throw new AssertionError("first");
                    }
                    stuck.acquireUninterruptibly();
                }))
                .hasMessage("first");
        stuck.release();
    }

    @Test
    void aRankThatReturnedIsNoticed() {
        assertThatThrownBy(() -> ThreadRanks.run(4, comm -> {
                    if (comm.rank() != 3) {
                        comm.barrier();
                    }
                }))
                .isInstanceOfSatisfying(
                        RankFailedException.class, e -> assertThat(e.rank()).isEqualTo(3))
                .hasMessage("Rank 3 finished while rank 2 waited for it in barrier");
    }

    @Test
    void aThreadThatOutlivesItsRankFinishesItsCallOrFailsWhenTheRunEnds() {
        CompletableFuture<Long> finished = new CompletableFuture<>();
        CompletableFuture<Object> left = new CompletableFuture<>();
        ThreadRanks.run(4, comm -> {
            Communicator late = comm.duplicate();
            Communicator never = comm.duplicate();
            if (comm.rank() == 2) {
                finished.completeAsync(() -> late.allReduce(1, Reduction.SUM), task -> new Thread(task).start());
                left.completeAsync(() -> never.receive(DataType.INT8, 0, 0), task -> new Thread(task).start());
            } else {
                Thread.sleep(comm.rank() == 1 ? 700 : 0);
                assertThat(late.allReduce(1, Reduction.SUM)).isEqualTo(4);
            }
        });
        assertThat(finished.join()).isEqualTo(4);
        assertThatThrownBy(left::join).hasCauseInstanceOf(AdiosException.class);
    }

    @Test
    void eachCollectiveOfAThousandRanksTakesAtMostTwoMessagesPerRank() {
        ThreadNetwork network = new ThreadNetwork(1024, rank -> rank % 16);
        FakeNodes.run(network, comm -> {
            assertThat(comm.duplicate().splitByNode().rank()).isEqualTo(comm.rank() / 16);
            assertThat(comm.split(0, -comm.rank()).rank()).isEqualTo(1023 - comm.rank());
            assertThat(Partition.exscan(comm, 3).offset()).isEqualTo(3L * comm.rank());
            assertThat(comm.allReduce(1, Reduction.SUM)).isEqualTo(1024);
        });
        assertThat(network.endpoint(517).collectiveCount()).isEqualTo(5);
        assertThat(network.messageCount()).isEqualTo(5 * 2 * 1023);
    }

    @Test
    void tenThousandRoundsOfCommunicatorsLeaveNoneBehind() {
        ThreadNetwork network = new ThreadNetwork(2, rank -> 0);
        FakeNodes.run(network, comm -> {
            for (int round = 0; round < 10_000; round++) {
                try (Communicator child = comm.duplicate()) {
                    child.split(round % 2 * comm.rank(), 0).send(DataType.INT8, new byte[1], 0, 0);
                }
            }
            assertThat(network.endpoint(comm.rank()).openCount()).isOne();
        });
    }

    @Test
    void oneRankIsDuplicatedFromManyThreadsAtOnce() {
        Communicator self = Communicator.self();
        IntStream.range(0, 100_000).parallel().forEach(i -> {
            try (Communicator own = self.duplicate()) {
                own.send(DataType.INT32, new int[] {i}, 0, 0);
                assertThat(own.receive(DataType.INT32, 0, 0)[0]).isEqualTo(i);
            }
        });
        Communicator child = self.duplicate();
        self.abandon(new AdiosException("no room"));
        assertThatThrownBy(child::barrier).hasMessage("Rank 0 failed: no room");
    }
}
