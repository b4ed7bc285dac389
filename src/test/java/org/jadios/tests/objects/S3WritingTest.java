package org.jadios.tests.objects;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.DataType.INT32;
import static org.jadios.DataType.INT8;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.ReadEngine;
import org.jadios.Shape;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.ThreadRanks;
import org.jadios.Variable;
import org.jadios.Verification;
import org.jadios.WriteEngine;
import org.jadios.storage.StoragePath;
import org.jadios.tests.objects.Runs.Change;
import org.jadios.tests.remote.FaultyProxy;
import org.jadios.tests.remote.FaultyProxy.Fault;
import org.jadios.tests.remote.FaultyProxy.Request;
import org.jadios.tests.remote.S3Server;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Log;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Writing to SeaweedFS, directly and through a faulty proxy. */
@Tag("slow")
@Timeout(170)
class S3WritingTest {
    private final S3Server s3 = S3Server.get();
    private final Path folder = s3.newFolder();
    private final Path dataset = folder.resolve("run.bp");
    private final Log log = new Log();

    @AfterEach
    void restoreLog() {
        log.close();
    }

    private static void apply(Change change, int ranks, Path dataset) {
        ThreadRanks.run(ranks, comm -> change.apply(comm, dataset, new AtomicInteger()));
    }

    @Test
    void adios2ReadsAndContinuesAPlainCopyAndReadsWhatACrashLeaves(@TempDir Path dir) throws IOException {
        Map<Path, List<Integer>> copies = new LinkedHashMap<>();
        for (Change change : Change.values()) {
            Path stored = folder.resolve(change + ".bp");
            change.prepare(stored);
            apply(change, 3, stored);
            copies.put(s3.download(stored, dir.resolve("closed-" + change + ".bp")), change.after(2));
            ObjectCrashTest.failEachRequest(change, BrokenNetwork.Fault.CRASH, 1, wreck -> {
                Path left = wreck.store().path("run.bp");
                List<Integer> found = Runs.read(left);
                if (!found.isEmpty()) {
                    copies.put(copy(wreck.store(), dir.resolve("crashed-" + copies.size())), found);
                    Runs.io().planRepair(left).apply();
                    copies.put(copy(wreck.store(), dir.resolve("closed-" + copies.size())), found);
                }
            });
        }
        copies.forEach(
                (copy, numbers) -> assertThat(Runs.read(copy)).as("%s", copy).isEqualTo(numbers));
        String out = Command.run(
                        "env",
                        "UCX_TLS=self,sm",
                        Tools.adios2(Tools.ADIOS2, "python"),
                        Tools.root().resolve("src/test/resources/objects/read_copies.py"),
                        copies.keySet())
                .checkedOut();
        assertThat(out.lines())
                .containsExactlyElementsOf(
                        copies.values().stream().map(List::toString).toList());
    }

    private static Path copy(MemoryStore store, Path to) {
        store.copyTo(to);
        return to.resolve("run.bp");
    }

    @Test
    void passingFaultsChangeNothing() throws IOException {
        try (FaultyProxy proxy = new FaultyProxy(s3.port())) {
            for (int seed = 0; seed < Tools.repeats(8, 80); seed++) {
                Change change = List.of(Change.values()).get(seed % Change.values().length);
                Path stored = folder.resolve(seed + (seed % 8 < 6 ? ".bp" : ".h5"));
                change.prepare(stored);
                proxy.injectAtRandom(seed, 0.2);
                apply(change, 2, s3.through(proxy, stored));
                assertThat(Runs.read(stored)).as("seed %s", seed).isEqualTo(change.after(2));
            }
        }
    }

    /** Each request that changes anything meets the fault at its first attempt. The array takes several parts. */
    @ParameterizedTest
    @EnumSource(names = {"LOSE_REPLY", "REPEAT", "CUT_REQUEST", "CUT_REPLY"})
    void aWriteThatIsSentAgainIsNoConflict(Fault fault) throws IOException {
        byte[] values = new byte[9 << 20];
        new Random(1).nextBytes(values);
        try (FaultyProxy proxy = new FaultyProxy(s3.port())) {
            Set<String> failed = ConcurrentHashMap.newKeySet();
            proxy.inject(request -> {
                String kind = request.method() + request.target();
                boolean reads =
                        request.method().equals("GET") || request.method().equals("HEAD");
                return reads || (fault != Fault.REPEAT && (failed.remove(kind) || !failed.add(kind)))
                        ? Fault.NONE
                        : fault;
            });
            Adios.write(s3.through(proxy, dataset), "x", INT8, values);
        }
        assertThat(Arrays.mismatch(Adios.read(dataset, "x", INT8), values)).isEqualTo(-1);
        Runs.io().planRepair(dataset).apply();
        assertThat(StoragePath.of(dataset).unfinishedUploads()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"state_%T.bp", "state_%T.h5"})
    void aSeriesKeepsItsNewestFiles(String name) {
        Path pattern = folder.resolve(name);
        AdiosIO io = Runs.io();
        io.setParameter("KeepNewest", "2");
        Runs.write(pattern, List.of(100, 101));
        try (WriteEngine out = io.openWriter(pattern)) {
            Runs.step(io, out, 200);
            try (StreamEngine stream = Runs.io().openStream(pattern)) {
                assertThat(stream.beginStep(Duration.ofSeconds(60))).isEqualTo(StepStatus.OK);
                Runs.step(io, out, 201);
                assertThat(stream.beginStep(Duration.ofSeconds(60))).isEqualTo(StepStatus.OK);
                assertThat(Runs.check(stream, 1)).isEqualTo(201);
            }
            Runs.step(io, out, 202);
        }
        assertThat(Runs.read(pattern)).containsExactly(201, 202);
        try (ReadEngine in = io.openNewest(pattern).orElseThrow()) {
            assertThat(Runs.check(in, 0)).isEqualTo(202);
        }
        assertThat(io.planRepair(pattern).actions()).isEmpty();
        assertThat(StoragePath.of(folder).list())
                .as("two files and the mark of the close")
                .hasSize(3);
    }

