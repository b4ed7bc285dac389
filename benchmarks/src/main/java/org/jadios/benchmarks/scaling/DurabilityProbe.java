package org.jadios.benchmarks.scaling;

import static org.jadios.DataType.FLOAT64;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jadios.AdiosIO;
import org.jadios.Shape;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.benchmarks.comparison.BenchmarkFiles;
import org.jadios.benchmarks.comparison.Measurements;

/** Measures what the default's syncs cost a simulation that computes between its steps, beside {@code Durability=None}. */
final class DurabilityProbe {
    private DurabilityProbe() {}

    /** The milliseconds that one run spent in its calls. */
    private record Times(double perStep, double close) {}

    /** The two settings take turns. The first turn warms up, and is not counted. */
    static List<ProbeMeasurement> run(ProbeContext context, int megabytes) throws IOException {
        double[] field = new double[megabytes * (1_000_000 / Double.BYTES)];
        List<Times> none = new ArrayList<>();
        List<Times> byDefault = new ArrayList<>();
        for (int turn = 0; turn <= (context.quick() ? 1 : 5); turn++) {
            Times unsynced = simulate(context, field, true);
            Times synced = simulate(context, field, false);
            if (turn > 0) {
                none.add(unsynced);
                byDefault.add(synced);
            }
        }
        return List.of(
                ProbeMeasurement.plain("ms in put and endStep, Durability=None", median(none, Times::perStep)),
                ProbeMeasurement.plain("ms in put and endStep, default", median(byDefault, Times::perStep)),
                ProbeMeasurement.atMost(
                        "default over None", median(byDefault, Times::perStep) / median(none, Times::perStep), 1.2),
                ProbeMeasurement.plain("ms in close, Durability=None", median(none, Times::close)),
                ProbeMeasurement.plain("ms in close, default", median(byDefault, Times::close)));
    }

    private static double median(List<Times> runs, Function<Times, Double> figure) {
        return new Measurements(runs.stream().map(figure).toList()).median();
    }

    private static Times simulate(ProbeContext context, double[] field, boolean scratch) throws IOException {
        BenchmarkFiles.delete(context.dataset());
        int steps = 4;
        AdiosIO io = context.io();
        if (scratch) {
            io.setParameter("Durability", "None");
        }
        Variable<double[]> variable = io.defineVariable("T", FLOAT64, Shape.global(field.length));
        long inSteps = 0;
        long closing;
        try (WriteEngine out = io.openWriter(context.dataset())) {
            for (int step = 0; step < steps; step++) {
                long start = System.nanoTime();
                out.beginStep();
                out.put(variable, field);
                out.endStep();
                inSteps += System.nanoTime() - start;
                compute(field, Duration.ofMillis(context.quick() ? 20 : 2000));
            }
            closing = System.nanoTime();
        }
        return new Times((double) inSteps / 1e6 / steps, (double) (System.nanoTime() - closing) / 1e6);
    }

    private static void compute(double[] field, Duration time) {
        for (long start = System.nanoTime(); System.nanoTime() - start < time.toNanos(); ) {
            for (int i = 0; i < field.length; i++) {
                field[i] = 0.5 * field[i] + (i & 1023);
            }
        }
    }
}
