package org.jadios.tests.stream;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.RankTask;
import org.jadios.Reduction;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.ThreadRanks;
import org.jadios.Value;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.mpi.Mpi;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Log;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One side of an SST stream is another process, which is killed at seeded moments, or frozen. Neither side may hang. */
@Tag("slow")
@Timeout(170)
class SstFaultsTest {
    private static final int KILLS = Tools.repeats(5, 60);
    private static final int SHARE = 300_000;
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final int PEER_TIMEOUT_SECONDS = 2;

    private static final int FLOODED_STREAMS = 5;
    private static final int FLOODED_STEPS = 20;

    private static final int BULKY_STEPS = 400;

    @TempDir
    Path folder;

    private static AdiosIO io(Communicator comm) {
        AdiosIO io = Adios.create(comm).declareIO("faults");
        io.setEngine("SST");
        io.setParameter("QueueLimit", "2");
        io.setParameter("PeerTimeoutSecs", Integer.toString(PEER_TIMEOUT_SECONDS));
        return io;
    }

    /** Runs on threads, or under a launcher on its ranks, of which the last prints its process ID. */
    private static void onRanks(int threads, RankTask task) {
        if (!Mpi.launched()) {
            ThreadRanks.run(threads, task);
            return;
        }
        Mpi.run(comm -> {
            if (comm.rank() == comm.size() - 1) {
                System.out.println("pid " + ProcessHandle.current().pid());
            }
            task.run(comm);
        });
    }

    /** Writes steps from two ranks for as long as rank 0 is told to go on, and returns how many. */
    private static long write(Path stream, LongPredicate goOn) {
        AtomicLong written = new AtomicLong();
        onRanks(2, comm -> {
            AdiosIO io = io(comm);
            Variable<long[]> v = io.defineVariable("v", DataType.INT64, Shape.joinedRows());
            long[] values = new long[SHARE];
            try (WriteEngine out = io.openWriter(stream)) {
                for (long step = 0;
                        comm.allReduce(comm.rank() == 0 && goOn.test(step) ? 1 : 0, Reduction.MAX) == 1;
                        step++) {
                    Arrays.fill(values, out.beginStep());
                    out.put(v, values);
                    out.endStep();
                    written.set(step + 1);
                }
            }
        });
        return written.get();
    }

    /** Reads on three ranks, or MPI's, to the end, and returns how the stream ended on each. No get may return a wrong value. */
    private static List<StepStatus> read(Path stream, LongConsumer atStep) {
        List<StepStatus> ends = new CopyOnWriteArrayList<>();
        onRanks(3, comm -> {
            try (StreamEngine in = io(comm).openStream(stream)) {
                StepStatus status;
                while ((status = in.beginStep(PATIENCE)) == StepStatus.OK) {
                    long step = in.currentStep();
                    if (comm.rank() == 0) {
                        atStep.accept(step);
                    }
                    try {
                        long[] values = in.get(in.variable("v", DataType.INT64), Selection.share(comm));
                        assertThat(LongStream.of(values)
                                        .filter(value -> value == step)
                                        .count())
                                .isEqualTo(2 * SHARE / comm.size());
                    } catch (AdiosException e) {
                        assertThat(e).hasMessageContainingAll("'v'", "step " + step, "was lost");
                    }
                }
                ends.add(status);
            }
        });
        return ends;
    }

    /** A writer without end, or a reader that says when it has a step. */
    static final class Victim {
        private Victim() {}

        public static void main(String[] arguments) {
            Path stream = Path.of(arguments[1]);
            if (arguments[0].equals("flood")) {
                flood(stream);
            } else if (arguments[0].equals("lag")) {
                lag(stream);
            } else if (arguments[0].equals("write")) {
                write(stream, step -> true);
            } else {
                System.out.println(read(stream, step -> System.out.println("step " + step)));
            }
        }
    }

