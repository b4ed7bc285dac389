package org.jadios.tests.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.DataType.INT64;
import static org.jadios.DataType.STRING;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jadios.Box;
import org.jadios.Kind;
import org.jadios.tests.contract.model.Plan;
import org.jadios.tests.contract.model.Plans;
import org.jadios.tests.contract.model.Put;
import org.jadios.tests.contract.model.Spec;
import org.jadios.tests.contract.model.Step;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** ADIOS2 reads ours, we read its, and each appends to the other's: every kind and type, every value compared. */
@Tag("slow")
class BothDirectionsTest {
    private static final int RANKS = 3;

    @TempDir
    Path folder;

    /** Ranks skip variables that they had and gain others late, which is what ADIOS2's step-by-step reader trips on. */
    @EachRelease
    void adios2ReadsOurs(String release) throws IOException {
        Plan plan = Plans.matrix(1, 4, 4, 4, 4);
        Plan regrouped = Plans.matrix(2, 3, 3, 5, 5, 2, 4);
        Path direct = folder.resolve("direct.bp");
        Path shared = folder.resolve("shared.bp");
        Path appended = folder.resolve("appended.bp");
        Jadios.write(direct, plan, 0, 4);
        Jadios.write(shared, plan, 0, 4, "NumAggregators=1", "AsyncWrite=true");
        Jadios.write(appended, regrouped, 0, 2, "AggregationType=TwoLevelShm", "NumAggregators=2", "NumSubFiles=1");
        Jadios.write(appended, regrouped, 2, 4, "AggregationType=TwoLevelShm", "NumAggregators=3");
        Jadios.write(appended, regrouped, 4, 5, "NumAggregators=1");
        Jadios.write(appended, regrouped, 5, 6);
        new Adios2Script()
                .checkStepByStep(direct, plan)
                .checkRandomAccess(direct, plan)
                .checkStepByStep(shared, plan)
                .checkStepByStep(appended, regrouped)
                .checkRandomAccess(appended, regrouped)
                .run(release, RANKS, folder);
        String listing =
                Command.run(Tools.adios2(release, "bpls"), "-lavD", direct).checkedOut();
        plan.specs().stream()
                .filter(spec -> plan.stepsOf(spec).length > 0)
                .forEach(spec -> assertThat(listing).contains(spec.name()));
    }

    @EachRelease
    void weReadItsAndEachAppendsToTheOthers(String release) throws IOException {
        Plan plan = Plans.matrix(3, RANKS, RANKS, RANKS, RANKS);
        Plan grown = withoutTraps(Plans.matrix(4, 2, 2, 3, 3));
        Plan shrunk = Plans.matrix(5, 4, 4, 2, 2, 3);
        // With the same numbers of ranks and subfiles, ADIOS2 takes our map of subfiles for its own unless told not to.
        Plan same = Plans.matrix(6, 3, 3, 3);
        Path its = folder.resolve("its.bp");
        Path itsTwice = folder.resolve("its-its.bp");
        Path itsThenOurs = folder.resolve("its-ours.bp");
        Path oursThenIts = folder.resolve("ours-its.bp");
        Path sameCounts = folder.resolve("same.bp");
        Jadios.write(oursThenIts, shrunk, 0, 2);
        Jadios.write(sameCounts, same, 0, 2, "NumAggregators=2");
        new Adios2Script()
                .write(its, plan, 0, 4)
                .write(itsThenOurs, grown, 0, 2)
                // The faults that a dump allows for must show on a dataset that is all ADIOS2's.
                .write(itsTwice, grown, 0, 2)
                .write(itsTwice, grown, 2, 4)
                .checkRandomAccess(itsTwice, grown)
                .write(oursThenIts, shrunk, 2, 4)
                .write(sameCounts, same, 2, 3, "NumAggregators=2")
                .run(release, RANKS, folder);
        Jadios.check(its, plan);
        Jadios.check(sameCounts, same);
        Jadios.check(oursThenIts, shrunk.first(4));
        Jadios.write(itsThenOurs, grown, 2, 4, "NumAggregators=2");
        Jadios.write(oursThenIts, shrunk, 4, 5);
        Jadios.check(itsThenOurs, grown);
        Jadios.check(oursThenIts, shrunk);
        // Step by step, ADIOS2 misreads the steps that it appended itself.
        new Adios2Script()
                .checkStepByStep(itsThenOurs, grown)
                .checkRandomAccess(itsThenOurs, grown)
                .checkRandomAccess(oursThenIts, shrunk)
                .checkRandomAccess(sameCounts, same)
                .run(release, RANKS, folder);
    }

    /** Step by step, ADIOS2 misreads its own global values once a lower rank skips one, and crashes on strings. */
    private static Plan withoutTraps(Plan plan) {
        List<Step> steps = new ArrayList<>();
        for (Step step : plan.steps()) {
            List<Put> puts = step.puts().stream()
                    .filter(put -> put.spec().kind() != Kind.GLOBAL_VALUE || put.rank() == 0)
                    .filter(put ->
                            put.spec().kind() != Kind.LOCAL_VALUE || put.spec().type() != STRING)
                    .toList();
            steps.add(new Step(step.ranks(), puts, step.shapes(), step.attributes(), step.flushes()));
        }
        return new Plan(plan.specs(), steps);
    }

    @EachRelease
    void aGlobalValueThatOnlyRankThreePutIsThere(String release) throws IOException {
        Spec number = new Spec("n", INT64, Kind.GLOBAL_VALUE, null);
        Spec text = new Spec("s", STRING, Kind.GLOBAL_VALUE, null);
        List<Step> steps = new ArrayList<>();
        for (int rank : new int[] {3, 0, 3, 1, 2}) {
            List<Put> puts = List.of(
                    new Put(rank, number, Box.ofCount(), new long[] {40 + rank}),
                    new Put(rank, text, Box.ofCount(), new String[] {"from " + rank}));
            steps.add(new Step(4, rank == 1 ? List.of() : puts, Map.of(), List.of(), 0));
        }
        Plan plan = new Plan(List.of(number, text), steps);
        Path dataset = folder.resolve("values.bp");
        Jadios.write(dataset, plan, 0, 5);
        new Adios2Script()
                .checkStepByStep(dataset, plan)
                .checkRandomAccess(dataset, plan)
                .run(release, 1, folder);
    }
}
