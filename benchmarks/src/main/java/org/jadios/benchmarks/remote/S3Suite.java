package org.jadios.benchmarks.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.jadios.DataType.FLOAT64;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.Communicator;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.ThreadRanks;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.benchmarks.comparison.BenchmarkSettings;
import org.jadios.benchmarks.comparison.MarkdownTable;
import org.jadios.benchmarks.comparison.Measurements;
import org.jadios.benchmarks.workload.SyntheticField;

/** Runs {@code bin/bench s3}: SeaweedFS on loopback with made-up keys, behind a proxy that adds 20 ms to each request. */
public final class S3Suite {
    private static final Duration DELAY = Duration.ofMillis(20);
    private static final String BUCKET = "bench";
    private static final String KEY = "madeupaccesskey";
    private static final String SECRET = "madeupsecretkey";
    private static final int RANKS = 4;

    private final BenchmarkSettings setup;
    private final DelayingProxy proxy;
    private final MarkdownTable table = new MarkdownTable(List.of(
            "Row",
            "jadios, ms",
            "Requests",
            "Round trips",
            "SDK multipart client, ms",
            "SDK on threads, ms",
            "Target"));

    /** The medians of one contestant. */
    private record Result(double millis, double requests, double roundTrips) {}

    private S3Suite(BenchmarkSettings setup, DelayingProxy proxy) {
        this.setup = setup;
        this.proxy = proxy;
    }

    /** Returns what each row measures, by its name. */
    public static Map<String, String> titles() {
        Map<String, String> titles = new LinkedHashMap<>();
        titles.put("s3-box", "Open, and read a small box from four subfiles");
        titles.put("s3-series", "Open, and read one element of 1,000 steps");
        titles.put("s3-write", "Write the field");
        titles.put("s3-read", "Read the field");
        return titles;
    }

    /** Runs the named rows and prints their table. A read of wrong values fails. */
    public static void run(List<String> names, BenchmarkSettings setup, PrintStream out)
            throws IOException, InterruptedException {
        Process server = new ProcessBuilder(
                        BenchmarkSettings.checkout().resolve(".ci/s3-server").toString(), KEY, SECRET, BUCKET)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try (OutputStream lifeline = server.getOutputStream()) {
            String port = server.inputReader(UTF_8).readLine();
            if (port == null) {
                throw new IOException("the S3 server did not start");
            }
            try (DelayingProxy proxy = new DelayingProxy(Integer.parseInt(port), DELAY)) {
                System.setProperty("aws.accessKeyId", KEY);
                System.setProperty("aws.secretAccessKey", SECRET);
                System.setProperty("aws.region", "us-east-1");
                System.setProperty("aws.disableEc2Metadata", "true");
                System.setProperty("aws.endpointUrlS3", proxy.endpoint().toString());
                S3Suite suite = new S3Suite(setup, proxy);
                names.forEach(suite::run);
                out.println(suite.table);
            }
        }
        server.waitFor();
        out.println("""
                Medians in a warm JVM, with 20 ms added to each request. jadios has its defaults, with checksums and min/max.
                The SDK moves the same number of bytes as one object, in parts of 8 MiB, on the faster of 16 and 64 threads.
                Its fastest way sets the target.""");
    }

    private void run(String name) {
        System.err.println(name);
        Path dataset = Adios.path("s3://" + BUCKET + "/" + name + ".bp");
        String title = Objects.requireNonNull(titles().get(name));
        switch (name) {
            case "s3-box" -> box(title, dataset);
            case "s3-series" -> series(title, dataset);
            default -> field(title, dataset, name.equals("s3-write"));
        }
    }

    private AdiosIO newIo(Communicator comm) {
        AdiosIO io = Adios.create(comm).declareIO("bench");
        setup.parameters().forEach(io::setParameter);
        return io;
    }

    private static double[] valuesOf(Box box, int step) {
        DoubleStream.Builder values = DoubleStream.builder();
        SyntheticField.generate(0, step, box, values);
        return values.build().toArray();
    }

    private static void checkEqual(double[] found, double[] expected) {
        if (!Arrays.equals(found, expected)) {
            throw new IllegalStateException("jadios read wrong values");
        }
    }

    private void box(String title, Path dataset) {
        ThreadRanks.run(RANKS, comm -> {
            AdiosIO io = newIo(comm);
            io.setParameter("NumSubFiles", Integer.toString(RANKS));
            io.setParameter("NumAggregators", Integer.toString(RANKS));
            Variable<double[]> t = io.defineVariable("T", FLOAT64, Shape.global(128, 128, 128));
            Box mine = Box.of(new long[] {comm.rank() / 2 * 64L, comm.rank() % 2 * 64L, 0}, new long[] {64, 64, 128});
            try (WriteEngine out = io.openWriter(dataset)) {
                out.beginStep();
                out.put(t, mine, valuesOf(mine, 0));
                out.endStep();
            }
        });
        Box box = Box.of(new long[] {56, 56, 56}, new long[] {16, 16, 16});
        double[] expected = valuesOf(box, 0);
        Result ours = measure(20, () -> checkEqual(read(dataset, Selection.box(box)), expected))
                .get(0);
        add(title, ours, List.of(), "at most 4 round trips", ours.roundTrips <= 4);
    }

