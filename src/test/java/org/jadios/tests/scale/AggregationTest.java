package org.jadios.tests.scale;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.DataType.INT32;
import static org.jadios.DataType.INT64;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Block;
import org.jadios.Communicator;
import org.jadios.Memory;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.ThreadRanks;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.tests.contract.model.Elements;
import org.jadios.tests.faults.FaultyDisk;
import org.jadios.tests.interop.Jadios;
import org.jadios.transport.ThreadNetwork;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** However bytes travel to their subfiles, the values are the same, and each parameter has its effect. */
class AggregationTest {
    private static final int RANKS = 6;
    private static final int STEPS = 24;

    @TempDir
    Path folder;

    static Stream<String> settings() {
        return Stream.of("EveryoneWrites", "TwoLevelShm")
                .flatMap(type -> IntStream.rangeClosed(1, RANKS)
                        .mapToObj(n -> "AggregationType=%s NumAggregators=%d".formatted(type, n)))
                .flatMap(words -> Stream.of(words, words + " AsyncWrite=true NumSubFiles=1 MaxBufferSize=64KB"));
    }

    /** Lengths differ in each step, and some cross a piece of 512 KiB. */
    private static int length(int step, int rank, int block) {
        int draw = Math.floorMod(31 * step * step + 17 * rank + 7 * block, 41);
        return draw < 8 ? 0 : draw == 40 ? 70_001 : 53 * draw;
    }

    private static long element(int step, int rank, int block, int index) {
        return (long) step << 48 | (long) rank << 40 | (long) block << 32 | index;
    }

    @ParameterizedTest
    @MethodSource("settings")
    @Tag("slow")
    void noByteOfOneStepReachesAnother(String settings) {
        Path dataset = folder.resolve("steps.bp");
        ThreadRanks.run(RANKS, comm -> writeWithSlowRanks(comm, dataset, settings.split(" ", -1)));
        try (ReadEngine in = Adios.open(dataset)) {
            assertThat(in.stepCount()).isEqualTo(STEPS);
            Variable<long[]> v = in.variable("v", INT64);
            for (int step = 0; step < STEPS; step++) {
                LongStream.Builder expected = LongStream.builder();
                List<Block> blocks = in.blocks(v, step);
                assertThat(blocks).hasSize(3 * RANKS);
                for (int b = 0; b < 3 * RANKS; b++) {
                    assertThat(blocks.get(b).writer()).isEqualTo(b / 3);
                    for (int i = 0; i < length(step, b / 3, b % 3); i++) {
                        expected.add(element(step, b / 3, b % 3, i));
                    }
                }
                String what = "step " + step;
                Elements.assertSame(
                        in.get(v, Selection.all().atStep(step)),
                        expected.build().toArray(),
                        () -> what);
            }
        }
    }

    /** A sample of the slow test above, for a plain {@code mvn verify}. */
    @Test
    void noRelayedByteOfOneStepReachesAnother() {
        noByteOfOneStepReachesAnother(
                "AggregationType=TwoLevelShm NumAggregators=2 AsyncWrite=true NumSubFiles=1 MaxBufferSize=64KB");
    }

    private static void writeWithSlowRanks(Communicator comm, Path dataset, String[] settings) {
        Random random = new Random(comm.rank());
        Runnable dawdle = () -> LockSupport.parkNanos(random.nextInt(8) == 0 ? 2_000_000 : 0);
        FaultyDisk disk = new FaultyDisk().listen(event -> dawdle.run());
        AdiosIO io = Jadios.io(comm, settings);
        Variable<long[]> v = io.defineVariable("v", INT64, Shape.joinedRows());
        long[] lent = new long[70_001];
        long[] copied = new long[70_001];
        try (WriteEngine out = io.openWriter(disk.wrap(dataset))) {
            for (int step = 0; step < STEPS; step++) {
                out.beginStep();
                for (int block = 0; block < 3; block++) {
                    dawdle.run();
                    int length = length(step, comm.rank(), block);
                    for (int i = 0; i < length; i++) {
                        (block == 1 ? lent : copied)[i] = element(step, comm.rank(), block, i);
                    }
                    if (block == 1) {
                        out.putDeferred(v, Memory.of(lent).first(length));
                    } else {
                        out.put(v, Memory.of(copied).first(length));
                    }
                }
                out.endStep();
                Arrays.fill(lent, -1);
            }
        }
    }

