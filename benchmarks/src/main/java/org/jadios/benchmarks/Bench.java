package org.jadios.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jadios.benchmarks.comparison.BenchmarkFiles;
import org.jadios.benchmarks.comparison.BenchmarkRow;
import org.jadios.benchmarks.comparison.BenchmarkRows;
import org.jadios.benchmarks.comparison.BenchmarkSettings;
import org.jadios.benchmarks.comparison.ComparisonSuite;
import org.jadios.benchmarks.comparison.MachineDescription;
import org.jadios.benchmarks.comparison.MarkdownTable;
import org.jadios.benchmarks.comparison.StagingSuite;
import org.jadios.benchmarks.kernels.KernelSuite;
import org.jadios.benchmarks.remote.S3Suite;
import org.jadios.benchmarks.scaling.ScalingSuite;
import org.openjdk.jmh.runner.RunnerException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The entry point of {@code bin/bench}. It runs the comparisons with ADIOS2, the scaling probes or the JMH kernels. */
@Command(
        name = "bench",
        sortOptions = false,
        customSynopsis = {
            "bench [OPTIONS] [ROW...]",
            "       bench scaling [OPTIONS] [PROBE...]",
            "       bench staging [OPTIONS] [ROW...]",
            "       bench s3 [OPTIONS] [ROW...]",
            "       bench spark [--help]",
            "       bench kernels [OPTIONS] [REGEX...]"
        },
        description =
                "Measures jadios beside ADIOS2 and a plain Java loop, on Linux. Prints Markdown, and its progress on the"
                        + " standard error. The exit status is 1 if a run failed or read wrong values; a missed target is no failure.",
        footer = {
            "Examples:",
            "  bench write-deferred read-field",
            "  bench write-blocks --first-only --alone",
            "  bench read-field --warm-up 1 --rounds 3 --first-calls 0",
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

    @Option(
            names = "--warm-up",
            paramLabel = "SECONDS",
            description = "Warm each contestant up for at most this long; by default ${DEFAULT-VALUE}.")
    private double warmUp = 5;

    @Option(
            names = "--first-calls",
            paramLabel = "N",
            description =
                    "Time the first call in N new processes, in the rows that have a target for it; by default 5.")
    private int firstCalls = -1;

    @Option(names = "--first-only", description = "Measure nothing but those first calls.")
    private boolean firstOnly;

    @Option(names = "--alone", description = "Measure only jadios.")
    private boolean alone;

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
        String suite = !names.isEmpty()
                        && List.of("scaling", "staging", "s3", "kernels").contains(names.get(0))
                ? names.remove(0)
                : "rows";
        Map<String, String> known = switch (suite) {
            case "scaling" -> ScalingSuite.titles();
            case "staging" -> StagingSuite.titles();
            case "s3" -> S3Suite.titles();
            case "kernels" -> KernelSuite.titles();
            default -> rowTitles();
        };
        if (list) {
            MarkdownTable table = new MarkdownTable(List.of("Name", "Measures"));
            known.forEach((name, title) -> table.add(List.of(name, title)));
            System.out.print(table);
            return 0;
        }
        for (String name : names) {
            if (suite.equals("kernels") ? !KernelSuite.exist(name) : !known.containsKey(name)) {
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
        BenchmarkSettings setup = new BenchmarkSettings(
                scratch,
                quick,
                rounds,
                firstCalls >= 0 ? firstCalls : quick ? 1 : 5,
                firstOnly ? -1 : Math.max(0, warmUp),
                alone,
                parameters,
                jvmOptions);
        System.out.println(MachineDescription.describe(setup));
        switch (suite) {
            case "scaling" -> {
                return ScalingSuite.run(chosen, setup, System.out);
            }
            case "staging" -> {
                StagingSuite.run(chosen, setup, System.out);
                return true;
            }
            case "s3" -> {
                S3Suite.run(chosen, setup, System.out);
                return true;
            }
            case "kernels" -> {
                System.out.print(scalar ? KernelSuite.besideScalar(chosen, setup) : KernelSuite.run(chosen, setup));
                return true;
            }
            default -> {
                List<BenchmarkRow> rows = BenchmarkRows.all(quick).stream()
                        .filter(row -> chosen.contains(row.name()))
                        .toList();
                return ComparisonSuite.compare(rows, setup, System.out);
            }
        }
    }

    private Map<String, String> rowTitles() {
        Map<String, String> titles = new LinkedHashMap<>();
        BenchmarkRows.all(quick).forEach(row -> titles.put(row.name(), row.title()));
        return titles;
    }

    private static int refuse(String reason) {
        System.err.println("bench: " + reason);
        return 2;
    }

    private static void cleanUp(Path scratch) {
        ProcessHandle.current().descendants().forEach(ProcessHandle::destroy);
        try {
            BenchmarkFiles.delete(scratch);
        } catch (IOException e) {
            System.err.println("bench: cannot delete " + scratch + ": " + e);
        }
    }
}