    private double[] read(Path dataset, Selection selection) {
        try (ReadEngine in = newIo(Communicator.self()).openReader(dataset)) {
            return in.get(in.variable("T", FLOAT64), selection);
        }
    }

    private void series(String title, Path dataset) {
        int steps = setup.quick() ? 10 : 1000;
        Box whole = Box.ofCount(16, 64);
        double[] expected = new double[steps];
        AdiosIO io = newIo(Communicator.self());
        Variable<double[]> t = io.defineVariable("T", FLOAT64, Shape.global(whole.count()));
        try (WriteEngine out = io.openWriter(dataset)) {
            for (int step = 0; step < steps; step++) {
                double[] values = valuesOf(whole, step);
                expected[step] = values[5 * 64 + 7];
                out.beginStep();
                out.put(t, values);
                out.endStep();
            }
        }
        Selection point =
                Selection.box(Box.of(new long[] {5, 7}, new long[] {1, 1})).overSteps(0, steps);
        Result ours =
                measure(15, () -> checkEqual(read(dataset, point), expected)).get(0);
        add(title, ours, List.of(), "under 1 s", ours.millis < 1000);
    }

    private void field(String title, Path dataset, boolean writes) {
        Box whole = Box.ofCount(setup.quick() ? 8 : 256, 512, 512);
        double[] field = valuesOf(whole, 0);
        ByteBuffer raw = ByteBuffer.allocate(field.length * Double.BYTES);
        raw.asDoubleBuffer().put(field);
        Runnable write = () -> {
            AdiosIO io = newIo(Communicator.self());
            Variable<double[]> t = io.defineVariable("T", FLOAT64, Shape.global(whole.count()));
            try (WriteEngine out = io.openWriter(dataset)) {
                out.beginStep();
                out.putDeferred(t, whole, field);
                out.endStep();
            }
        };
        double[] found = new double[field.length];
        Runnable read = () -> {
            try (ReadEngine in = newIo(Communicator.self()).openReader(dataset)) {
                in.get(in.variable("T", FLOAT64), Selection.all(), found);
            }
        };
        List<Result> results;
        try (SdkTransfers few = new SdkTransfers(proxy.endpoint(), BUCKET, "object", 16);
                SdkTransfers many = new SdkTransfers(proxy.endpoint(), BUCKET, "object", 64)) {
            byte[] bytes = raw.array();
            if (writes) {
                results = measure(
                        1,
                        write,
                        () -> few.uploadByMultipartClient(bytes),
                        () -> few.uploadByThreads(bytes),
                        () -> many.uploadByThreads(bytes));
                read.run();
            } else {
                write.run();
                few.uploadByThreads(bytes);
                Path file = setup.folder().resolve("download");
                results = measure(
                        3,
                        read,
                        () -> few.downloadByMultipartClient(file),
                        () -> few.downloadByThreads(bytes),
                        () -> many.downloadByThreads(bytes));
            }
        }
        Result onThreads = Collections.min(results.subList(2, 4), Comparator.comparingDouble(Result::millis));
        checkEqual(found, field);
        double share = Math.min(results.get(1).millis, onThreads.millis) / results.get(0).millis;
        add(
                "%s, %s MB".formatted(title, raw.capacity() / 1_000_000),
                results.get(0),
                List.of(results.get(1), onThreads),
                "80 %% of the SDK's speed, and has %s %%".formatted(MarkdownTable.number(100 * share)),
                share >= 0.8);
    }

    /** Runs the contestants by turns. */
    private List<Result> measure(int warmUp, Runnable... contestants) {
        int rounds = setup.rounds() > 0 ? setup.rounds() : setup.quick() ? 1 : 7;
        List<List<Result>> samples = Stream.<List<Result>>generate(ArrayList::new)
                .limit(contestants.length)
                .toList();
        for (int round = setup.quick() ? -1 : -warmUp; round < rounds; round++) {
            for (int i = 0; i < contestants.length; i++) {
                proxy.takeRequests();
                proxy.takeRoundTrips();
                long start = System.nanoTime();
                contestants[i].run();
                Result sample =
                        new Result((System.nanoTime() - start) / 1e6, proxy.takeRequests(), proxy.takeRoundTrips());
                if (round >= 0) {
                    samples.get(i).add(sample);
                }
            }
        }
        return samples.stream()
                .map(all -> new Result(
                        median(all, Result::millis), median(all, Result::requests), median(all, Result::roundTrips)))
                .toList();
    }

    private static double median(List<Result> samples, Function<Result, Double> quantity) {
        return new Measurements(samples.stream().map(quantity).toList()).median();
    }

    private void add(String title, Result ours, List<Result> peers, String target, boolean met) {
        table.add(List.of(
                title,
                MarkdownTable.number(ours.millis),
                MarkdownTable.number(ours.requests),
                MarkdownTable.number(ours.roundTrips),
                peers.isEmpty() ? "" : MarkdownTable.number(peers.get(0).millis),
                peers.isEmpty() ? "" : MarkdownTable.number(peers.get(1).millis),
                target + (met ? ": met" : ": **missed**")));
    }
}
