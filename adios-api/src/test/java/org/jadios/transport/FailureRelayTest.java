package org.jadios.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jadios.DataType.INT32;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jadios.AdiosException;
import org.jadios.Communicator;
import org.jadios.RankFailedException;
import org.jadios.tests.comm.FakeNodes;
import org.jadios.transport.QueuedNetwork.Route;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A failure reaches every rank that can wait, in a number of messages that is linear in the ranks. */
class FailureRelayTest {
    /** Enough for a tree of four levels. */
    private static final int MANY = 1100;

    private static AdiosException fullDisk() {
        return new AdiosException("the disk is full");
    }

    /** Returns each rank's communicator, for the test to use from any thread. */
    private static List<Communicator> communicators(QueuedNetwork network, int size) {
        List<Communicator> all = new ArrayList<>();
        for (int rank = 0; rank < size; rank++) {
            Communicator.Internal.run(network.endpoint(rank), all::add);
        }
        return all;
    }

    @ParameterizedTest
    @CsvSource({"1, 2", "7, 4", "1100, 4"})
    void theMessagesAreLinearInTheRanksHoweverManyFailAtOnce(int failing, int messagesPerRank) {
        QueuedNetwork network = new QueuedNetwork(MANY);
        List<Communicator> ranks = communicators(network, MANY);
        ranks.subList(MANY - failing, MANY).forEach(comm -> comm.abandon(fullDisk()));
        network.deliverAll(route -> true);
        assertThat(network.messageCount()).isBetween(2 * (MANY - 1), messagesPerRank * (MANY - 1));
        for (int rank = 0; rank < MANY; rank++) {
            assertThat(network.endpoint(rank).failure().rank()).isBetween(MANY - failing, MANY - 1);
        }
    }

    @Test
    void threadRanksThatAllFailAndCloseAtOnceSendFewMessages() {
        int size = 300;
        ThreadNetwork network = new ThreadNetwork(size, rank -> 0);
        CountDownLatch ready = new CountDownLatch(size);
        FakeNodes.run(network, comm -> {
            try (Communicator own = comm.duplicate()) {
                ready.countDown();
                ready.await();
                own.abandon(fullDisk());
            }
        });
        long forDuplicate = 2L * (size - 1);
        assertThat(network.messageCount() - forDuplicate).isBetween(2L * (size - 1), 4L * (size - 1));
    }

