package org.jadios.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.DataType.INT32;

import java.time.Duration;
import java.util.function.BiConsumer;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.Block;
import org.jadios.Box;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.UsageException;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.tests.contract.model.Checker;
import org.jadios.tests.contract.model.Plan;
import org.jadios.tests.contract.model.Plans;
import org.jadios.tests.contract.model.Player;
import org.jadios.tests.support.Tools;

/** Jobs that run at the same time, and pass steps through an engine that stores nothing. The ranks split into those jobs. */
class StagingCases extends Cases {
    private static final int SEEDS = Integer.getInteger("seeds", Tools.repeats(4, 40));
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    @Case(ranks = 5)
    void anyNumberOfRanksAndReadersMatchesTheModel() {
        for (int i = 0; i < SEEDS; i++) {
            long seed = 1_000_000L * setup.seed() + i;
            try {
                trySeed(seed);
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError("Seed " + seed + " on rank " + rank + ": " + e.getMessage(), e);
            }
        }
    }

    /** The first ranks write. With an even seed, the last rank is a second reader. */
    private void trySeed(long seed) {
        int writers = 1 + (int) (seed % (comm.size() - 1));
        boolean twoReaders = seed % 2 == 0 && comm.size() - writers > 1;
        Plan plan = Plans.random(seed, writers, writers, writers);
        try (Communicator job = comm.split(rank < writers ? 0 : twoReaders && rank == comm.size() - 1 ? 2 : 1, rank)) {
            AdiosIO own = newIO(job);
            own.setParameter("RendezvousReaderCount", twoReaders ? "2" : "1");
            own.setParameter("QueueLimit", Long.toString(seed % 3));
            own.setParameter("Threads", Long.toString(1 + seed % 3));
            if (rank < writers) {
                new Player(plan, own, rank, seed, setup.operator, setup.operation).play(own.openWriter(path), 0, 3);
            } else {
                try (StreamEngine in = own.openStream(path)) {
                    new Checker(plan, in, seed + rank)
                            .aggregated((int) (seed / 2 % 3))
                            .check();
                }
            }
        }
        comm.barrier();
    }

    @Case(ranks = 4)
    void aRefusedStepIsNeverSeenAndAReleasedOneIsGone() {
        try (Communicator job = comm.split(rank % 2, rank)) {
            io = newIO(job);
            if (rank % 2 == 0) {
                writeAroundARefusedStep(job);
                return;
            }
            try (StreamEngine in = io.openStream(path)) {
                assertThat(in.beginStep(PATIENCE)).isEqualTo(StepStatus.OK);
                Variable<int[]> v = in.variable("v", INT32);
                assertThat(in.currentStep()).isZero();
                assertThat(in.get(v, Selection.all())).containsExactly(10, 11);
                assertThat(in.steps(v)).containsExactly(0);
                in.releaseStep();
                refused(UsageException.class, () -> in.get(v, Selection.all()), "'v'", "step 0", "released");
                refused(UsageException.class, in::attributes, "released");
                refused(UsageException.class, in::variables, "released");
                assertThat(in.beginStep(PATIENCE)).isEqualTo(StepStatus.END_OF_STREAM);
            }
        }
    }

    @Case(ranks = 4)
    void aReadingRankThatLeavesAloneStopsNeitherJob() {
        for (int leaver = 0; leaver < 3; leaver++) {
            int rankThatLeaves = leaver;
            readAgainstAWriterThatWaits((in, job) -> {
                if (job.rank() != rankThatLeaves) {
                    refused(AdiosException.class, () -> in.beginStep(PATIENCE), "begin the next step");
                }
            });
        }
    }

    @Case(ranks = 4)
    void aReleaseOnOneRankAloneIsRefusedOnAll() {
        readAgainstAWriterThatWaits((in, job) -> {
            if (job.rank() == 1) {
                refused(UsageException.class, in::releaseStep, "collective");
            } else {
                refused(UsageException.class, () -> in.beginStep(PATIENCE), "collective");
            }
        });
    }

    /** Rank 0 writes three steps through a queue of one. The others act in the first, and close. */
    private void readAgainstAWriterThatWaits(BiConsumer<StreamEngine, Communicator> inFirstStep) {
        try (Communicator job = comm.split(rank == 0 ? 0 : 1, rank)) {
            io = newIO(job);
            io.setParameter("QueueLimit", "1");
            if (rank == 0) {
                try (WriteEngine out = io.openWriter(path)) {
                    steps(out, o -> {}, o -> {}, o -> {});
                }
            } else {
                try (StreamEngine in = io.openStream(path)) {
                    assertThat(in.beginStep(PATIENCE)).isEqualTo(StepStatus.OK);
                    inFirstStep.accept(in, job);
                }
            }
        }
        comm.barrier();
    }

