package org.jadios.benchmarks.race;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jadios.benchmarks.workload.Dataset;
import org.jadios.benchmarks.workload.Field;

/** Rounds of a side's {@code bpls} as a whole process, whose output is discarded. An untimed run checks it first. */
final class BplsRunner implements Runner {
    private final Entrant entrant;
    private final List<String> words;

    BplsRunner(Entrant entrant, Row row, Path dataset) throws IOException, InterruptedException {
        this.entrant = entrant;
        boolean dump = row.timed() == Row.Timed.DUMP;
        Path bpls = entrant.side() == Side.JADIOS
                ? Setup.checkout().resolve("bin").resolve("bpls")
                : Adios2.LATEST.program("bpls");
        this.words = List.of(bpls.toString(), dump ? "-d" : "-l", dataset.toString());
        Path output = Path.of(dataset + ".txt");
        Child.run(new ProcessBuilder(words).redirectOutput(output.toFile()));
        try (Stream<String> lines = Files.lines(output)) {
            Dataset expected = row.job().dataset();
            if (!(dump ? dumps(lines, expected) : lists(lines, expected))) {
                throw new IOException("The bpls of " + entrant.label() + " printed wrong values");
            }
        }
        Disk.delete(output);
    }

    @Override
    public Entrant entrant() {
        return entrant;
    }

    @Override
    public double round() throws IOException, InterruptedException {
        long start = System.nanoTime();
        Child.run(new ProcessBuilder(words).redirectOutput(Redirect.DISCARD));
        return (double) (System.nanoTime() - start) / 1e9;
    }

    @Override
    public double compiledSeconds() {
        return 0;
    }

    @Override
    public Usage finish(int rounds) {
        return Usage.UNKNOWN;
    }

    /** Returns whether lines such as {@code (6) 1.5 2.5} hold the dataset's values. */
    static boolean dumps(Stream<String> lines, Dataset dataset) {
        DoubleStream.Builder values = DoubleStream.builder();
        Field.generate(dataset.puts(0), values);
        return agree(numbersAfter(')', lines), values.build().toArray());
    }

    /** Returns whether lines such as {@code double v0 {8} = 1.5 / 2.5} hold each variable's min and max. */
    static boolean lists(Stream<String> lines, Dataset dataset) {
        DoubleStream.Builder extremes = DoubleStream.builder();
        for (int i = 0; i < dataset.variables(); i++) {
            int variable = i;
            DoubleStream.Builder values = DoubleStream.builder();
            Field.generate(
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
