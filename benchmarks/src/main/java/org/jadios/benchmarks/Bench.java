package org.jadios.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jadios.benchmarks.kernels.Kernels;
import org.jadios.benchmarks.race.Disk;
import org.jadios.benchmarks.race.Machine;
import org.jadios.benchmarks.race.Markdown;
import org.jadios.benchmarks.race.Row;
import org.jadios.benchmarks.race.Rows;
import org.jadios.benchmarks.race.Setup;
import org.jadios.benchmarks.race.Table;
import org.jadios.benchmarks.scaling.Scaling;
import org.openjdk.jmh.runner.RunnerException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line of {@code bin/bench}. */
@Command(
        name = "bench",
        sortOptions = false,
        customSynopsis = {
            "bench [OPTIONS] [ROW...]",
            "       bench scaling [OPTIONS] [PROBE...]",
            "       bench kernels [OPTIONS] [REGEX...]"
        },
        description =
                "Measures jadios beside ADIOS2 and bare file calls, on Linux. Prints Markdown, and its progress on the"
                        + " standard error. The exit status is 1 if a run failed or read wrong values; a missed target is no failure.",
        footer = {
            "Examples:",
            "  bench write-deferred read-field",
            "  bench write-deferred -p Checksums=off",
            "  bench read-boxes -J-XX:StartFlightRecording=filename=boxes.jfr",
            "  bench scaling blocks ranks",
            "  bench kernels MinMax --scalar"
        })
public final class Bench implements Callable<Integer> {
    @Parameters(paramLabel = "NAME", description = "What to run; by default, every row.")
    private List<String> names = new ArrayList<>();

    @Option(names = "--list", description = "Name the rows, probes or kernels.")
    private boolean list;

    @Option(names = "--quick", description = "Use small sizes, to check that everything runs.")
    private boolean quick;

    @Option(
            names = "--rounds",
            paramLabel = "N",
            description = "Measure N rounds; by default 3 to 101, by their length.")
    private int rounds;

    @Option(names = "--dir", paramLabel = "FOLDER", description = "Where to write; by default ${DEFAULT-VALUE}.")
    private Path folder = Path.of(System.getProperty("java.io.tmpdir"));

    @Option(
            names = {"-p", "--parameter"},
            paramLabel = "KEY=VALUE",
            description = "Set an engine parameter of jadios.")
    private Map<String, String> parameters = new LinkedHashMap<>();

    @Option(
            names = {"-J", "--jvm"},
            paramLabel = "OPTION",
            description = "Pass an option to the measured JVMs of jadios.")
    private List<String> jvmOptions = new ArrayList<>();

    @Option(
            names = "--scalar",
            description = "Also run each kernel with -XX:-UseSuperWord, to show what the JIT vectorises.")
    private boolean scalar;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    @SuppressWarnings("UnusedVariable")
    private boolean help;

    private Bench() {}

    /** Runs the command. */
    public static void main(String[] args) {
        System.exit(new CommandLine(new Bench()).execute(args));
    }

    @Override
    public Integer call() throws IOException, InterruptedException, RunnerException {
        String suite =
                !names.isEmpty() && List.of("scaling", "kernels").contains(names.get(0)) ? names.remove(0) : "rows";
        Map<String, String> known = switch (suite) {
            case "scaling" -> Scaling.titles();
            case "kernels" -> Kernels.titles();
            default -> rowTitles();
        };
        if (list) {
            Markdown table = new Markdown(List.of("Name", "Measures"));
            known.forEach((name, title) -> table.add(List.of(name, title)));
            System.out.print(table);
            return 0;
        }
        for (String name : names) {
            if (suite.equals("kernels") ? !Kernels.exist(name) : !known.containsKey(name)) {
                return refuse("there is no '" + name + "'; choose from " + String.join(", ", known.keySet()));
            }
        }
        if (rounds < 0) {
            return refuse("--rounds is negative");
        }
        if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
            return refuse(folder + " is not a folder that can be written");
        }
        return run(suite, names.isEmpty() ? List.copyOf(known.keySet()) : names) ? 0 : 1;
    }

    private boolean run(String suite, List<String> chosen) throws IOException, InterruptedException, RunnerException {
        Path scratch = Files.createTempDirectory(folder.toAbsolutePath(), "jadios-bench");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> cleanUp(scratch)));
        Setup setup = new Setup(scratch, quick, rounds, parameters, jvmOptions);
        System.out.println(Machine.describe(setup));
        switch (suite) {
            case "scaling" -> {
                return Scaling.run(chosen, setup, System.out);
            }
            case "kernels" -> {
                System.out.print(scalar ? Kernels.besideScalar(chosen, setup) : Kernels.run(chosen, setup));
                return true;
            }
            default -> {
                List<Row> rows = Rows.all(quick).stream()
                        .filter(row -> chosen.contains(row.name()))
                        .toList();
                return Table.compare(rows, setup, System.out);
            }
        }
    }

    private Map<String, String> rowTitles() {
        Map<String, String> titles = new LinkedHashMap<>();
        Rows.all(quick).forEach(row -> titles.put(row.name(), row.title()));
        return titles;
    }

    private static int refuse(String reason) {
        System.err.println("bench: " + reason);
        return 2;
    }

    private static void cleanUp(Path scratch) {
        ProcessHandle.current().descendants().forEach(ProcessHandle::destroy);
        try {
            Disk.delete(scratch);
        } catch (IOException e) {
            System.err.println("bench: cannot delete " + scratch + ": " + e);
        }
    }
}