    /** Members fail and close at random moments while notices are in transit, and some are still being created. */
    @Test
    void everyMemberThatStaysOpenHearsWhateverTheOthersDo() {
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            int size = 2 + random.nextInt(seed % 30 == 0 ? 2 * MANY : 120);
            int runSize = size + random.nextInt(5);
            QueuedNetwork network = new QueuedNetwork(runSize);
            List<Integer> order =
                    new ArrayList<>(IntStream.range(0, runSize).boxed().toList());
            Collections.shuffle(order, random);
            int[] table = order.stream().mapToInt(Integer::intValue).toArray();

            double closing = random.nextDouble();
            double failing = Math.pow(random.nextDouble(), 4);
            int alwaysFails = random.nextInt(size);
            List<Mailbox> mailboxes = new ArrayList<>();
            List<Runnable> events = new ArrayList<>();
            for (int member = 0; member < size; member++) {
                RankEndpoint endpoint = network.endpoint(table[member]);
                Mailbox mailbox = endpoint.openChild(endpoint.world);
                mailboxes.add(mailbox);
                boolean fails = member == alwaysFails || random.nextDouble() < failing;
                boolean closes = random.nextDouble() < closing;
                if (fails || random.nextInt(8) > 0) {
                    mailbox.members = new RankMapping(table, 0, size, member);
                }
                events.add(() -> {
                    if (fails) {
                        abandon(endpoint, mailbox);
                    }
                    if (closes) {
                        endpoint.close(mailbox);
                    }
                });
            }
            Collections.shuffle(events, random);
            int deliveriesPerEvent = random.nextInt(4);
            for (Runnable event : events) {
                event.run();
                IntStream.range(0, deliveriesPerEvent).forEach(each -> network.deliverAny(random));
            }
            boolean inTransit = true;
            while (inTransit) {
                inTransit = network.deliverAny(random);
            }

            assertThat(mailboxes).as("seed " + seed).allMatch(each -> each.isClosed() || each.failure() != null);
            assertThat(network.messageCount()).as("seed " + seed).isLessThanOrEqualTo(4 * (size - 1));
            assertThat(order)
                    .as("seed " + seed)
                    .allMatch(rank -> network.endpoint(rank).relay().isIdle());
        }
    }

    private static void abandon(RankEndpoint endpoint, Mailbox mailbox) {
        int rank = endpoint.transport.rank();
        FailureNotice notice = new FailureNotice(mailbox.context, rank, new RankFailure(rank, "failed", null));
        if (mailbox.fail(notice)) {
            endpoint.relay().announce(notice, mailbox.members, FailureNotice.NO_MEMBER);
        }
    }

    @Test
    void aRankThatLeftBecauseOfAFailureReportsThatEvenIfTheRootOfTheTreeIsStalled() {
        QueuedNetwork network = new QueuedNetwork(3);
        List<Communicator> ranks = communicators(network, 3);
        ranks.get(1).abandon(fullDisk());
        ranks.get(1).close();
        CompletableFuture<int[]> wait = inBackground(ranks.get(2), comm -> comm.receive(INT32, 1, 0));
        deliverUntilDone(network, route -> route.destination() != 0, wait, Duration.ofSeconds(30));
        assertThatThrownBy(() -> wait.getNow(null))
                .cause()
                .isInstanceOf(RankFailedException.class)
                .hasMessage("Rank 1 failed: the disk is full");
    }

    @Test
    void dataThatTheNoticeOvertookIsStillReceived() {
        QueuedNetwork network = new QueuedNetwork(3);
        List<Communicator> ranks = communicators(network, 3);
        ranks.get(1).send(INT32, new int[] {5}, 2, 0);
        ranks.get(1).abandon(fullDisk());
        Predicate<Route> allButTheData = route -> !route.equals(new Route(1, 2));
        network.deliverAll(allButTheData);
        assertThat(network.endpoint(2).failure()).isNotNull();

        CompletableFuture<int[]> wait = inBackground(ranks.get(2), comm -> comm.receive(INT32, 1, 0));
        deliverUntilDone(network, allButTheData, wait, Duration.ofMillis(500));
        network.deliverAll(route -> true);
        assertThat(wait.join()).containsExactly(5);
    }

    @Test
    void aWaitForAFailedRankEndsEvenIfThatRankReceivesNothingMore() {
        QueuedNetwork network = new QueuedNetwork(3);
        List<Communicator> ranks = communicators(network, 3);
        ranks.get(1).abandon(fullDisk());
        CompletableFuture<int[]> wait = inBackground(ranks.get(2), comm -> comm.receive(INT32, 1, 0));
        deliverUntilDone(network, route -> route.destination() != 1, wait, Duration.ofSeconds(30));
        assertThatThrownBy(() -> wait.getNow(null)).cause().hasMessage("Rank 1 failed: the disk is full");
    }

    private static <T> CompletableFuture<T> inBackground(Communicator comm, Function<Communicator, T> call) {
        return CompletableFuture.supplyAsync(() -> call.apply(comm), task -> new Thread(task).start());
    }

    private static void deliverUntilDone(
            QueuedNetwork network, Predicate<Route> passable, CompletableFuture<?> wait, Duration limit) {
        long start = System.nanoTime();
        while (!wait.isDone() && System.nanoTime() - start < limit.toNanos()) {
            network.deliverAll(passable);
            LockSupport.parkNanos(1_000_000);
        }
    }
}