    /** Writes a step, and returns the ranks that opened a subfile. */
    private static Set<Integer> write(int[] nodes, Path dataset, String settings) throws InterruptedException {
        Set<Integer> openers = ConcurrentHashMap.newKeySet();
        ThreadNetwork network = new ThreadNetwork(nodes.length, rank -> nodes[rank]);
        assertThat(network.run(endpoint -> Communicator.Internal.run(endpoint, comm -> {
                    FaultyDisk disk = new FaultyDisk();
                    AdiosIO io = Jadios.io(comm, settings.split(" ", -1));
                    try (WriteEngine out = io.openWriter(disk.wrap(dataset))) {
                        out.beginStep();
                        out.putDeferred(io.defineVariable("v", INT32, Shape.joinedRows()), new int[] {comm.rank()});
                        out.endStep();
                    }
                    if (disk.opened().stream().anyMatch(name -> name.startsWith("data."))) {
                        openers.add(comm.rank());
                    }
                })))
                .isEmpty();
        assertThat(Adios.read(dataset, "v", INT32))
                .isEqualTo(IntStream.range(0, nodes.length).toArray());
        return openers;
    }

    @ParameterizedTest
    @CsvSource({
        "AggregationType=EveryoneWrites NumAggregators=3, 3, 12",
        "AggregationType=EveryoneWritesSerial NumSubFiles=2, 2, 12",
        "AggregationType=TwoLevelShm NumAggregators=5, 5, 5",
        "AggregationType=TwoLevelShm NumAggregators=6 NumSubFiles=2, 2, 6",
        "AggregationType=TwoLevelShm AggregatorRatio=4, 3, 3",
        "AggregationType=TwoLevelShm NumAggregators=99, 12, 12",
        "NumAggregators=2, 2, 12"
    })
    void parametersDecideWhoOpensWhat(String settings, int subfiles, int openers) throws Exception {
        Path dataset = folder.resolve("groups.bp");
        assertThat(write(new int[12], dataset, settings)).hasSize(openers);
        assertThat(Set.copyOf(Index.of(dataset).subfiles())).hasSize(subfiles);
        assertThat(dataset.toFile().list((dir, name) -> name.startsWith("data.")))
                .hasSize(subfiles);
    }

    @Test
    void aLargeNodeGetsAFewSubfilesByDefault() throws Exception {
        Path dataset = folder.resolve("node.bp");
        write(new int[64], dataset, "AsyncWrite=false");
        assertThat(Set.copyOf(Index.of(dataset).subfiles())).hasSizeBetween(1, 8);
    }

