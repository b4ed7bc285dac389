package org.jadios.benchmarks.comparison;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jadios.benchmarks.workload.DatasetSpec;
import org.jadios.benchmarks.workload.SyntheticField;

/**
 * Times the {@code bpls} of jadios or ADIOS2 as a whole process, and discards its output. An untimed run first checks
 * that the output is right.
 */
final class BplsRoundRunner implements RoundRunner {
    private final Contestant contestant;
    private final List<String> words;

    BplsRoundRunner(Contestant contestant, BenchmarkRow row, Path dataset) throws IOException, InterruptedException {
        this.contestant = contestant;
        boolean dump = row.timed() == BenchmarkRow.Timed.DUMP;
        Path bpls = contestant.implementation() == Implementation.JADIOS
                ? BenchmarkSettings.checkout().resolve("bin").resolve("bpls")
                : Adios2Installation.LATEST.program("bpls");
        this.words = List.of(bpls.toString(), dump ? "-d" : "-l", dataset.toString());
        Path output = Path.of(dataset + ".txt");
        ChildProcesses.run(new ProcessBuilder(words).redirectOutput(output.toFile()));
        try (Stream<String> lines = Files.lines(output)) {
            DatasetSpec expected = row.job().dataset();
            if (!(dump ? dumps(lines, expected) : lists(lines, expected))) {
                throw new IOException("The bpls of " + contestant.label() + " printed wrong values");
            }
        }
        BenchmarkFiles.delete(output);
    }

    @Override
    public Contestant contestant() {
        return contestant;
    }

    @Override
    public double round() throws IOException, InterruptedException {
        long start = System.nanoTime();
        ChildProcesses.run(new ProcessBuilder(words).redirectOutput(Redirect.DISCARD));
        return (double) (System.nanoTime() - start) / 1e9;
    }

    @Override
    public double compiledSeconds() {
        return 0;
    }

    @Override
    public ResourceUsage finish(int rounds) {
        return ResourceUsage.UNKNOWN;
    }

    /** Returns whether lines such as {@code (6) 1.5 2.5} hold the dataset's values. */
    static boolean dumps(Stream<String> lines, DatasetSpec dataset) {
        DoubleStream.Builder values = DoubleStream.builder();
        SyntheticField.generate(dataset.puts(0), values);
        return agree(numbersAfter(')', lines), values.build().toArray());
    }

    /** Returns whether lines such as {@code double v0 {8} = 1.5 / 2.5} hold each variable's min and max. */
    static boolean lists(Stream<String> lines, DatasetSpec dataset) {
        DoubleStream.Builder extremes = DoubleStream.builder();
        for (int i = 0; i < dataset.variables(); i++) {
            int variable = i;
            DoubleStream.Builder values = DoubleStream.builder();
            SyntheticField.generate(
                    dataset.puts(0).stream()
                            .filter(put -> put.variable() == variable)
                            .toList(),
                    values);
            double[] sorted = values.build().sorted().toArray();
            extremes.add(sorted[0]).add(sorted[sorted.length - 1]);
        }
        return agree(numbersAfter('=', lines), extremes.build().toArray());
    }

    private static double[] numbersAfter(char mark, Stream<String> lines) {
        return lines.filter(line -> line.indexOf(mark) >= 0)
                .flatMap(line ->
                        Arrays.stream(line.substring(line.indexOf(mark) + 1).split(" ")))
                .filter(word -> !word.isEmpty() && !word.equals("/"))
                .mapToDouble(Double::parseDouble)
                .toArray();
    }

    /** Both print six digits, which for values near 300 are three decimals. */
    private static boolean agree(double[] printed, double[] values) {
        boolean agree = printed.length == values.length;
        for (int i = 0; agree && i < values.length; i++) {
            agree = Math.abs(printed[i] - values[i]) <= 0.000501;
        }
        return agree;
    }
}
