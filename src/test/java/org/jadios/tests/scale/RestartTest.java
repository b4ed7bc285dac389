package org.jadios.tests.scale;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.DataType.INT64;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jadios.Box;
import org.jadios.Communicator;
import org.jadios.Kind;
import org.jadios.Partition;
import org.jadios.ReadBatch;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.ThreadRanks;
import org.jadios.tests.contract.model.Elements;
import org.jadios.tests.contract.model.Plan;
import org.jadios.tests.contract.model.Put;
import org.jadios.tests.contract.model.Spec;
import org.jadios.tests.contract.model.Step;
import org.jadios.tests.interop.Adios2Script;
import org.jadios.tests.interop.EachRelease;
import org.jadios.tests.interop.Jadios;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Write on M ranks, append on K and read on N: every element exactly once, for us and for ADIOS2. */
@Tag("slow")
class RestartTest {
    private static final int[] COUNTS = {1, 2, 3, 5, 8};
    private static final Spec GLOBAL = new Spec("global", INT64, Kind.GLOBAL_ARRAY, Shape.globalPerStep());
    private static final Spec JOINED = new Spec("joined", INT64, Kind.JOINED_ARRAY, Shape.joinedRows());
    private static final Spec LOCAL = new Spec("local", INT64, Kind.LOCAL_ARRAY, Shape.local());
    private static final List<Spec> SPECS = List.of(GLOBAL, JOINED, LOCAL);

    private static final Map<Path, Plan> WRITTEN = new TreeMap<>();

    @TempDir
    static Path folder;

    @BeforeAll
    static void writeEveryMix() {
        for (int writers : COUNTS) {
            for (int appenders : COUNTS) {
                Path dataset = folder.resolve(writers + "-" + appenders + ".bp");
                Plan plan = new Plan(SPECS, List.of(step(0, writers), step(1, appenders)));
                Jadios.write(dataset, plan, 0, 1, settings(writers + appenders));
                Jadios.write(dataset, plan, 1, 2, settings(writers * appenders));
                WRITTEN.put(dataset, plan);
            }
        }
    }

    private static String[] settings(int draw) {
        String type = draw % 2 == 0 ? "EveryoneWrites" : "TwoLevelShm";
        return new String[] {"AggregationType=" + type, "NumAggregators=" + (1 + draw % 3)};
    }

    /** Every third rank is empty, and the last rank has the first elements of the global array. */
    private static Step step(int number, int ranks) {
        List<Put> puts = new ArrayList<>();
        long total = 0;
        for (int rank = ranks - 1; rank >= 0; rank--) {
            int count = ranks > 1 && (rank + number) % 3 == 0 ? 0 : 301 + 97 * rank;
            long first = 1_000_000L * number + total;
            long[] ids = LongStream.range(first, first + count).toArray();
            puts.add(new Put(rank, GLOBAL, Box.of(total, count), ids));
            puts.add(new Put(rank, JOINED, Box.ofCount(count), ids));
            puts.add(new Put(rank, LOCAL, Box.ofCount(count), ids));
            total += count;
        }
        return new Step(ranks, puts, Map.of(GLOBAL, Box.ofCount(total)), List.of(), 0);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 5, 8})
    void sharesHoldEveryElementOnce(int readers) {
        ThreadRanks.run(readers, world -> {
            try (Communicator reversed = world.split(0, -world.rank())) {
                WRITTEN.forEach((dataset, plan) -> {
                    try (ReadEngine in = Jadios.io(reversed).openReader(dataset)) {
                        checkShares(reversed, in, plan.steps().get(0), 0);
                        checkShares(reversed, in, plan.steps().get(1), 1);
                    }
                });
            }
        });
    }

    private static void checkShares(Communicator comm, ReadEngine in, Step step, int number) {
        in.loadStep(number);
        ReadBatch batch = in.batch();
        List<Supplier<long[]>> shares = SPECS.stream()
                .map(spec -> batch.add(
                        in.variable(spec.name(), INT64), Selection.share(comm).atStep(number)))
                .toList();
        if (number == 0) {
            batch.run();
        } else {
            batch.runAggregated(2);
        }
        long total = step.whole(GLOBAL).elementCount();
        for (int i = 0; i < SPECS.size(); i++) {
            assertThat(shares.get(i).get())
                    .hasSize((int) Partition.even(comm, total).count());
            long[] all = comm.allGather(INT64, shares.get(i).get()).stream()
                    .flatMapToLong(Arrays::stream)
                    .toArray();
            long[] expected = step.read(i == 0 ? GLOBAL : JOINED, INT64, Box.ofCount(total));
            Elements.assertSame(all, expected, () -> in.info().path() + " at step " + number);
        }
    }

    @EachRelease
    void adios2ReadsEveryElementOnce(String release) throws IOException {
        Adios2Script script = new Adios2Script();
        WRITTEN.forEach((dataset, plan) -> script.checkStepByStep(dataset, plan).checkRandomAccess(dataset, plan));
        script.run(release, 1, folder);
    }
}
