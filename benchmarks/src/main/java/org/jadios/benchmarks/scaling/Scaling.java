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
import org.jadios.benchmarks.race.Child;
import org.jadios.benchmarks.race.Disk;
import org.jadios.benchmarks.race.Markdown;
import org.jadios.benchmarks.race.Setup;
import org.jadios.benchmarks.race.Table;

/** Runs probes, and prints a table for each. */
public final class Scaling {
    private static final String AGGREGATION = "aggregation";

    private Scaling() {}

    /** Returns what each probe measures, by name. */
    public static Map<String, String> titles() {
        Map<String, String> titles = new LinkedHashMap<>();
        for (Probe probe : Probe.values()) {
            titles.put(probe.name().toLowerCase(Locale.ROOT), probe.title());
        }
        titles.put(
                AGGREGATION, "Writing from 2 and 8 MPI ranks, by aggregation type and subfiles (one per aggregator)");
        return titles;
    }

    /** Runs the named probes, and returns whether none failed. */
    public static boolean run(List<String> names, Setup setup, PrintStream out) throws InterruptedException {
        out.println("Held memory is the JVM's whole heap and direct memory, after a collection just before close.\n");
        boolean complete = true;
        for (String name : names) {
            out.println(titles().get(name) + ":\n");
            try {
                if (name.equals(AGGREGATION)) {
                    complete &= Table.compareAggregation(setup, out);
                } else {
                    out.println(table(Probe.valueOf(name.toUpperCase(Locale.ROOT)), setup));
                }
            } catch (IOException | ClassNotFoundException e) {
                out.println("**Failed: " + e.getMessage() + ".**\n");
                complete = false;
            }
        }
        return complete;
    }

    private static Markdown table(Probe probe, Setup setup)
            throws IOException, InterruptedException, ClassNotFoundException {
        List<Integer> sizes = probe.sizes(setup.quick());
        List<String> headings = new ArrayList<>(List.of("Figure"));
        List<Figure[]> columns = new ArrayList<>();
        for (int size : sizes) {
            headings.add(String.format(Locale.ROOT, "%,d", size));
            columns.add(measure(probe, size, setup));
        }
        headings.addAll(List.of("Growth", "Target"));
        double jobGrowth = (double) sizes.get(sizes.size() - 1) / sizes.get(0);
        Markdown table = new Markdown(headings);
        for (int i = 0; i < columns.get(0).length; i++) {
            Figure smallest = columns.get(0)[i];
            Figure largest = columns.get(columns.size() - 1)[i];
            List<String> cells = new ArrayList<>(List.of(smallest.name()));
            for (Figure[] column : columns) {
                cells.add(Markdown.number(column[i].value()));
            }
            cells.add(Markdown.number(largest.value() / smallest.value()));
            cells.add(largest.verdict(smallest, jobGrowth));
            table.add(cells);
        }
        return table;
    }

    private static Figure[] measure(Probe probe, int size, Setup setup)
            throws IOException, InterruptedException, ClassNotFoundException {
        Path folder = Files.createTempDirectory(setup.folder(), "probe");
        Path figures = folder.resolve("figures");
        List<String> options = new ArrayList<>(List.of(probe.heap()));
        options.addAll(setup.jvmOptions());
        List<String> words = Setup.java(Probe.class, options);
        words.addAll(List.of(
                probe.name(), Integer.toString(size), folder.resolve("probe.bp").toString()));
        words.addAll(List.of(figures.toString(), Boolean.toString(setup.quick())));
        setup.parameters().forEach((key, value) -> words.addAll(List.of(key, value)));
        try {
            Child.run(new ProcessBuilder(words));
            try (ObjectInputStream in = new ObjectInputStream(Files.newInputStream(figures))) {
                return (Figure[]) in.readObject();
            }
        } finally {
            Disk.delete(folder);
        }
    }
}
