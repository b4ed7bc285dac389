package org.jadios.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import java.util.stream.Stream;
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
import org.jadios.tests.faults.Workload;

/**
 * An MPI program that plays one scenario on several datasets side by side, and checks every value. Its arguments are the
 * scenario's name, and then for each dataset its path and its options. Rank 0 prints the path of each that has passed.
 */
public final class Scenarios {
    private static final int STREAMED_STEPS = 12;

    private final Communicator comm;
    private final Path dataset;
    private final Workload workload;

    private Scenarios(Communicator comm, Path dataset, String options) {
        this.comm = comm;
        this.dataset = dataset;
        workload = Workload.PLAIN.with(options);
    }

    public static void main(String[] args) {
        Mpi.run(world -> {
            ExecutorService threads = Executors.newCachedThreadPool();
            List<Future<Path>> outcomes = new ArrayList<>();
            for (int i = 1; i < args.length; i += 2) {
                Scenarios scenarios = new Scenarios(world.duplicate(), Path.of(args[i]), args[i + 1]);
                outcomes.add(threads.submit(() -> scenarios.playOrAbandon(args[0])));
            }
            threads.shutdown();
            for (Future<Path> outcome : outcomes) {
                Path passed = outcome.get();
                if (world.rank() == 0) {
                    System.out.println(passed);
                }
            }
        });
    }

    private Path playOrAbandon(String scenario) throws IOException, InterruptedException {
        try {
            switch (scenario) {
                case "overwrite" -> overwriteAppendAndRestart();
                case "stream" -> followFromAnotherHost();
                case "second" -> refuseASecondWriter();
                case "requeue" -> appendAfterACrash();
                case "unshared" -> refuseAFolderThatIsNotShared();
                default -> throw new IllegalArgumentException(scenario);
            }
            comm.barrier();
            return dataset;
        } catch (IOException | RuntimeException | AssertionError e) {
            System.err.println(dataset + " " + workload.options() + " failed on " + comm + ": " + e);
            comm.abandon(e);
            throw e;
        }
    }

    private void write(Communicator ranks, boolean append, long run, int steps) {
        AdiosIO io = workload.io(ranks);
        try (WriteEngine out = append ? io.openAppender(dataset) : io.openWriter(dataset)) {
            for (int i = 0; i < steps; i++) {
                workload.step(io, out, ranks, run);
            }
        }
    }

    /** Has every rank check every step, after a pause between the open and the first get. */
    private void assertRuns(Communicator ranks, long pauseMillis, Long... runs) throws InterruptedException {
        try (ReadEngine in = workload.io(ranks).openReader(dataset)) {
            in.loadStep(in.stepCount() - 1);
            Thread.sleep(pauseMillis);
            assertThat(LongStream.range(0, in.stepCount()).mapToObj(step -> workload.check(in, step)))
                    .containsExactly(runs);
        }
    }

    private void overwriteAppendAndRestart() throws InterruptedException {
        write(comm, false, 1, 2);
        assertRuns(comm, 0, 1L, 1L);
        write(comm, false, 2, 1);
        assertRuns(comm, 0, 2L);
        write(comm, false, 3, 2);
        // The hosts' cached names expire while this reader is open.
        assertRuns(comm, 3500, 3L, 3L);
        write(comm, true, 4, 1);
        assertRuns(comm, 0, 3L, 3L, 4L);
        comm.barrier();
        // Fewer ranks, of which another host has rank 0.
        boolean restarts = comm.rank() == 1 || comm.rank() == 2;
        Communicator fewer = comm.split(restarts ? 0 : 1, -comm.rank());
        if (restarts) {
            assertRuns(fewer, 0, 3L, 3L, 4L);
            write(fewer, true, 5, 2);
        }
        comm.barrier();
        assertRuns(comm, 0, 3L, 3L, 4L, 5L, 5L);
        comm.barrier();
        overwriteWithRanksThatStartLate();
    }

