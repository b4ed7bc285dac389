package org.jadios.benchmarks.comparison;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jadios.benchmarks.driver.StreamDriver;

/**
 * Runs {@code bin/bench staging}: one process streams to another on loopback, through jadios's SST, ADIOS2's SST over TCP,
 * and a plain socket. Each pair runs in a network namespace with no way out, because ADIOS2 looks up outside hosts.
 */
public final class StagingSuite {
    private static final int ROUNDS = 7;
    private static final String PAIR = "ip link set lo up || exit; \"$@\" write & \"$@\" read && wait $!";

    /**
     * A stream of one array of doubles.
     *
     * @param steps in one round
     * @param warmUp the rounds that jadios runs before those that count. The others need only two.
     * @param target the least speed, in multiples of ADIOS2's
     */
    private record StreamRow(
            String name, String title, int elements, int steps, int warmUp, int queueLimit, double target) {}

    private StagingSuite() {}

    private static List<StreamRow> rows(boolean quick) {
        return List.of(
                new StreamRow(
                        "sst-large",
                        "Steps of 128 MB",
                        quick ? 200_000 : 16_000_000,
                        quick ? 1 : 4,
                        quick ? 1 : 12,
                        2,
                        1.5),
                new StreamRow("sst-tiny", "Steps of 8 bytes", 1, quick ? 20 : 5000, quick ? 1 : 60, 16, 3));
    }

    /** Returns what each row measures, by its name. */
    public static Map<String, String> titles() {
        Map<String, String> titles = new LinkedHashMap<>();
        rows(false).forEach(row -> titles.put(row.name, row.title));
        return titles;
    }

    /** Runs the named rows and prints their table. A stream with wrong values fails. */
    public static void run(List<String> names, BenchmarkSettings setup, PrintStream out)
            throws IOException, InterruptedException {
        Optional<String> withoutPeer =
                setup.alone() ? Optional.of("ADIOS2") : Adios2Installation.LATEST.whyUnavailable();
        MarkdownTable table = new MarkdownTable(List.of(
                "Row",
                "jadios, steps/s",
                "MB/s",
                "ADIOS2, steps/s",
                "Plain TCP, steps/s",
                "Share of plain TCP",
                "Target"));
        for (StreamRow row : rows(setup.quick())) {
            if (!names.contains(row.name)) {
                continue;
            }
            List<String> jadios = new ArrayList<>(BenchmarkSettings.java(StreamDriver.class, setup.jvmOptions()));
            jadios.add("sst");
            List<String> plain = new ArrayList<>(BenchmarkSettings.java(StreamDriver.class, List.of()));
            plain.add("tcp");
            double ours = stepsPerSecond(jadios, row, row.warmUp, setup, setup.parameters());
            double socket = stepsPerSecond(plain, row, 2, setup, Map.of());
            double theirs = withoutPeer.isPresent() ? Double.NaN : fastestAdios2(row, setup);
            String verdict = Double.isNaN(theirs)
                    ? "not measured"
                    : (ours >= row.target * theirs ? "met" : "**missed**") + " (" + MarkdownTable.number(ours / theirs)
                            + "x)";
            table.add(List.of(
                    row.title,
                    MarkdownTable.number(ours),
                    MarkdownTable.number(ours * row.elements * Double.BYTES / 1e6),
                    MarkdownTable.number(theirs),
                    MarkdownTable.number(socket),
                    MarkdownTable.number(100 * ours / socket) + " %",
                    "speed at least " + MarkdownTable.number(row.target) + "x: " + verdict));
        }
        out.println(table);
        withoutPeer.ifPresent(reason -> out.println("Left out: " + reason + ".\n"));
        out.println("Medians, from the writer's array to the reader's. Both libraries have the same QueueLimit, and\n"
                + "StatsLevel=0. ADIOS2 is "
                + Adios2Installation.LATEST.release()
                + " from C++, with DataTransport=WAN, and for large steps the faster of\n"
                + "preloading on and off. Plain TCP makes one write for each step.");
    }

    /** Without preloading, ADIOS2 stalls for 40 ms on a small step, so that is tried only for large ones. */
    private static double fastestAdios2(StreamRow row, BenchmarkSettings setup)
            throws IOException, InterruptedException {
        List<String> driver = List.of(
                "env",
                "UCX_TLS=self,sm",
                Adios2Installation.LATEST.driver("sst_driver.cpp").toString());
        double fastest = 0;
        for (String preload : row.elements > 1 ? List.of("On", "Off") : List.of("On")) {
            fastest = Math.max(
                    fastest,
                    stepsPerSecond(
                            driver, row, 2, setup, Map.of("DataTransport", "WAN", "SpeculativePreloadMode", preload)));
        }
        return fastest;
    }

    private static double stepsPerSecond(
            List<String> driver, StreamRow row, int warmUp, BenchmarkSettings setup, Map<String, String> parameters)
            throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory(setup.folder(), row.name);
        int rounds = warmUp + (setup.rounds() > 0 ? setup.rounds() : ROUNDS);
        List<String> words = new ArrayList<>(List.of("unshare", "--map-root-user", "--net", "sh", "-c", PAIR, "-"));
        words.addAll(driver);
        Stream.of(folder.resolve("stream"), row.elements, row.steps, rounds, "QueueLimit=" + row.queueLimit)
                .forEach(word -> words.add(word.toString()));
        // That is ADIOS2's default in SST. jadios would otherwise compute min/max for readers that ask for none.
        words.add("StatsLevel=0");
        parameters.forEach((key, value) -> words.add(key + "=" + value));
        Path times = folder.resolve("times");
        ChildProcesses.run(new ProcessBuilder(words).redirectOutput(times.toFile()));

        long[] nanos = Files.readAllLines(times).stream()
                .skip(warmUp)
                .mapToLong(Long::parseLong)
                .sorted()
                .toArray();
        double rate = row.steps * 1e9 / nanos[nanos.length / 2];
        System.err.println(
                row.name + ", " + Path.of(driver.get(driver.size() - 1)).getFileName() + " " + parameters + ": "
                        + MarkdownTable.number(rate) + " steps/s");
        return rate;
    }
}
