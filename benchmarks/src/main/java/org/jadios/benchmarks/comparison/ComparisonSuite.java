package org.jadios.benchmarks.comparison;

import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jadios.benchmarks.workload.BenchmarkJob;
import org.jadios.benchmarks.workload.DatasetSpec;

/**
 * Runs benchmark rows with all installed implementations, and prints the report. A row that fails does not stop the
 * others.
 */
public final class ComparisonSuite {
    private static final List<String> AGGREGATION_TYPES = List.of("EveryoneWrites", "TwoLevelShm");

    private final BenchmarkSettings setup;
    private final PrintStream out;
    private final List<RowResult> results = new ArrayList<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private boolean failed;

    private ComparisonSuite(BenchmarkSettings setup, PrintStream out) {
        this.setup = setup;
        this.out = out;
    }

    /** Compares jadios with each row's peers, and returns whether no row failed. A missed target is no failure. */
    public static boolean compare(List<BenchmarkRow> rows, BenchmarkSettings setup, PrintStream out)
            throws InterruptedException {
        ComparisonSuite table = new ComparisonSuite(setup, out);
        for (BenchmarkRow row : rows) {
            table.run(row, table.contestants(row));
        }
        long edge = BenchmarkRows.edge(setup.quick());
        out.println("The field is 4 steps of %sx%sx%s doubles per rank.".formatted(edge, edge, edge));
        out.println(
                "Unless a row names another, the peer is ADIOS2 %s from C++ (g++ -O3), or %s with Blosc (level 1, byte shuffle, 2 threads) for zstd.\n"
                        .formatted(Adios2Installation.LATEST.release(), Adios2Installation.WITH_BLOSC.release()));
        out.println(ResultTables.summary(table.results));
        out.println(ResultTables.misses(table.results));
        boolean complete = table.finish();
        out.print(ResultTables.LEGEND);
        return complete;
    }

    /** Writes from 2 and 8 MPI ranks with each aggregation type and number of subfiles, and returns whether all ran. */
    public static boolean compareAggregation(BenchmarkSettings setup, PrintStream out) throws InterruptedException {
        ComparisonSuite table = new ComparisonSuite(setup, out);
        for (int ranks : new int[] {2, 8}) {
            long edge = BenchmarkRows.edge(setup.quick()) / (ranks == 8 ? 2 : 1);
            DatasetSpec field =
                    DatasetSpec.field(DatasetSpec.Format.BP5, DatasetSpec.Split.FIRST_DIMENSION, edge, ranks);
            String name = "%s ranks of 4x%sx%sx%s".formatted(ranks, edge, edge, edge);
            BenchmarkRow row = new BenchmarkRow(
                    name,
                    name,
                    BenchmarkRow.Timed.WRITE,
                    BenchmarkJob.writing(field, BenchmarkJob.Put.DEFERRED),
                    List.of(),
                    List.of());
            for (int subfiles = 1; subfiles <= ranks; subfiles *= 2) {
                List<Contestant> contestants = new ArrayList<>();
                for (String type : AGGREGATION_TYPES) {
                    Map<String, String> parameters = new LinkedHashMap<>(setup.parameters());
                    parameters.putAll(Map.of("AggregationType", type, "NumAggregators", Integer.toString(subfiles)));
                    contestants.add(new Contestant(Implementation.JADIOS, parameters));
                }
                table.run(row, contestants);
            }
        }
        return table.finish();
    }

    private void run(BenchmarkRow row, List<Contestant> contestants) throws InterruptedException {
        if (row.job().dataset().writers() > 1 && Adios2Installation.mpiexec().isEmpty()) {
            notes.add("Left out: " + row.name() + ", which needs MPICH's mpiexec.");
            return;
        }
        long start = System.nanoTime();
        System.err.println(row.name() + "...");
        try {
            RowResult result = RowRunner.run(row, contestants, setup);
            results.add(result);
            List<String> medians = result.scores().stream()
                    .map(score -> score.contestant().label() + " "
                            + MarkdownTable.number(score.seconds().median() * 1000) + " ms, first "
                            + MarkdownTable.number(score.firstSeconds().median() * 1000))
                    .toList();
            System.err.println(
                    "  " + String.join("; ", medians) + " (in " + (System.nanoTime() - start) / 1_000_000_000 + " s)");
        } catch (IOException e) {
            failed = true;
            notes.add("**Failed: " + row.name() + ": " + e.getMessage() + ".**");
        }
    }

    private List<Contestant> contestants(BenchmarkRow row) {
        List<Contestant> contestants =
                new ArrayList<>(List.of(new Contestant(Implementation.JADIOS, setup.parameters())));
        BenchmarkJob job = row.job();
        int cores = Math.max(1, Runtime.getRuntime().availableProcessors() / job.ranks());
        for (Implementation implementation : setup.alone() ? List.<Implementation>of() : row.peers()) {
            Optional<String> whyUnavailable = implementation.whyUnavailable(job.dataset());
            boolean aggregates = job.ranks() > 1
                    && row.timed() == BenchmarkRow.Timed.WRITE
                    && job.dataset().format().equals(DatasetSpec.Format.BP5);
            if (whyUnavailable.isPresent()) {
                notes.add("Left out: " + whyUnavailable.get() + ".");
            } else if (implementation == Implementation.ADIOS2 && aggregates) {
                AGGREGATION_TYPES.forEach(
                        type -> contestants.add(new Contestant(implementation, Map.of("AggregationType", type))));
            } else {
                contestants.add(new Contestant(
                        implementation, Map.of(), implementation == Implementation.FULL_LOOP ? cores : 1));
            }
            if (implementation == Implementation.PLAIN_LOOP && cores > 1) {
                contestants.add(new Contestant(implementation, Map.of(), cores));
            }
        }
        return contestants;
    }

    private boolean finish() {
        out.println(ResultTables.details(results));
        notes.forEach(note -> out.println(note + "\n"));
        return !failed;
    }
}
