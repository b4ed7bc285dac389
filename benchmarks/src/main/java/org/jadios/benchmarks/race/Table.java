package org.jadios.benchmarks.race;

import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jadios.benchmarks.workload.Dataset;
import org.jadios.benchmarks.workload.Job;

/** Runs rows with whoever can take part, and prints them. A row that fails does not stop the others. */
public final class Table {
    private static final List<String> AGGREGATION_TYPES = List.of("EveryoneWrites", "TwoLevelShm");

    private final Setup setup;
    private final PrintStream out;
    private final List<Result> results = new ArrayList<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private boolean failed;

    private Table(Setup setup, PrintStream out) {
        this.setup = setup;
        this.out = out;
    }

    /** Compares jadios with each row's rivals, and returns whether no row failed. A missed target is no failure. */
    public static boolean compare(List<Row> rows, Setup setup, PrintStream out) throws InterruptedException {
        Table table = new Table(setup, out);
        for (Row row : rows) {
            table.run(row, table.entrants(row));
        }
        long edge = Rows.edge(setup.quick());
        out.println("The field is 4 steps of %sx%sx%s doubles per rank.".formatted(edge, edge, edge));
        out.println(
                "The peer is ADIOS2 %s from C++ (g++ -O3), or %s with Blosc (level 1, byte shuffle, 2 threads) for zstd.\n"
                        .formatted(Adios2.LATEST.release(), Adios2.WITH_BLOSC.release()));
        out.println(Report.summary(table.results));
        boolean complete = table.finish();
        out.print(Report.LEGEND);
        return complete;
    }

    /** Writes from 2 and 8 MPI ranks with each aggregation type and number of subfiles, and returns whether all ran. */
    public static boolean compareAggregation(Setup setup, PrintStream out) throws InterruptedException {
        Table table = new Table(setup, out);
        for (int ranks : new int[] {2, 8}) {
            long edge = Rows.edge(setup.quick()) / (ranks == 8 ? 2 : 1);
            Dataset field = Dataset.field(Dataset.Format.BP5, Dataset.Split.FIRST_DIMENSION, edge, ranks);
            String name = "%s ranks of 4x%sx%sx%s".formatted(ranks, edge, edge, edge);
            Row row = new Row(name, name, Row.Timed.WRITE, Job.writing(field, Job.Put.DEFERRED), List.of(), List.of());
            for (int subfiles = 1; subfiles <= ranks; subfiles *= 2) {
                List<Entrant> entrants = new ArrayList<>();
                for (String type : AGGREGATION_TYPES) {
                    Map<String, String> parameters = new LinkedHashMap<>(setup.parameters());
                    parameters.putAll(Map.of("AggregationType", type, "NumAggregators", Integer.toString(subfiles)));
                    entrants.add(new Entrant(Side.JADIOS, parameters));
                }
                table.run(row, entrants);
            }
        }
        return table.finish();
    }

    private void run(Row row, List<Entrant> entrants) throws InterruptedException {
        if (row.job().dataset().writers() > 1 && Adios2.mpiexec().isEmpty()) {
            notes.add("Left out: " + row.name() + ", which needs MPICH's mpiexec.");
            return;
        }
        long start = System.nanoTime();
        System.err.println(row.name() + "...");
        try {
            Result result = Race.run(row, entrants, setup);
            results.add(result);
            List<String> medians = result.scores().stream()
                    .map(score -> score.entrant().label() + " "
                            + Markdown.number(score.seconds().median() * 1000) + " ms")
                    .toList();
            System.err.println(
                    "  " + String.join("; ", medians) + " (in " + (System.nanoTime() - start) / 1_000_000_000 + " s)");
        } catch (IOException e) {
            failed = true;
            notes.add("**Failed: " + row.name() + ": " + e.getMessage() + ".**");
        }
    }

    private List<Entrant> entrants(Row row) {
        List<Entrant> entrants = new ArrayList<>(List.of(new Entrant(Side.JADIOS, setup.parameters())));
        Job job = row.job();
        for (Side side : row.rivals()) {
            Optional<String> absence =
                    side == Side.ADIOS2 ? Adios2.writing(job.dataset()).absence() : Optional.empty();
            boolean aggregates = job.ranks() > 1
                    && row.timed() == Row.Timed.WRITE
                    && job.dataset().format() == Dataset.Format.BP5;
            if (absence.isPresent()) {
                notes.add("Left out: " + absence.get() + ".");
            } else if (side == Side.ADIOS2 && aggregates) {
                AGGREGATION_TYPES.forEach(type -> entrants.add(new Entrant(side, Map.of("AggregationType", type))));
            } else {
                entrants.add(new Entrant(side, Map.of()));
            }
            int cores = Runtime.getRuntime().availableProcessors() / job.ranks();
            if (side == Side.BARE && cores > 1) {
                entrants.add(new Entrant(side, Map.of(), cores));
            }
        }
        return entrants;
    }

    private boolean finish() {
        out.println(Report.details(results));
        notes.forEach(note -> out.println(note + "\n"));
        return !failed;
    }
}