    /** Writes the same steps to several streams, with default parameters, and far more than the heap. */
    private static void flood(Path stream) {
        AdiosIO io = Adios.create().declareIO("flood");
        io.setEngine("SST");
        Variable<long[]> v = io.defineVariable("v", DataType.INT64, Shape.global(SHARE));
        long[] values = new long[SHARE];
        List<WriteEngine> writers = IntStream.range(0, FLOODED_STREAMS)
                .mapToObj(i -> io.openWriter(Path.of(stream + "-" + i)))
                .toList();
        for (int step = 0; step < FLOODED_STEPS; step++) {
            Arrays.fill(values, step);
            for (WriteEngine out : writers) {
                out.beginStep();
                out.put(v, values);
                out.endStep();
            }
        }
        writers.forEach(WriteEngine::close);
    }

    /** Starts late, and prints the sum of the values of all steps. */
    private static void lag(Path stream) {
        try (StreamEngine in = io(Communicator.self()).openStream(stream)) {
            idle(TimeUnit.SECONDS.toNanos(2));
            long sum = 0;
            while (in.beginStep(PATIENCE) == StepStatus.OK) {
                for (Variable<?> variable : in.variables()) {
                    sum += variable.type() == DataType.INT64 ? in.get(in.value(variable.name(), DataType.INT64)) : 0;
                }
            }
            System.out.println(sum);
        }
    }

    private Command victim(String role) {
        return Command.start(Tools.java(Victim.class), role, folder.resolve("run"));
    }

    private static void killSoon(Command victim, long micros) {
        CompletableFuture.delayedExecutor(micros, TimeUnit.MICROSECONDS).execute(victim::kill);
    }

    private static void idle(long nanos) {
        for (long end = System.nanoTime() + nanos; end - System.nanoTime() > 0; ) {
            LockSupport.parkNanos(end - System.nanoTime());
        }
    }

    private static void signal(Command victim, String name) {
        signal(Long.toString(victim.process().pid()), name);
    }

    private static void signal(String pid, String name) {
        Command.run("sh", "-c", "kill -" + name + " " + pid).checkedOut();
    }

    private Command mpiVictim(String role) {
        return Command.start(Tools.mpiexec("mpich", 2), Tools.java(Victim.class), role, folder.resolve("run"));
    }

    /** Freezes the last rank of a job that has begun to stream, and returns when. */
    private static long freezeLastRank(Command job) {
        Matcher pid = Pattern.compile("pid (\\d+)").matcher(job.output());
        assertThat(pid.find()).as(job.errors()).isTrue();
        signal(pid.group(1), "STOP");
        return System.nanoTime();
    }

    /** Each reader after the first starts with the contact file of the writer that was killed before. */
    @Test
    void aKilledWriterHasDiedOnAllRanks() {
        for (int seed = 0; seed < KILLS; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            long fatalStep = random.nextInt(4);
            try (Command writer = victim("write")) {
                List<StepStatus> ends = read(folder.resolve("run"), step -> {
                    if (step == fatalStep) {
                        killSoon(writer, random.nextInt(30_000));
                    }
                });
                assertThat(ends).as("seed %s", seed).hasSize(3).containsOnly(StepStatus.WRITER_DIED);
            }
            assertThat(folder.resolve("run.sst")).exists();
        }
    }

    /** A reader in this process sees every step, while the others come and are killed. */
    @Test
    void killedReadersStopNeitherTheWriterNorAnotherReader() throws InterruptedException {
        AtomicBoolean done = new AtomicBoolean();
        AtomicLong seen = new AtomicLong();
        CompletableFuture<Long> writer = CompletableFuture.supplyAsync(
                () -> write(folder.resolve("run"), step -> !done.get()), task -> new Thread(task).start());
        CompletableFuture<List<StepStatus>> steady = CompletableFuture.supplyAsync(
                () -> read(folder.resolve("run"), step -> {
                    assertThat(step).isEqualTo(seen.getAndIncrement());
                    idle(20_000_000);
                }),
                task -> new Thread(task).start());
        try (Log log = new Log()) {
            while (seen.get() == 0) {
                Thread.sleep(5);
            }
            for (int seed = 0; seed < KILLS; seed++) {
                try (Command reader = victim("read")) {
                    while (!reader.output().contains("step")) {
                        assertThat(reader.process().isAlive())
                                .as(reader.errors())
                                .isTrue();
                        Thread.sleep(2);
                    }
                    Thread.sleep(new SplittableRandom(seed).nextInt(100));
                }
            }
            done.set(true);
            assertThat(steady.join()).hasSize(3).containsOnly(StepStatus.END_OF_STREAM);
            assertThat(writer.join()).isEqualTo(seen.get());
            assertThat(log.lines()).hasSize(KILLS).allMatch(line -> line.contains("goes on without the reader"));
        } finally {
            done.set(true);
        }
    }