    @Case(ranks = 3)
    void arraysOfStringsPass() {
        try (Communicator job = comm.split(rank == 0 ? 0 : 1, rank)) {
            io = newIO(job);
            if (rank > 0) {
                Variable<String[]> names = define("names", DataType.STRING, Shape.joinedRows());
                write(out -> out.put(names, new String[] {"é".repeat(job.rank()), "x"}));
                return;
            }
            try (StreamEngine in = io.openStream(path)) {
                assertThat(in.beginStep(PATIENCE)).isEqualTo(StepStatus.OK);
                assertThat(in.get(in.variable("names", DataType.STRING), Selection.all()))
                        .startsWith("", "x", "é", "x");
                assertThat(in.beginStep(PATIENCE)).isEqualTo(StepStatus.END_OF_STREAM);
            }
        }
    }

    private void writeAroundARefusedStep(Communicator job) {
        Variable<int[]> v = define("v", INT32, Shape.global(2));
        try (WriteEngine out = io.openWriter(path)) {
            out.beginStep();
            out.put(v, Box.of(job.rank(), 1), new int[] {-1});
            if (job.rank() == 1) {
                refused(UsageException.class, () -> out.put(v, Box.of(2, 1), new int[1]), "'v'");
            }
            refused(AdiosException.class, out::endStep, "dropped");
            steps(out, o -> o.put(v, Box.of(job.rank(), 1), new int[] {10 + job.rank()}));
        }
    }

    @Case(ranks = 4)
    void stringsAndAnArrayThatRankZeroSkipsArriveWithoutMinMax() {
        try (Communicator job = comm.split(rank % 2, rank)) {
            io = newIO(job);
            io.setParameter("StatsLevel", "0");
            if (rank % 2 == 0) {
                Variable<int[]> rows = define("rows", INT32, Shape.joinedRows(2));
                Variable<String[]> names = io.defineVariable("names", DataType.STRING, Shape.global(2));
                write(out -> {
                    out.put(names, Box.of(job.rank(), 1), new String[] {"x".repeat(job.rank() + 1)});
                    if (job.rank() == 1) {
                        out.put(rows, count(0, 6));
                    }
                });
                return;
            }
            try (StreamEngine in = io.openStream(path)) {
                assertThat(in.beginStep(PATIENCE)).isEqualTo(StepStatus.OK);
                Variable<int[]> rows = in.variable("rows", INT32);
                assertThat(in.get(in.variable("names", DataType.STRING), Selection.all()))
                        .containsExactly("x", "xx");
                assertThat(in.blocks(rows, 0)).extracting(Block::writer).containsExactly(1);
                assertThat(in.get(rows, Selection.all())).isEqualTo(count(0, 6));
                assertThat(in.minMax(rows, 0)).isEmpty();
            }
        }
    }

    /** Rank 0 of each job leaves first, as it may with a file. */
    @Case(ranks = 4)
    void aRankStillReadsAfterRankZeroHasCalledClose() throws InterruptedException {
        try (Communicator job = comm.split(rank % 2, rank)) {
            io = newIO(job);
            if (rank % 2 == 0) {
                Variable<int[]> v = define("v", INT32, Shape.joinedRows());
                write(out -> out.put(v, new int[] {job.rank()}));
                return;
            }
            try (StreamEngine in = io.openStream(path)) {
                assertThat(in.beginStep(PATIENCE)).isEqualTo(StepStatus.OK);
                if (job.rank() == 1) {
                    Thread.sleep(200);
                    assertThat(in.get(in.variable("v", INT32), Selection.all())).containsExactly(0, 1);
                }
            }
        }
    }

    @Case(ranks = 4)
    void aWriterThatFailsHasDiedOnAllRanks() {
        try (Communicator job = comm.split(rank % 2, rank)) {
            io = newIO(job);
            if (rank % 2 == 0) {
                WriteEngine out = io.openWriter(path);
                out.beginStep();
                comm.barrier();
                refused(AdiosException.class, out::close, "dropped");
                return;
            }
            try (StreamEngine in = io.openStream(path)) {
                comm.barrier();
                assertThat(in.beginStep(PATIENCE)).isEqualTo(StepStatus.WRITER_DIED);
            }
        }
    }
}
