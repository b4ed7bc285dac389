package org.jadios.benchmarks.comparison;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The settings of a benchmark run, from the command line of {@code bin/bench}.
 *
 * @param folder an empty folder for the datasets
 * @param quick whether to use small sizes and hardly any warm-up, which checks the harness and measures nothing
 * @param rounds the measured rounds, or 0 to choose by their length
 * @param firstCalls in how many new processes to measure the first call
 * @param warmUp the longest warm-up of a contestant in seconds, or a negative number to measure only first calls
 * @param alone whether to measure only jadios
 * @param parameters engine parameters for jadios
 * @param jvmOptions options for the JVMs of jadios that are measured
 */
public record BenchmarkSettings(
        Path folder,
        boolean quick,
        int rounds,
        int firstCalls,
        double warmUp,
        boolean alone,
        Map<String, String> parameters,
        List<String> jvmOptions) {
    /** Returns the command line that runs a class of this class path in a new JVM of this JDK. */
    public static List<String> java(Class<?> main, List<String> options) {
        List<String> words = new ArrayList<>();
        words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        words.addAll(List.of("-cp", System.getProperty("java.class.path"), "--enable-native-access=ALL-UNNAMED"));
        words.addAll(options);
        words.add(main.getName());
        return words;
    }

    /** Returns the checkout that {@code bin/bench} belongs to. */
    public static Path checkout() {
        return Path.of(System.getProperty("jadios.root", "."));
    }
}
