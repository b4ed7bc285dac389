package org.jadios.cli.jadios.query;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import org.jadios.Condition;
import org.jadios.DataType;
import org.jadios.MinMax;
import org.jadios.Query;
import org.jadios.ReadEngine;
import org.jadios.Statistics;
import org.jadios.UsageException;
import org.jadios.cli.jadios.common.InputOptions;
import org.jadios.cli.jadios.common.JadiosExitCode;
import org.jadios.cli.jadios.common.ProgressBar;
import org.jadios.cli.jadios.common.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code jadios stats}: prints the statistics of variables, and their histograms, step by step. */
@Command(
        name = "stats",
        header = "Print min, max, mean and deviation for each step.",
        description = "These are of the finite elements. NaN, infinities and holes are counted apart.",
        footer = {
            "  jadios stats sim.bp T",
            "  jadios stats sim.bp T --steps -1 --histogram 50",
            "  jadios stats sim.bp T rho --where 'T > 500' --json"
        })
public final class StatsCommand implements Callable<Integer> {
    private static final int MOST_BINS = 100_000;

    private final Terminal terminal;

    @Parameters(index = "0", paramLabel = "DATASET", description = "A BP5, BP4, BP3 or HDF5 dataset.")
    private Path dataset = Path.of("");

    @Parameters(index = "1..*", arity = "1..*", paramLabel = "VARIABLE", description = "A variable's full name.")
    private List<String> names = new ArrayList<>();

    @Option(names = "--where", paramLabel = "CONDITION", description = "Only where this holds, as in jadios query.")
    private @Nullable String where;

    @Option(names = "--histogram", paramLabel = "BINS", description = "Add a histogram with this many even bins.")
    private @Nullable Integer bins;

    @Option(
            names = "--range",
            split = ",",
            paramLabel = "LIMIT",
            description = "The histogram's MIN,MAX. Default: those of each step.")
    private double @Nullable [] range;

    @Option(names = "--json", description = "Print a JSON object on a line for each variable and step.")
    private boolean json;

    @Mixin
    private ScopeOptions scope = new ScopeOptions();

    @Mixin
    private InputOptions source = new InputOptions();

    /** Creates the command. */
    public StatsCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        if (bins != null && (bins < 1 || bins > MOST_BINS)) {
            throw new UsageException("--histogram takes from 1 to " + MOST_BINS + " bins");
        }
        if (range != null
                && (bins == null
                        || range.length != 2
                        || !(range[0] < range[1])
                        || !Arrays.stream(range).allMatch(Double::isFinite))) {
            throw new UsageException("--range takes two finite, rising numbers, and goes with --histogram");
        }
        Condition condition = where == null ? null : Condition.parse(where);
        try (ReadEngine in = source.open(dataset);
                ProgressBar progress = new ProgressBar(terminal, "stats")) {
            progress.hideIfOutputIsTerminal();
            names.forEach(name -> ScopeOptions.find(in, name));
            for (String name : names) {
                print(in, name, condition, progress);
            }
        }
        return JadiosExitCode.OK;
    }

    private void print(ReadEngine in, String name, @Nullable Condition condition, ProgressBar progress) {
        List<String> needed = new ArrayList<>(List.of(name));
        needed.addAll(condition == null ? List.of() : condition.variables());
        Query all = condition == null ? in.query() : in.query().where(condition);
        StatsPrinter printer = new StatsPrinter(terminal.out(), name, json);
        scope.forEachStep(in, needed, progress, selection -> {
            Query query = all.within(selection);
            Statistics found = query.statistics(name);
            double[] edges = edges(found, ScopeOptions.find(in, name).type());
            long[] counts = edges.length == 0 ? new long[0] : query.histogram(name, edges);
            printer.print(selection.firstStep().orElseThrow(), found, bins != null, edges, counts);
            return true;
        });
    }

    /** Returns the edges of the histogram, or none. Values that are all equal get one bin. */
    private double[] edges(Statistics found, DataType<?, ?> type) {
        MinMax own = found.minMax().orElse(null);
        double[] limits = range != null || own == null
                ? range
                : new double[] {own.min().doubleValue(), own.max().doubleValue()};
        if (bins == null || limits == null) {
            return new double[0];
        }
        int count = limits[0] < limits[1] ? bins : 1;
        // In halves, since the width may overflow.
        double halfStep = (limits[1] / 2 - limits[0] / 2) / count;
        double[] edges = new double[count + 1];
        Arrays.setAll(edges, i -> Math.max(limits[0], Math.min(limits[1], 2 * (limits[0] / 2 + i * halfStep))));
        edges[0] = limits[0];
        edges[count] = limits[1];
        if (type == DataType.FLOAT32) {
            // As in a condition, 0.7 means 0.7f, which is a little less and would fall into the bin below.
            Arrays.setAll(
                    edges,
                    i -> (float) edges[i] == 0 || Float.isInfinite((float) edges[i]) ? edges[i] : (float) edges[i]);
        }
        return edges;
    }
}
