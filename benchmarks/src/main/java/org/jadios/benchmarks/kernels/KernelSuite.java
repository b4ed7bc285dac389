package org.jadios.benchmarks.kernels;

import static org.jadios.benchmarks.comparison.MarkdownTable.number;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jadios.benchmarks.comparison.BenchmarkSettings;
import org.jadios.benchmarks.comparison.MarkdownTable;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.BenchmarkList;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Runs the JMH benchmarks of this package for {@code bench kernels}, with short iterations, and tabulates the results.
 * In the throughput benchmarks, one operation is one byte.
 */
public final class KernelSuite {
    private KernelSuite() {}

    /** Returns what each benchmark measures, by name. */
    public static Map<String, String> titles() {
        Map<String, String> titles = new TreeMap<>();
        for (BenchmarkListEntry entry : BenchmarkList.defaultList()
                .getAll(OutputFormatFactory.createFormatInstance(System.err, VerboseMode.SILENT), List.of())) {
            titles.put(shortName(entry.getUsername()), unit(entry.getMode()));
        }
        return titles;
    }

    /** Returns whether a part of any benchmark's name matches. */
    public static boolean exist(String pattern) {
        return titles().keySet().stream().anyMatch(Pattern.compile(pattern).asPredicate());
    }

    /** Runs the benchmarks whose names match. */
    public static MarkdownTable run(List<String> patterns, BenchmarkSettings setup) throws RunnerException {
        MarkdownTable table = new MarkdownTable(List.of("Kernel", "Median", "Unit"));
        measure(patterns, setup, List.of())
                .forEach((name, run) -> table.add(
                        List.of(name, number(median(run)), unit(run.getParams().getMode()))));
        return table;
    }

    /** Runs them with and without the JIT's vectoriser. Intrinsics, such as copies and CRC32C, do not depend on it. */
    public static MarkdownTable besideScalar(List<String> patterns, BenchmarkSettings setup) throws RunnerException {
        MarkdownTable table = new MarkdownTable(
                List.of("Kernel", "Median", "With -XX:-UseSuperWord", "Unit", "Gain from the vectoriser"));
        List<RunResult> scalars = List.copyOf(
                measure(patterns, setup, List.of("-XX:-UseSuperWord")).values());
        int i = 0;
        for (Map.Entry<String, RunResult> run :
                measure(patterns, setup, List.of()).entrySet()) {
            Mode mode = run.getValue().getParams().getMode();
            double normal = median(run.getValue());
            double scalar = median(scalars.get(i++));
            double gain = mode == Mode.Throughput ? normal / scalar : scalar / normal;
            table.add(List.of(run.getKey(), number(normal), number(scalar), unit(mode), number(gain) + "x"));
        }
        return table;
    }

    private static Map<String, RunResult> measure(
            List<String> patterns, BenchmarkSettings setup, List<String> extraOptions) throws RunnerException {
        List<String> jvmOptions = new ArrayList<>(setup.jvmOptions());
        jvmOptions.addAll(extraOptions);
        TimeValue iteration = TimeValue.milliseconds(setup.quick() ? 10 : 300);
        ChainedOptionsBuilder options = new OptionsBuilder()
                .forks(1)
                .jvmArgsAppend(jvmOptions.toArray(String[]::new))
                .warmupIterations(4)
                .warmupTime(iteration)
                .measurementIterations(setup.rounds() > 0 ? setup.rounds() : 3)
                .measurementTime(iteration)
                .shouldFailOnError(true);
        patterns.forEach(options::include);
        Map<String, RunResult> runs = new TreeMap<>();
        for (RunResult run : new Runner(
                        options.build(), OutputFormatFactory.createFormatInstance(System.err, VerboseMode.SILENT))
                .run()) {
            BenchmarkParams params = run.getParams();
            StringBuilder name = new StringBuilder(shortName(params.getBenchmark()));
            params.getParamsKeys()
                    .forEach(key -> name.append(' ').append(key).append('=').append(params.getParam(key)));
            runs.put(name.toString(), run);
        }
        return runs;
    }

    private static double median(RunResult run) {
        return run.getPrimaryResult().getStatistics().getPercentile(50);
    }

    private static String unit(Mode mode) {
        return mode == Mode.Throughput ? "GB/s" : "ns";
    }

    private static String shortName(String benchmark) {
        return benchmark.substring(KernelSuite.class.getPackageName().length() + 1);
    }
}
