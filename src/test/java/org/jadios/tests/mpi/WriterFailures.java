package org.jadios.tests.mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.DoubleStream;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.mpi.Mpi;
import org.jadios.tests.faults.FaultyDisk;

/**
 * One rank of four fails after a good step. Every rank must then get an error that names it, within seconds, and the
 * good step must stay readable. The cases run concurrently, because some last as long as the timeout of a close.
 */
public final class WriterFailures {
    /** The number of ranks that the cases need. */
    public static final int RANKS = 4;

    /** It leads the second of two groups, so it writes to a file under both strategies. */
    private static final int CULPRIT = 2;

    private static final int LENGTH = 1000;
    private static final String THROWN = "the solver diverged";

    private enum Fault {
        WRITE_ERROR(FaultyDisk.FAILURE),
        THROW_IN_STEP(""),
        THROW_BETWEEN_STEPS(""),
        CLOSE_IN_STEP("close"),
        CLOSE_BETWEEN_STEPS("close"),
        OTHER_TYPE("float");

        final String named;

        Fault(String named) {
            this.named = named;
        }
    }

    private enum PeersWaitIn {
        END_STEP,
        BARRIER,
        RECEIVE
    }

    private record Case(Fault fault, PeersWaitIn place, String strategy, boolean async) {}

    private WriterFailures() {}

    private static List<Case> cases() {
        List<Case> cases = new ArrayList<>();
        for (String strategy : List.of("EveryoneWrites", "TwoLevelShm")) {
            for (Fault fault : Fault.values()) {
                cases.add(new Case(fault, PeersWaitIn.END_STEP, strategy, false));
                cases.add(new Case(fault, PeersWaitIn.END_STEP, strategy, true));
            }
            for (Fault fault : List.of(Fault.THROW_IN_STEP, Fault.THROW_BETWEEN_STEPS)) {
                cases.add(new Case(fault, PeersWaitIn.BARRIER, strategy, false));
                cases.add(new Case(fault, PeersWaitIn.RECEIVE, strategy, false));
            }
        }
        return cases;
    }

    /** Runs all cases as one rank of an MPI job, in the given folder, and prints their number. */
    public static void main(String[] args) {
        Mpi.run(comm -> {
            int cases = run(comm, Path.of(args[0]));
            comm.barrier();
            if (comm.rank() == 0) {
                System.out.println(cases + " cases");
            }
        });
    }

    /** Runs all cases, and returns their number. Collective. */
    public static int run(Communicator world, Path folder) {
        List<Case> cases = cases();
        List<Communicator> comms = cases.stream().map(each -> world.duplicate()).toList();
        List<CompletableFuture<Throwable>> outcomes = new ArrayList<>();
        long start = System.nanoTime();
        for (int i = 0; i < cases.size(); i++) {
            Case each = cases.get(i);
            Communicator comm = comms.get(i);
            Path dataset = folder.resolve(i + ".bp");
            outcomes.add(
                    CompletableFuture.supplyAsync(() -> asRank(each, comm, dataset), task -> new Thread(task).start()));
        }
        outcomes.forEach(CompletableFuture::join);
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(60));
        world.barrier();
        for (int i = 0; i < cases.size(); i++) {
            checkError(cases.get(i), world.rank(), outcomes.get(i).join());
            checkDataset(cases.get(i), folder.resolve(i + ".bp"));
        }
        return cases.size();
    }

    /** Ends as a rank ends that throws out of its body. */
    private static Throwable asRank(Case each, Communicator comm, Path dataset) {
        Throwable failure = catchThrowable(() -> write(each, comm, dataset));
        if (failure != null) {
            comm.abandon(failure);
        }
        return failure;
    }

    private static void write(Case each, Communicator comm, Path dataset) {
        Fault fault = comm.rank() == CULPRIT ? each.fault() : null;
        FaultyDisk disk = new FaultyDisk();
        AdiosIO io = Adios.create(comm).declareIO("sim");
        io.setParameter("AggregationType", each.strategy());
        io.setParameter("NumAggregators", "2");
        io.setParameter("AsyncWrite", Boolean.toString(each.async()));
        Variable<double[]> field = io.defineVariable("T", DataType.FLOAT64, Shape.global(RANKS * LENGTH));
        Box mine = Box.of((long) LENGTH * comm.rank(), LENGTH);
        try (WriteEngine out = io.openWriter(comm.rank() == CULPRIT ? disk.wrap(dataset) : dataset)) {
            out.beginStep();
            out.put(field, mine, values(mine));
            out.endStep();
            awaitFirstStep(comm, dataset);

            failIf(fault == Fault.THROW_BETWEEN_STEPS);
            if (fault == Fault.CLOSE_BETWEEN_STEPS) {
                return;
            }
            if (each.fault() == Fault.THROW_BETWEEN_STEPS) {
                waitIn(each.place(), comm);
            }
            if (fault == Fault.WRITE_ERROR) {
                disk.failWrites(name -> name.startsWith("data."));
            }
            out.beginStep();
            out.put(field, mine, new double[LENGTH]);
            if (fault == Fault.OTHER_TYPE) {
                out.put(io.defineVariable("p", DataType.FLOAT32, Shape.local()), new float[1]);
            } else {
                out.put(io.defineVariable("p", DataType.FLOAT64, Shape.local()), new double[1]);
            }
            failIf(fault == Fault.THROW_IN_STEP);
            if (fault == Fault.CLOSE_IN_STEP) {
                return;
            }
            waitIn(each.place(), comm);
            out.endStep();
        }
    }

    /** With AsyncWrite a step is not yet an earlier one when endStep returns. */
    private static void awaitFirstStep(Communicator comm, Path dataset) {
        if (comm.rank() == CULPRIT) {
            try (StreamEngine in = Adios.create().declareIO("first").openStream(dataset)) {
                assertThat(in.beginStep(Duration.ofSeconds(60))).isEqualTo(StepStatus.OK);
            }
        }
        comm.gather(DataType.INT8, new byte[0], CULPRIT);
    }

    private static void failIf(boolean condition) {
        if (condition) {
            throw new IllegalStateException(THROWN);
        }
    }

    private static void waitIn(PeersWaitIn place, Communicator comm) {
        if (place == PeersWaitIn.BARRIER) {
            comm.barrier();
        } else if (place == PeersWaitIn.RECEIVE) {
            comm.receive(DataType.FLOAT64, CULPRIT, 0);
        }
    }

    private static double[] values(Box box) {
        return DoubleStream.iterate((double) box.start(0), value -> value + 1)
                .limit(box.count(0))
                .toArray();
    }

    private static void checkError(Case each, int rank, Throwable failure) {
        boolean threw = each.fault() == Fault.THROW_IN_STEP || each.fault() == Fault.THROW_BETWEEN_STEPS;
        if (rank == CULPRIT && threw) {
            assertThat(failure).as("%s", each).hasMessage(THROWN);
            return;
        }
        assertThat(failure)
                .as("%s on rank %d", each, rank)
                .isInstanceOf(AdiosException.class)
                .hasMessageFindingMatch("(?i)rank " + CULPRIT + "\\b")
                .hasMessageContaining(each.place() == PeersWaitIn.END_STEP ? each.fault().named : THROWN);
    }

    private static void checkDataset(Case each, Path dataset) {
        try (ReadEngine in = Adios.open(dataset)) {
            assertThat(in.stepCount()).as("steps after %s", each).isOne();
            assertThat(in.get(
                            in.variable("T", DataType.FLOAT64), Selection.all().atStep(0)))
                    .isEqualTo(values(Box.of(0, RANKS * LENGTH)));
        }
    }
}
