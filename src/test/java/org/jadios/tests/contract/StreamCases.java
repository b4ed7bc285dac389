package org.jadios.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.DataType.INT32;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jadios.AdiosException;
import org.jadios.Communicator;
import org.jadios.NotFoundException;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.UsageException;
import org.jadios.Value;
import org.jadios.Variable;
import org.jadios.WriteEngine;

/** A reader waits for a writer only when asked to, and with a limit. */
class StreamCases extends Cases {
    @Case
    void aStreamShowsItsCurrentStep() {
        Value<Integer> a = io.defineValue("a", INT32);
        Value<Integer> b = io.defineValue("b", INT32);
        CompletableFuture<Void> writer = CompletableFuture.runAsync(
                () -> write(out -> out.put(a, 1), out -> out.put(b, 2)), task -> new Thread(task).start());
        if (!setup.isStaging()) {
            writer.join();
        }
        try (StreamEngine in = newIO(Communicator.self()).openStream(path)) {
            refused(UsageException.class, () -> in.get(a), "beginStep");
            assertThat(in.beginStep(setup.isStaging() ? Duration.ofSeconds(20) : Duration.ZERO))
                    .isEqualTo(StepStatus.OK);
            assertThat(in.variables()).extracting(Variable::name).containsExactly("a");
            assertThat(in.findVariable("b")).isEmpty();
            assertThat(in.beginStep(Duration.ofSeconds(Long.MAX_VALUE))).isEqualTo(StepStatus.OK);
            assertThat(in.currentStep()).isEqualTo(1);
            assertThat(in.get(b)).isEqualTo(2);
            refused(NotFoundException.class, () -> in.get(a), "'a'", "step 1");
            assertEarlierStep(() -> in.get(a, 0), 1);
            assertThat(in.beginStep(Duration.ofDays(1))).isEqualTo(StepStatus.END_OF_STREAM);
            assertThat(in.beginStep(Duration.ofDays(1))).isEqualTo(StepStatus.END_OF_STREAM);
        }
        writer.join();
    }

    /** A file keeps step 0 for a stream that has moved on, and a staging engine says that it is gone. */
    private void assertEarlierStep(Supplier<Object> read, Object expected) {
        if (setup.isStaging()) {
            refused(UsageException.class, read::get, "step 0", "released");
        } else {
            assertThat(read.get()).isEqualTo(expected);
        }
    }

    @Case(ranks = 4)
    void aMissingDatasetIsAwaitedWithALimit() {
        io.setParameter("OpenTimeoutSecs", "0.05");
        refused(AdiosException.class, () -> io.openStream(path), path, "OpenTimeoutSecs");
    }

    @Case(ranks = 4)
    void aStreamFollowsALiveWriter() {
        Variable<int[]> v = define("v", INT32, Shape.joinedRows());
        if (setup.isStaging()) {
            io.setParameter("RendezvousReaderCount", "0");
            io.setParameter("ReserveQueueLimit", "1");
        }
        WriteEngine out = io.openWriter(path);
        try (out) {
            steps(out, o -> o.put(v, new int[] {rank}));
            // Across hosts, a step shows once it is synced.
            Duration patience = comm.splitByNode().size() == comm.size() && !setup.isStaging()
                    ? Duration.ZERO
                    : Duration.ofSeconds(60);
            try (StreamEngine in = newIO(comm).openStream(path)) {
                assertThat(in.beginStep(patience)).isEqualTo(StepStatus.OK);
                out.beginStep();
                out.put(v, new int[] {10 + rank});
                out.flush();
                Duration onlyRankZeroCounts = rank == 0 ? Duration.ofMillis(20) : Duration.ofDays(1);
                assertThat(in.beginStep(onlyRankZeroCounts)).isEqualTo(StepStatus.NOT_READY);
                out.endStep();
                assertThat(in.beginStep(patience)).isEqualTo(StepStatus.OK);
                assertThat(in.get(v, Selection.all())).isEqualTo(count(10, comm.size()));
                assertEarlierStep(() -> in.get(v, at(0)), count(0, comm.size()));
                in.releaseStep();
                out.close();
                assertThat(in.beginStep(Duration.ofSeconds(20))).isEqualTo(StepStatus.END_OF_STREAM);
            }
        }
    }
}