    @Test
    void aFrozenWriterIsNoticedInTime() {
        AtomicLong frozenAt = new AtomicLong();
        try (Command writer = victim("write")) {
            List<StepStatus> ends = read(folder.resolve("run"), step -> {
                if (step == 1) {
                    signal(writer, "STOP");
                    frozenAt.set(System.nanoTime());
                }
            });
            assertThat(ends).hasSize(3).containsOnly(StepStatus.WRITER_DIED);
            assertNoticedInTime(frozenAt.get());
        }
    }

    @Test
    void aFrozenReaderIsLeftBehindInTimeAndLearnsThatWhenItThaws() {
        AtomicLong frozenAt = new AtomicLong();
        try (Log log = new Log();
                Command reader = victim("read")) {
            assertThat(write(folder.resolve("run"), step -> {
                        if (step == 4) {
                            signal(reader, "STOP");
                            frozenAt.set(System.nanoTime());
                        }
                        return step < 10;
                    }))
                    .isEqualTo(10);
            assertNoticedInTime(frozenAt.get());
            assertThat(log.lines()).singleElement().asString().contains("has not answered for 2.0 s");
            signal(reader, "CONT");
            assertThat(reader.await(PATIENCE).checkedOut()).endsWith("[WRITER_DIED, WRITER_DIED, WRITER_DIED]\n");
        }
    }

    /** The other rank waits for it in MPI, and goes on answering. */
    @Test
    void oneFrozenRankOfAReaderDoesNotStopTheWriter() {
        AtomicLong frozenAt = new AtomicLong();
        try (Log log = new Log();
                Command reader = mpiVictim("read")) {
            assertThat(write(folder.resolve("run"), step -> {
                        if (step == 4) {
                            frozenAt.set(freezeLastRank(reader));
                        }
                        return step < 10;
                    }))
                    .isEqualTo(10);
            assertNoticedInTime(frozenAt.get());
            assertThat(log.lines()).singleElement().asString().contains("has not answered for 2.0 s");
        }
    }

    /** The reader asks for no data, which would give the rank away too. */
    @Test
    void oneFrozenRankOfAWriterIsNoticedInTime() {
        try (Command writer = mpiVictim("write");
                StreamEngine in = io(Communicator.self()).openStream(folder.resolve("run"))) {
            assertThat(in.beginStep(PATIENCE)).isEqualTo(StepStatus.OK);
            idle(TimeUnit.SECONDS.toNanos(PEER_TIMEOUT_SECONDS + 1));
            assertThat(in.beginStep(PATIENCE)).isEqualTo(StepStatus.OK);
            long frozenAt = freezeLastRank(writer);
            StepStatus status;
            do {
                status = in.beginStep(PATIENCE);
            } while (status == StepStatus.OK);
            assertThat(status).isEqualTo(StepStatus.WRITER_DIED);
            assertNoticedInTime(frozenAt);
        }
    }

    @Test
    void slowReadersOfSeveralStreamsDoNotExhaustASmallHeap() {
        try (Command writer = Command.start(Tools.java(Victim.class, "-Xmx64m"), "flood", folder.resolve("run"))) {
            List<StreamEngine> readers = IntStream.range(0, FLOODED_STREAMS)
                    .mapToObj(i -> io(Communicator.self()).openStream(folder.resolve("run-" + i)))
                    .toList();
            idle(TimeUnit.SECONDS.toNanos(1));
            for (int step = 0; step < FLOODED_STEPS; step++) {
                for (StreamEngine in : readers) {
                    assertThat(in.beginStep(PATIENCE)).as(writer::errors).isEqualTo(StepStatus.OK);
                    assertThat(LongStream.of(in.get(in.variable("v", DataType.INT64), Selection.all()))
                                    .distinct())
                            .containsExactly((long) step);
                }
            }
            readers.forEach(StreamEngine::close);
            writer.await(PATIENCE).checkedOut();
        }
    }