    /** The other hosts write nothing before the new dataset has taken the name, which they have cached for the old one. */
    private void overwriteWithRanksThatStartLate() {
        int length = 150_000;
        int[] mine = new int[length];
        Arrays.fill(mine, comm.rank() + 1);
        Box box = Box.of((long) comm.rank() * length, length);
        AdiosIO io = workload.io(comm);
        Variable<int[]> late = io.defineVariable("late", DataType.INT32, Shape.global((long) comm.size() * length));
        try (WriteEngine out = io.openWriter(dataset)) {
            out.beginStep();
            out.endStep();
            out.beginStep();
            out.put(late, box, mine);
            out.endStep();
        }
        try (ReadEngine in = io.openReader(dataset)) {
            assertThat(in.get(in.variable("late", DataType.INT32), Selection.box(box)))
                    .isEqualTo(mine);
        }
    }

    /** The first two hosts write. The third host follows together with the first, or with {@code Threads=1} alone. */
    private void followFromAnotherHost() throws InterruptedException {
        boolean together = !workload.options().contains("Threads=1");
        Communicator part = comm.split(comm.rank() < 2 ? 0 : together ? 1 : comm.rank(), -comm.rank());
        AdiosIO io = workload.io(part);
        if (comm.rank() < 2) {
            try (WriteEngine out = io.openWriter(dataset)) {
                comm.barrier();
                for (int i = 0; i < STREAMED_STEPS; i++) {
                    workload.step(io, out, part, 1);
                    Thread.sleep(300);
                }
            }
            return;
        }
        comm.barrier();
        try (StreamEngine in = io.openStream(dataset)) {
            for (int step = 0; step < STREAMED_STEPS; step++) {
                assertThat(in.beginStep(Duration.ofSeconds(100))).isEqualTo(StepStatus.OK);
                assertThat(workload.check(in, step)).isEqualTo(1);
            }
            assertThat(in.beginStep(Duration.ofSeconds(100))).isEqualTo(StepStatus.END_OF_STREAM);
        }
    }

    /** Rank 0 writes. Rank 3, on its host, and rank 1 try to append or repair, and rank 2 follows. */
    private void refuseASecondWriter() throws IOException, InterruptedException {
        AdiosIO io = workload.io();
        if (comm.rank() == 0) {
            try (WriteEngine out = io.openWriter(dataset)) {
                workload.step(io, out, Communicator.self(), 1);
                readEveryFileAsABackupWould();
                comm.barrier();
                comm.barrier();
                workload.step(io, out, Communicator.self(), 1);
            }
        } else {
            comm.barrier();
            if (comm.rank() == 2) {
                try (StreamEngine in = io.openStream(dataset)) {
                    assertThat(in.beginStep(Duration.ofSeconds(100))).isEqualTo(StepStatus.OK);
                    // Longer than a writer may be silent.
                    assertThat(in.beginStep(Duration.ofSeconds(10))).isEqualTo(StepStatus.NOT_READY);
                }
            } else {
                assertThatThrownBy(() -> io.openAppender(dataset).close()).hasMessageContaining("another writer has");
                assertThatThrownBy(() -> io.planRepair(dataset).applyDroppingSteps())
                        .hasMessageContaining("writer has");
            }
            comm.barrier();
        }
        comm.barrier();
        assertRuns(comm, 0, 1L, 1L);
    }

    /** Closing any descriptor of a file drops the process's POSIX lock on it. */
    private void readEveryFileAsABackupWould() throws IOException {
        try (Stream<Path> files = Files.walk(dataset.getParent())) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Files.readAllBytes(file);
            }
        }
    }

    /** Goes on after a {@link PausingWriter} that was killed on the first host, with rank 0 on another. */
    private void appendAfterACrash() throws InterruptedException {
        Communicator moved = comm.split(0, -comm.rank());
        write(moved, true, 2, 2);
        assertRuns(moved, 0, 1L, 2L, 2L);
    }

    private void refuseAFolderThatIsNotShared() {
        assertThatThrownBy(() -> workload.io(comm).openWriter(dataset).close())
                .hasMessageContaining("All ranks must share that folder");
    }
}
