package org.jadios.benchmarks.scaling;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jadios.benchmarks.comparison.BenchmarkFiles;
import org.jadios.benchmarks.comparison.BenchmarkSettings;
import org.jadios.benchmarks.comparison.ChildProcesses;
import org.jadios.benchmarks.comparison.ComparisonSuite;
import org.jadios.benchmarks.comparison.MarkdownTable;

/** Runs the probes of {@code bench scaling}, and prints for each how its time and memory grow with the job. */
public final class ScalingSuite {
    private static final String AGGREGATION = "aggregation";

    private ScalingSuite() {}

    /** Returns what each probe measures, by name. */
    public static Map<String, String> titles() {
        Map<String, String> titles = new LinkedHashMap<>();
        for (ScalingProbe probe : ScalingProbe.values()) {
            titles.put(probe.name().toLowerCase(Locale.ROOT), probe.title());
        }
        titles.put(
                AGGREGATION, "Writing from 2 and 8 MPI ranks, by aggregation type and subfiles (one per aggregator)");
        return titles;
    }

    /** Runs the named probes, and returns whether none failed. */
    public static boolean run(List<String> names, BenchmarkSettings setup, PrintStream out)
            throws InterruptedException {
        out.println("Held memory is the JVM's whole heap and direct memory, after a collection just before close.\n");
        boolean complete = true;
        for (String name : names) {
            out.println(titles().get(name) + ":\n");
            try {
                if (name.equals(AGGREGATION)) {
                    complete &= ComparisonSuite.compareAggregation(setup, out);
                } else {
                    out.println(table(ScalingProbe.valueOf(name.toUpperCase(Locale.ROOT)), setup));
                }
            } catch (IOException | ClassNotFoundException e) {
                out.println("**Failed: " + e.getMessage() + ".**\n");
                complete = false;
            }
        }
        return complete;
    }

    private static MarkdownTable table(ScalingProbe probe, BenchmarkSettings setup)
            throws IOException, InterruptedException, ClassNotFoundException {
        List<Integer> sizes = probe.sizes(setup.quick());
        List<String> headings = new ArrayList<>(List.of("Figure"));
        List<ProbeMeasurement[]> columns = new ArrayList<>();
        for (int size : sizes) {
            headings.add(String.format(Locale.ROOT, "%,d", size));
            columns.add(measure(probe, size, setup));
        }
        headings.addAll(List.of("Growth", "Target"));
        double jobGrowth = (double) sizes.get(sizes.size() - 1) / sizes.get(0);
        MarkdownTable table = new MarkdownTable(headings);
        for (int i = 0; i < columns.get(0).length; i++) {
            ProbeMeasurement smallest = columns.get(0)[i];
            ProbeMeasurement largest = columns.get(columns.size() - 1)[i];
            List<String> cells = new ArrayList<>(List.of(smallest.name()));
            for (ProbeMeasurement[] column : columns) {
                cells.add(MarkdownTable.number(column[i].value()));
            }
            cells.add(MarkdownTable.number(largest.value() / smallest.value()));
            cells.add(largest.verdict(smallest, jobGrowth));
            table.add(cells);
        }
        return table;
    }

    private static ProbeMeasurement[] measure(ScalingProbe probe, int size, BenchmarkSettings setup)
            throws IOException, InterruptedException, ClassNotFoundException {
        Path folder = Files.createTempDirectory(setup.folder(), "probe");
        Path figures = folder.resolve("figures");
        List<String> options = new ArrayList<>(List.of(probe.heap()));
        options.addAll(setup.jvmOptions());
        List<String> words = BenchmarkSettings.java(ScalingProbe.class, options);
        words.addAll(List.of(
                probe.name(), Integer.toString(size), folder.resolve("probe.bp").toString()));
        words.addAll(List.of(figures.toString(), Boolean.toString(setup.quick())));
        setup.parameters().forEach((key, value) -> words.addAll(List.of(key, value)));
        try {
            ChildProcesses.run(new ProcessBuilder(words));
            try (ObjectInputStream in = new ObjectInputStream(Files.newInputStream(figures))) {
                return (ProbeMeasurement[]) in.readObject();
            }
        } finally {
            BenchmarkFiles.delete(folder);
        }
    }
}