    /** The writer has the larger heap. A new variable in each step brings a format that lists all earlier ones again. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void metadataDoesNotPileUpInASlowReader(boolean newVariables) {
        AdiosIO io = Adios.create().declareIO("bulky");
        io.setEngine("SST");
        Value<String> text = io.defineValue("text", DataType.STRING);
        Value<Long> same = io.defineValue("same", DataType.INT64);
        try (Command reader = Command.start(Tools.java(Victim.class, "-Xmx128m"), "lag", folder.resolve("run"))) {
            try (WriteEngine out = io.openWriter(folder.resolve("run"))) {
                for (long step = 0; step < BULKY_STEPS; step++) {
                    out.beginStep();
                    out.put(newVariables ? io.defineValue(step + "n".repeat(600), DataType.INT64) : same, step);
                    out.put(text, "t".repeat(newVariables ? 1 : 200_000));
                    out.endStep();
                }
            }
            assertThat(reader.await(PATIENCE).checkedOut()).isEqualTo(BULKY_STEPS * (BULKY_STEPS - 1) / 2 + "\n");
        }
    }

    @Test
    void aCloseThatWaitsLongForItsReaderSaysWhy() {
        AdiosIO io = io(Communicator.self());
        io.setParameter("RendezvousReaderCount", "0");
        io.setParameter("PeerTimeoutSecs", "1");
        try (Log log = new Log()) {
            WriteEngine out = io.openWriter(folder.resolve("run"));
            CompletableFuture<Void> closed;
            try (StreamEngine in = io.openStream(folder.resolve("run"))) {
                out.beginStep();
                out.endStep();
                closed = CompletableFuture.runAsync(out::close, task -> new Thread(task).start());
                for (int i = 0; i < 1000 && log.lines().isEmpty(); i++) {
                    idle(10_000_000);
                }
                assertThat(log.lines()).singleElement().asString().contains("the reader at 127.0.0.1", "or close");
                assertThat(in.beginStep(PATIENCE)).isEqualTo(StepStatus.OK);
                assertThat(closed).isNotDone();
            }
            closed.join();
        }
    }

    @Test
    void aWriterThatWaitsLongForItsReaderSaysWhy() {
        try (Log log = new Log()) {
            AdiosIO io = io(Communicator.self());
            io.setParameter("OpenTimeoutSecs", "0.1");
            CompletableFuture<Void> writer = CompletableFuture.runAsync(
                    () -> io.openWriter(folder.resolve("run")).close());
            while (log.lines().isEmpty()) {
                idle(10_000_000);
            }
            assertThat(log.lines()).singleElement().asString().contains("RendezvousReaderCount", "NetworkInterface");
            io(Communicator.self()).openStream(folder.resolve("run")).close();
            writer.join();
        }
    }

    /** The time includes the close, which gives a frozen peer two more seconds. */
    private static void assertNoticedInTime(long frozenAt) {
        assertThat((System.nanoTime() - frozenAt) / 1e9)
                .isBetween(PEER_TIMEOUT_SECONDS * 0.7, PEER_TIMEOUT_SECONDS + 6.0);
    }

    @Test
    void aSideThatIsOnlyBusyIsNotTakenForDead() {
        long pause = TimeUnit.SECONDS.toNanos(PEER_TIMEOUT_SECONDS + 1);
        AtomicLong seen = new AtomicLong();
        CompletableFuture<Long> writer = CompletableFuture.supplyAsync(() -> write(folder.resolve("run"), step -> {
            idle(step == 1 ? pause : 0);
            return step < 3;
        }));
        assertThat(read(folder.resolve("run"), step -> idle(seen.getAndIncrement() == 0 ? pause : 0)))
                .containsOnly(StepStatus.END_OF_STREAM);
        assertThat(seen).hasValue(3);
        assertThat(writer.join()).isEqualTo(3);
    }
}
