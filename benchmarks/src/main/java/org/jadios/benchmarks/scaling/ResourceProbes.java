package org.jadios.benchmarks.scaling;

import static org.jadios.DataType.FLOAT64;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.ThreadRanks;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.benchmarks.comparison.LinuxCalls;
import org.jadios.benchmarks.comparison.Measurements;
import org.jadios.benchmarks.workload.DatasetSpec;

/** The scaling probes that measure the time, memory and threads needed for many ranks and for large steps. */
final class ResourceProbes {
    private static final int LENGTH = 16;
    private static final int VARIABLES = 4;

    private ResourceProbes() {}

    /** The first half of the steps warm up. Each size does the same number of puts, and so warms up as far. */
    static List<ProbeMeasurement> ranks(ProbeContext context, int ranks) throws IOException {
        int steps = context.quick() ? 4 : 60_000 / ranks;
        List<Double> millis = new ArrayList<>();
        double[] held = new double[1];
        ThreadRanks.run(ranks, comm -> {
            AdiosIO io = context.io(comm);
            List<Variable<double[]>> variables = IntStream.range(0, VARIABLES)
                    .mapToObj(i -> io.defineVariable(DatasetSpec.name(i), FLOAT64, Shape.global((long) LENGTH * ranks)))
                    .toList();
            Box mine = Box.of((long) LENGTH * comm.rank(), LENGTH);
            double[] values = ProbeContext.filled(LENGTH, comm.rank());
            try (WriteEngine out = io.openWriter(context.dataset())) {
                for (int step = 0; step < steps; step++) {
                    long start = System.nanoTime();
                    out.beginStep();
                    variables.forEach(variable -> out.putDeferred(variable, mine, values));
                    out.endStep();
                    if (comm.rank() == 0 && step >= steps / 2) {
                        millis.add((double) (System.nanoTime() - start) / 1e6);
                    }
                }
                if (comm.rank() == 0) {
                    held[0] = ProbeContext.heldMegabytes();
                }
                comm.barrier();
            }
        });
        expectNumberedParts(context, steps - 1, ranks, LENGTH);
        double rankSteps = (double) ranks * steps;
        return List.of(
                ProbeMeasurement.linear("ms per step", new Measurements(millis).median()),
                ProbeMeasurement.linear("MB held", held[0]),
                ProbeMeasurement.flat("metadata bytes per rank and step", bytesIn(context, "md.0") / rankSteps),
                ProbeMeasurement.plain(
                        "bytes in all files per rank and step, 512 being data", bytesIn(context, "") / rankSteps));
    }

    /** The JVM is cold, so the figure includes loading and compiling the library. */
    static List<ProbeMeasurement> deferred(ProbeContext context, int megabytes) throws IOException {
        int parts = 4;
        int length = megabytes * (1_000_000 / Double.BYTES / parts);
        List<double[]> arrays = IntStream.range(0, parts)
                .mapToObj(i -> ProbeContext.filled(length, i))
                .toList();
        long pid = ProcessHandle.current().pid();
        long before = LinuxCalls.residentBytes(pid);
        AdiosIO io = context.io();
        Variable<double[]> variable =
                io.defineVariable(DatasetSpec.name(0), FLOAT64, Shape.global((long) parts * length));
        try (WriteEngine out = io.openWriter(context.dataset())) {
            out.beginStep();
            for (int i = 0; i < parts; i++) {
                out.putDeferred(variable, Box.of((long) i * length, length), arrays.get(i));
            }
            out.endStep();
        }
        double added = (double) (LinuxCalls.peakResidentBytes(pid) - before) / 1e6;
        expectNumberedParts(context, 0, parts, length);
        return List.of(ProbeMeasurement.atMost("peak resident MB beyond the caller's arrays", added, 64));
    }

    static List<ProbeMeasurement> threads(ProbeContext context, int ranks) {
        int length = 500_000;
        ThreadRanks.run(ranks, comm -> {
            AdiosIO io = context.io(comm);
            Variable<double[]> variable =
                    io.defineVariable(DatasetSpec.name(0), FLOAT64, Shape.global((long) length * ranks));
            Box mine = Box.of((long) length * comm.rank(), length);
            try (WriteEngine out = io.openWriter(context.dataset())) {
                out.beginStep();
                out.putDeferred(variable, mine, ProbeContext.filled(length, comm.rank()));
                out.endStep();
            }
            try (ReadEngine in = io.openReader(context.dataset())) {
                ProbeContext.expect(
                        in.get(in.variable(variable.name(), FLOAT64), Selection.box(mine))[length - 1], comm.rank());
            }
        });
        int cores = Runtime.getRuntime().availableProcessors();
        // Idle workers stay alive for some seconds, so they can still be counted.
        long workers = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("jadios-worker"))
                .count();
        return List.of(ProbeMeasurement.atMost("worker threads", (double) workers, cores));
    }

    /** Checks that each part of the first variable ends with its own number. */
    private static void expectNumberedParts(ProbeContext context, int step, int parts, long length) {
        try (ReadEngine in = context.io().openReader(context.dataset())) {
            Variable<double[]> variable = in.variable(DatasetSpec.name(0), FLOAT64);
            for (int i = 0; i < parts; i++) {
                ProbeContext.expect(
                        in.get(
                                        variable,
                                        Selection.box(Box.of((i + 1) * length - 1, 1))
                                                .atStep(step))[0],
                        i);
            }
        }
    }

    private static double bytesIn(ProbeContext context, String prefix) throws IOException {
        try (Stream<Path> files = Files.list(context.dataset())) {
            return files.filter(file -> file.getFileName().toString().startsWith(prefix))
                    .mapToDouble(file -> (double) file.toFile().length())
                    .sum();
        }
    }
}
