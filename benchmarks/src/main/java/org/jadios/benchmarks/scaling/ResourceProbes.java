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
import org.jadios.benchmarks.race.Linux;
import org.jadios.benchmarks.race.Samples;
import org.jadios.benchmarks.workload.Dataset;

/** What many ranks and large steps cost. */
final class ResourceProbes {
    private static final int LENGTH = 16;
    private static final int VARIABLES = 4;

    private ResourceProbes() {}

    /** The first half of the steps warm up. Each size does the same number of puts, and so warms up as far. */
    static List<Figure> ranks(Lab lab, int ranks) throws IOException {
        int steps = lab.quick() ? 4 : 60_000 / ranks;
        List<Double> millis = new ArrayList<>();
        double[] held = new double[1];
        ThreadRanks.run(ranks, comm -> {
            AdiosIO io = lab.io(comm);
            List<Variable<double[]>> variables = IntStream.range(0, VARIABLES)
                    .mapToObj(i -> io.defineVariable(Dataset.name(i), FLOAT64, Shape.global((long) LENGTH * ranks)))
                    .toList();
            Box mine = Box.of((long) LENGTH * comm.rank(), LENGTH);
            double[] values = Lab.filled(LENGTH, comm.rank());
            try (WriteEngine out = io.openWriter(lab.dataset())) {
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
                    held[0] = Lab.heldMegabytes();
                }
                comm.barrier();
            }
        });
        expectNumberedParts(lab, steps - 1, ranks, LENGTH);
        double rankSteps = (double) ranks * steps;
        return List.of(
                Figure.linear("ms per step", new Samples(millis).median()),
                Figure.linear("MB held", held[0]),
                Figure.flat("metadata bytes per rank and step", bytesIn(lab, "md.0") / rankSteps),
                Figure.plain("bytes in all files per rank and step, 512 being data", bytesIn(lab, "") / rankSteps));
    }

    /** The JVM is cold, so the figure includes loading and compiling the library. */
    static List<Figure> deferred(Lab lab, int megabytes) throws IOException {
        int parts = 4;
        int length = megabytes * (1_000_000 / Double.BYTES / parts);
        List<double[]> arrays =
                IntStream.range(0, parts).mapToObj(i -> Lab.filled(length, i)).toList();
        long pid = ProcessHandle.current().pid();
        long before = Linux.residentBytes(pid);
        AdiosIO io = lab.io();
        Variable<double[]> variable = io.defineVariable(Dataset.name(0), FLOAT64, Shape.global((long) parts * length));
        try (WriteEngine out = io.openWriter(lab.dataset())) {
            out.beginStep();
            for (int i = 0; i < parts; i++) {
                out.putDeferred(variable, Box.of((long) i * length, length), arrays.get(i));
            }
            out.endStep();
        }
        double added = (double) (Linux.peakResidentBytes(pid) - before) / 1e6;
        expectNumberedParts(lab, 0, parts, length);
        return List.of(Figure.atMost("peak resident MB beyond the caller's arrays", added, 64));
    }

    static List<Figure> threads(Lab lab, int ranks) {
        int length = 500_000;
        ThreadRanks.run(ranks, comm -> {
            AdiosIO io = lab.io(comm);
            Variable<double[]> variable =
                    io.defineVariable(Dataset.name(0), FLOAT64, Shape.global((long) length * ranks));
            Box mine = Box.of((long) length * comm.rank(), length);
            try (WriteEngine out = io.openWriter(lab.dataset())) {
                out.beginStep();
                out.putDeferred(variable, mine, Lab.filled(length, comm.rank()));
                out.endStep();
            }
            try (ReadEngine in = io.openReader(lab.dataset())) {
                Lab.expect(in.get(in.variable(variable.name(), FLOAT64), Selection.box(mine))[length - 1], comm.rank());
            }
        });
        int cores = Runtime.getRuntime().availableProcessors();
        // Idle workers live on for seconds.
        long workers = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("jadios-worker"))
                .count();
        return List.of(Figure.atMost("worker threads", (double) workers, cores));
    }

    /** Checks that each part of the first variable ends with its own number. */
    private static void expectNumberedParts(Lab lab, int step, int parts, long length) {
        try (ReadEngine in = lab.io().openReader(lab.dataset())) {
            Variable<double[]> variable = in.variable(Dataset.name(0), FLOAT64);
            for (int i = 0; i < parts; i++) {
                Lab.expect(
                        in.get(
                                        variable,
                                        Selection.box(Box.of((i + 1) * length - 1, 1))
                                                .atStep(step))[0],
                        i);
            }
        }
    }

    private static double bytesIn(Lab lab, String prefix) throws IOException {
        try (Stream<Path> files = Files.list(lab.dataset())) {
            return files.filter(file -> file.getFileName().toString().startsWith(prefix))
                    .mapToDouble(file -> (double) file.toFile().length())
                    .sum();
        }
    }
}
