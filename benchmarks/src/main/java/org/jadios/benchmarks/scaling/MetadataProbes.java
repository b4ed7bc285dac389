package org.jadios.benchmarks.scaling;

import static org.jadios.DataType.FLOAT64;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.benchmarks.workload.DatasetSpec;

/** The scaling probes for many steps, variables or blocks: jobs on one rank whose cost is nearly all metadata. */
final class MetadataProbes {
    private static final int LENGTH = 16;
    private static final int GRID_COLUMNS = 25;
    private static final int GETS = 1000;

    private MetadataProbes() {}

    static List<ProbeMeasurement> steps(ProbeContext context, int steps) throws IOException {
        List<ProbeMeasurement> figures = new ArrayList<>();
        add(figures, "write", context.writing(beforeClose -> writeSeries(context, 1, steps, beforeClose)));
        add(
                figures,
                "open and read the last step",
                context.reading(beforeClose -> readStep(context, 1, steps - 1, beforeClose)));
        add(figures, "open and read all steps", context.reading(beforeClose -> {
            try (ReadEngine in = context.io().openReader(context.dataset())) {
                Variable<double[]> variable = in.variable(DatasetSpec.name(0), FLOAT64);
                for (int step = 0; step < steps; step++) {
                    ProbeContext.expect(in.get(variable, Selection.all().atStep(step))[LENGTH - 1], step);
                }
                beforeClose.run();
            }
        }));
        return figures;
    }

    static List<ProbeMeasurement> variables(ProbeContext context, int variables) throws IOException {
        List<ProbeMeasurement> figures = new ArrayList<>();
        add(figures, "write", context.writing(beforeClose -> writeSeries(context, variables, 10, beforeClose)));
        add(
                figures,
                "open and read all of the last step",
                context.reading(beforeClose -> readStep(context, variables, 9, beforeClose)));
        return figures;
    }

    static List<ProbeMeasurement> blocks(ProbeContext context, int blocks) throws IOException {
        List<ProbeMeasurement> figures = new ArrayList<>();
        add(figures, "write", context.writing(beforeClose -> writeGrid(context, blocks, beforeClose)));
        Random random = new Random(1);
        add(figures, "open and read one small box", context.reading(beforeClose -> {
            try (ReadEngine in = context.io().openReader(context.dataset())) {
                readCorner(in, blocks, random);
                beforeClose.run();
            }
        }));
        try (ReadEngine in = context.io().openReader(context.dataset())) {
            ProbeContext.Cost cost = context.reading(beforeClose -> {
                for (int i = 0; i < GETS; i++) {
                    readCorner(in, blocks, random);
                }
            });
            figures.add(ProbeMeasurement.flat("each further box, microseconds", cost.millis() * 1000 / GETS));
        }
        return figures;
    }

    private static void add(List<ProbeMeasurement> figures, String work, ProbeContext.Cost cost) {
        figures.add(ProbeMeasurement.linear(work + ", ms", cost.millis()));
        figures.add(ProbeMeasurement.linear(work + ", MB held", cost.megabytes()));
    }

    private static void writeSeries(ProbeContext context, int count, int steps, Runnable beforeClose) {
        AdiosIO io = context.io();
        List<Variable<double[]>> variables = IntStream.range(0, count)
                .mapToObj(i -> io.defineVariable(DatasetSpec.name(i), FLOAT64, Shape.global(LENGTH)))
                .toList();
        double[] values = new double[LENGTH];
        try (WriteEngine out = io.openWriter(context.dataset())) {
            for (int step = 0; step < steps; step++) {
                out.beginStep();
                for (int i = 0; i < count; i++) {
                    Arrays.fill(values, step * count + i);
                    out.put(variables.get(i), values);
                }
                out.endStep();
            }
            beforeClose.run();
        }
    }

    private static void readStep(ProbeContext context, int count, int step, Runnable beforeClose) {
        try (ReadEngine in = context.io().openReader(context.dataset())) {
            for (int i = 0; i < count; i++) {
                double[] values = in.get(
                        in.variable(DatasetSpec.name(i), FLOAT64),
                        Selection.all().atStep(step));
                ProbeContext.expect(values[LENGTH - 1], step * count + i);
            }
            beforeClose.run();
        }
    }

    private static void writeGrid(ProbeContext context, int blocks, Runnable beforeClose) {
        AdiosIO io = context.io();
        Variable<double[]> grid =
                io.defineVariable("grid", FLOAT64, Shape.global(blocks / GRID_COLUMNS * 4L, GRID_COLUMNS * 4));
        long[] count = {4, 4};
        try (WriteEngine out = io.openWriter(context.dataset())) {
            out.beginStep();
            for (int i = 0; i < blocks; i++) {
                out.put(
                        grid,
                        Box.of(new long[] {i / GRID_COLUMNS * 4L, i % GRID_COLUMNS * 4L}, count),
                        ProbeContext.filled(LENGTH, i));
            }
            out.endStep();
            beforeClose.run();
        }
    }

    /** Reads the 2x2 elements at a point where four blocks meet. */
    private static void readCorner(ReadEngine in, int blocks, Random random) {
        int row = random.nextInt(blocks / GRID_COLUMNS - 1);
        int column = random.nextInt(GRID_COLUMNS - 1);
        Box box = Box.of(new long[] {4L * row + 3, 4L * column + 3}, new long[] {2, 2});
        double[] values =
                in.get(in.variable("grid", FLOAT64), Selection.box(box).atStep(0));
        for (int i = 0; i < values.length; i++) {
            int block = (row + i / 2) * GRID_COLUMNS + column + i % 2;
            ProbeContext.expect(values[i], block);
        }
    }
}