    @ParameterizedTest
    @ValueSource(strings = {"EveryoneWrites", "TwoLevelShm"})
    void writersOfOneSubfileNeverShareAStripe(String type) throws Exception {
        Path dataset = folder.resolve("stripes.bp");
        String settings = "AggregationType=" + type + " NumAggregators=4 NumSubFiles=1 StripeSize=1MiB";
        FaultyDisk[] disks = Stream.generate(FaultyDisk::new).limit(4).toArray(FaultyDisk[]::new);
        Map<Long, Set<Integer>> writers = new ConcurrentHashMap<>();
        ThreadRanks.run(4, comm -> {
            FaultyDisk disk = disks[comm.rank()].listen(event -> {
                if (event.action() == FaultyDisk.Action.WRITE && event.name().equals("data.0")) {
                    writers.computeIfAbsent(event.position() >> 20, stripe -> ConcurrentHashMap.newKeySet())
                            .add(comm.rank());
                }
            });
            AdiosIO io = Jadios.io(comm, settings.split(" ", -1));
            try (WriteEngine out = io.openWriter(disk.wrap(dataset))) {
                out.beginStep();
                out.putDeferred(io.defineVariable("v", INT32, Shape.joinedRows()), new int[400_000]);
                out.endStep();
            }
        });
        assertThat(writers.values()).hasSize(8).allMatch(ranks -> ranks.size() == 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"EveryoneWrites", "TwoLevelShm"})
    void groupsRespectNodes(String type) throws Exception {
        // Ranks are dealt to nodes in turn, and the nodes differ in size.
        int[] nodes = {7, 3, 5, 7, 3, 5, 7, 3, 7, 7, 7};
        for (int count : new int[] {1, 2, 3, 4, 7}) {
            Path dataset = folder.resolve(count + ".bp");
            Set<Integer> openers = write(nodes, dataset, "AggregationType=" + type + " NumAggregators=" + count);
            List<Long> subfiles = Index.of(dataset).subfiles();
            assertThat(Set.copyOf(subfiles)).hasSize(count);
            Set<List<Long>> pairs = IntStream.range(0, nodes.length)
                    .mapToObj(rank -> List.of((long) nodes[rank], subfiles.get(rank)))
                    .collect(Collectors.toSet());
            // Either no subfile has two nodes, or no node has two subfiles.
            assertThat(pairs).hasSize(Math.max(count, 3));
            assertThat(openers).hasSize(type.equals("TwoLevelShm") ? count : nodes.length);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"EveryoneWrites", "TwoLevelShm"})
    void anAsynchronousStepEndsWhileTheDiskStandsStill(String type) {
        Path dataset = folder.resolve("async.bp");
        CompletableFuture<Boolean> diskGoesOn = new CompletableFuture<>();
        FaultyDisk disk = new FaultyDisk().listen(event -> {
            if (event.action() == FaultyDisk.Action.WRITE && event.name().startsWith("data.")) {
                assertThat(diskGoesOn).succeedsWithin(Duration.ofSeconds(60));
            }
        });
        ThreadRanks.run(3, comm -> {
            AdiosIO io = Jadios.io(comm, "AsyncWrite=On", "NumAggregators=1", "AggregationType=" + type);
            int[] values = new int[400_000];
            try (WriteEngine out = io.openWriter(disk.wrap(dataset))) {
                out.beginStep();
                out.putDeferred(io.defineVariable("v", INT32, Shape.joinedRows()), values);
                out.endStep();
                Arrays.fill(values, -1);
                comm.barrier();
                diskGoesOn.complete(true);
            }
        });
        assertThat(Arrays.mismatch(Adios.read(dataset, "v", INT32), new int[1_200_000]))
                .isEqualTo(-1);
    }

    @Test
    void equalAttributesAreStoredOnce() throws IOException {
        Path dataset = folder.resolve("attributes.bp");
        ThreadRanks.run(16, comm -> {
            AdiosIO io = Jadios.io(comm);
            try (WriteEngine out = io.openWriter(dataset)) {
                for (int step = 0; step < 3; step++) {
                    out.beginStep();
                    io.defineAttribute("code", "the same on every rank");
                    out.endStep();
                }
            }
        });
        assertThat(Files.readString(dataset.resolve("md.0"), StandardCharsets.ISO_8859_1))
                .containsOnlyOnce("the same on every rank");
    }

    @ParameterizedTest
    @ValueSource(strings = {"EveryoneWrites", "TwoLevelShm"})
    void aStepCostsAFixedNumberOfCollectives(String type) throws InterruptedException {
        long few = collectivesPerStep(type, 16, 1);
        assertThat(few).isBetween(1L, 16L);
        assertThat(collectivesPerStep(type, 16, 50)).isEqualTo(few);
        assertThat(collectivesPerStep(type, 256, 1)).isEqualTo(few);
    }

    private long collectivesPerStep(String type, int ranks, int variables) throws InterruptedException {
        AtomicLong most = new AtomicLong();
        Path dataset = folder.resolve("collectives-" + ranks + "-" + variables + ".bp");
        assertThat(new ThreadNetwork(ranks, rank -> rank / 8)
                        .run(endpoint -> Communicator.Internal.run(endpoint, comm -> {
                            AdiosIO io = Jadios.io(comm, "AggregationType=" + type);
                            // The default's rounds of syncs come by the clock, and not with each step.
                            io.setParameter("Durability", "None");
                            List<Variable<int[]>> all = IntStream.range(0, variables)
                                    .mapToObj(i -> io.defineVariable("v" + i, INT32, Shape.joinedRows()))
                                    .toList();
                            try (WriteEngine out = io.openWriter(dataset)) {
                                for (int step = 0; step < 3; step++) {
                                    long before = endpoint.collectiveCount();
                                    out.beginStep();
                                    all.forEach(v -> out.put(v, new int[2]));
                                    out.endStep();
                                    most.accumulateAndGet(endpoint.collectiveCount() - before, Math::max);
                                }
                            }
                        })))
                .isEmpty();
        return most.get();
    }
}