    @Test
    void ofRacingWritersNoneLosesAStep() {
        Runs.write(dataset, List.of(100));
        List<Integer> stored = new CopyOnWriteArrayList<>(List.of(100));
        for (int round = 0; round < 3; round++) {
            int first = 200 + 10 * round;
            int before = stored.size();
            ThreadRanks.run(4, racers -> {
                racers.barrier();
                try {
                    Runs.append(dataset, first + racers.rank());
                    stored.add(first + racers.rank());
                } catch (AdiosException e) {
                    assertThat(e).hasMessageContaining("another writer has");
                }
            });
            assertThat(stored.size()).isGreaterThan(before);
            assertThat(Runs.read(dataset)).containsExactlyInAnyOrderElementsOf(stored);
        }
    }

    @Test
    void aStepTakesThreeRoundsAndSendsLittleOnceItsMetadataIsLong() throws IOException {
        try (FaultyProxy proxy = new FaultyProxy(s3.port())) {
            AdiosIO io = Runs.io();
            try (WriteEngine out = io.openWriter(s3.through(proxy, dataset))) {
                Runs.step(io, out, 100);
                proxy.takeRequests();
                Runs.step(io, out, 101);
                assertThat(apartFromTheLock(proxy)
                                .map(request -> request.method() + " "
                                        + request.target().replaceAll(".*/", "")))
                        .containsExactly("PUT data.1", "PUT md.0", "PUT md.idx");
                io.defineArrayAttribute("long", INT8, new byte[6 << 20]);
                Runs.step(io, out, 102);
                proxy.takeRequests();
                Runs.step(io, out, 103);
                assertThat(apartFromTheLock(proxy).mapToInt(Request::bodyBytes).sum())
                        .isLessThan(16 << 10);
                Runs.step(io, out, 104);
                proxy.takeRequests();
            }
            Runs.append(s3.through(proxy, dataset), 105);
            assertThat(apartFromTheLock(proxy).mapToInt(Request::bodyBytes).sum())
                    .isLessThan(16 << 10);
        }
        assertThat(Runs.read(dataset)).containsExactly(100, 101, 102, 103, 104, 105);
        Runs.write(dataset, List.of(200));
        assertThat(Runs.read(dataset)).containsExactly(200);
    }

    private static Stream<Request> apartFromTheLock(FaultyProxy proxy) {
        return proxy.takeRequests().stream().filter(request -> !request.target().contains("jadios.lock"));
    }

    /** The writer's heap is smaller than its step. Its four ranks share two aggregators. */
    @Test
    void aKilledWriterIsNoticedAndRepaired() {
        Runs.write(dataset, List.of(100));
        try (StreamEngine stream = Runs.io().openStream(dataset);
                Command writer =
                        Command.start(s3.env(), Tools.java(LargeSteps.class, "-Xmx96m", Tools.OPTIMISING), dataset)) {
            assertThat(stream.beginStep(Duration.ZERO)).isEqualTo(StepStatus.OK);
            while (!writer.output().contains("waiting")
                    || StoragePath.of(dataset).unfinishedUploads().isEmpty()) {
                assertThat(writer.process().isAlive()).as(writer.errors()).isTrue();
                LockSupport.parkNanos(100_000_000);
            }
            writer.kill();
            assertThat(stream.beginStep(Duration.ofSeconds(60))).isEqualTo(StepStatus.OK);
            assertThat(stream.beginStep(Duration.ofSeconds(60))).isEqualTo(StepStatus.WRITER_DIED);
        }
        Runs.io().planRepair(dataset).apply();
        assertThat(StoragePath.of(dataset).unfinishedUploads()).isEmpty();
        assertThat(StoragePath.of(dataset).list())
                .extracting(StoragePath::name)
                .containsExactlyInAnyOrder("md.idx", "md.0", "mmd.0", "data.0", "data.1", "data.2");
        Verification found = Runs.io().verify(dataset);
        assertThat(found.damage()).isEmpty();
        assertThat(found.stepCount()).isEqualTo(2);
    }

    /** Appends a step of 128 MiB, in large and small blocks, and waits in the middle of the next. */
    static final class LargeSteps {
        private LargeSteps() {}

        public static void main(String[] args) {
            int[] large = new int[1 << 18];
            int[] small = new int[1000];
            ThreadRanks.run(4, comm -> {
                AdiosIO io = Adios.create(comm).declareIO("large");
                io.setParameter("NumAggregators", "2");
                Variable<int[]> blocks = io.defineVariable("blocks", INT32, Shape.local());
                WriteEngine out = io.openAppender(Adios.path(args[0]));
                out.beginStep();
                for (int i = 0; i < 32; i++) {
                    out.putDeferred(blocks, large);
                    out.putDeferred(blocks, small);
                }
                out.endStep();
                out.beginStep();
                for (int i = 0; i < 9 && comm.rank() == 0; i++) {
                    out.put(blocks, large);
                }
                System.out.println("waiting");
                Thread.sleep(Long.MAX_VALUE);
            });
        }
    }
}
