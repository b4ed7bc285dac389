package org.jadios.sst;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jadios.sst.TestStream.assertWaits;
import static org.jadios.sst.TestStream.inBackground;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.DataType;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.ThreadRanks;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which reader gets which step, and when the writer waits, under each of ADIOS2's parameters. */
@Timeout(60)
class QueueParametersTest {
    private TestStream stream;

    @BeforeEach
    void nameTheStream(@TempDir Path folder) {
        stream = new TestStream(folder);
    }

    @Test
    void theOpenWaitsForItsReadersAndEachGetsEveryStep() {
        CompletableFuture<TestStream> opened = inBackground(() -> stream.open("RendezvousReaderCount=2"));
        StreamEngine first = stream.reader();
        assertWaits(opened);
        StreamEngine second = stream.reader();
        CompletableFuture<Boolean> closed = opened.join().write(3).close();
        assertThat(stream.rest(first)).containsExactly(0L, 1L, 2L);
        assertWaits(closed);
        assertThat(stream.rest(second)).containsExactly(0L, 1L, 2L);
        closed.join();
        assertThat(stream.contactFile().getParent()).isEmptyDirectory();
    }

    @ParameterizedTest
    @CsvSource({"0, false, 5", "2, false, 3 4 5", "0, true, 0 5", "3, true, 0 3 4 5"})
    void aLateReaderGetsWhatWasKeptForIt(int reserve, boolean first, String expected) {
        StreamEngine in = stream.open("ReserveQueueLimit=" + reserve, "FirstTimestepPrecious=" + first)
                .write(5)
                .reader();
        assertThat(stream.write(1).finish(in)).map(String::valueOf).containsExactly(expected.split(" ", -1));
    }

    @Test
    void aLateReaderAlsoGetsWhatAnotherStillHolds() {
        StreamEngine early = stream.open().reader();
        stream.write(2);
        StreamEngine late = stream.reader();
        early.close();
        assertThat(stream.write(1).finish(late)).containsExactly(0L, 1L, 2L);
    }

    @Test
    void aReaderThatOpensTheNameAgainGetsTheNextStreamAndNotTheOldStepsTwice() {
        StreamEngine slow = stream.open().reader();
        StreamEngine fast = stream.reader();
        CompletableFuture<Boolean> closed = stream.write(3).close();
        assertThat(stream.rest(fast)).containsExactly(0L, 1L, 2L);
        CompletableFuture<StreamEngine> again = inBackground(stream::reader);
        assertWaits(again);

        assertThat(stream.rest(slow)).containsExactly(0L, 1L, 2L);
        closed.join();
        assertThat(stream.open("RendezvousReaderCount=1").write(1).finish(again.join()))
                .containsExactly(0L);
    }

    @Test
    void aFullQueueBlocksUntilAStepIsReleased() {
        StreamEngine in = stream.open("QueueLimit=2").reader();
        stream.write(2);
        CompletableFuture<TestStream> third = inBackground(() -> stream.write(1));
        assertThat(stream.next(in)).isZero();
        assertWaits(third);
        in.releaseStep();
        assertThat(third.join().finish(in)).containsExactly(1L, 2L);
    }

    @Test
    void keptStepsNeverBlockAWriterThatHasNoReader() {
        stream.open("QueueLimit=1", "ReserveQueueLimit=3", "FirstTimestepPrecious=On")
                .write(6);
        assertThat(stream.finish(stream.reader())).containsExactly(0L, 4L, 5L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"QueueLimit=2", "MaxBufferSize=100KB"})
    void aFullQueueDiscardsTheNewSteps(String bound) {
        StreamEngine in =
                stream.withLength(10_000).open(bound, "QueueFullPolicy=Discard").reader();
        stream.write(5);
        assertThat(stream.next(in)).isZero();
        // The writer answers this get after it has seen the release of step 0.
        assertThat(stream.next(in)).isOne();
        assertThat(stream.write(2).finish(in)).containsExactly(5L);
    }

    @Test
    void byDefaultASlowReaderSlowsTheWriterAndMissesNothing() {
        StreamEngine in = stream.withLength(200_000).open("MaxBufferSize=3MB").reader();
        stream.write(3);
        CompletableFuture<TestStream> fourth = inBackground(() -> stream.write(1));
        assertWaits(fourth);
        assertThat(stream.next(in)).isZero();
        assertThat(stream.next(in)).isOne();
        assertThat(fourth.join().finish(in)).containsExactly(2L, 3L);
    }

    /** Each job holds the other's last step while it writes its next, and one step alone is past the memory limit. */
    @Test
    void twoJobsCanStreamLargeStepsToEachOther() {
        ThreadRanks.run(4, world -> {
            int side = world.rank() / 2;
            AdiosIO io = Adios.create(world.split(side, 0)).declareIO("coupled");
            io.setEngine("SST");
            io.setParameter("MaxBufferSize", "20KB");
            io.setParameter("RendezvousReaderCount", "0");
            Variable<int[]> v = io.defineVariable("v", DataType.INT32, Shape.joinedRows());
            try (WriteEngine out = io.openWriter(Path.of(stream.name() + "-" + side));
                    StreamEngine in = io.openStream(Path.of(stream.name() + "-" + (1 - side)))) {
                world.barrier();
                int[] mine = new int[50_000];
                for (int step = 0; step < 5; step++) {
                    Arrays.fill(mine, 2 * step + side);
                    out.beginStep();
                    out.put(v, mine);
                    out.endStep();
                    assertThat(in.beginStep(TestStream.PATIENCE)).isEqualTo(StepStatus.OK);
                    assertThat(IntStream.of(in.get(v, Selection.all())).distinct())
                            .containsExactly(2 * step + 1 - side);
                }
            }
        });
    }

    @Test
    void aReaderCanSkipToTheLatestStep() {
        StreamEngine in = stream.open("QueueLimit=2").reader("AlwaysProvideLatestTimestep=true");
        // This returns only because the reader releases what it skips. So all but the last have been skipped.
        stream.write(20);
        assertThat(stream.finish(in)).isIn(List.of(19L), List.of(18L, 19L));
    }

    @Test
    void roundRobinGivesEachStepToOneReaderAndSkipsOneThatHasLeft() {
        stream.open("StepDistributionMode=RoundRobin");
        StreamEngine first = stream.reader();
        StreamEngine second = stream.reader();
        stream.write(4);
        assertThat(List.of(stream.next(second), stream.next(second))).containsExactly(1L, 3L);
        second.close();
        assertThat(stream.write(2).finish(first)).containsExactly(0L, 2L, 4L, 5L);
    }

    @Test
    void onDemandGivesEachStepToWhoeverAsksNext() {
        stream.open("StepDistributionMode=OnDemand");
        StreamEngine first = stream.reader();
        StreamEngine second = stream.reader();
        assertThat(second.beginStep(Duration.ZERO)).isEqualTo(StepStatus.NOT_READY);
        assertThat(second.beginStep(Duration.ZERO)).isEqualTo(StepStatus.NOT_READY);
        CompletableFuture<Boolean> closed = stream.write(5).close();
        assertThat(List.of(stream.next(second), stream.next(first), stream.next(first), stream.next(second)))
                .containsExactly(0L, 1L, 2L, 3L);
        assertThat(stream.rest(first)).containsExactly(4L);
        assertThat(stream.rest(second)).isEmpty();
        closed.join();
    }

    @Test
    void aRestartedWriterGoesOnWithItsStepNumbers() {
        try (WriteEngine out = TestStream.io("RendezvousReaderCount=0").openAppender(stream.name(), 7)) {
            assertThat(out.storesSteps()).isFalse();
            assertThat(out.beginStep()).isEqualTo(7);
            out.endStep();
        }
    }

    @Test
    void callsThatNeedFilesAndBadValuesAreRefused() {
        assertThatThrownBy(() -> TestStream.io().openReader(stream.name())).hasMessageContaining("stores nothing");
        assertThatThrownBy(() -> TestStream.io().openDraft(stream.name())).hasMessageContaining("stores nothing");
        assertThatThrownBy(() -> stream.reader("SelectSteps=1:2")).hasMessageContaining("SelectSteps");
        assertThatThrownBy(() -> stream.open("RegistrationMethod=Screen")).hasMessageContaining("must be File");
        assertThatThrownBy(() -> TestStream.io("QueueFullPolicy=Wait")).hasMessageContaining("Block, Discard");
    }
}
