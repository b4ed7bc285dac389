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
import org.jadios.benchmarks.workload.Dataset;

/** Jobs on one rank whose cost is nearly all metadata. */
final class MetadataProbes {
    private static final int LENGTH = 16;
    private static final int GRID_COLUMNS = 25;
    private static final int GETS = 1000;

    private MetadataProbes() {}

    static List<Figure> steps(Lab lab, int steps) throws IOException {
        List<Figure> figures = new ArrayList<>();
        add(figures, "write", lab.writing(beforeClose -> writeSeries(lab, 1, steps, beforeClose)));
        add(
                figures,
                "open and read the last step",
                lab.reading(beforeClose -> readStep(lab, 1, steps - 1, beforeClose)));
        add(figures, "open and read all steps", lab.reading(beforeClose -> {
            try (ReadEngine in = lab.io().openReader(lab.dataset())) {
                Variable<double[]> variable = in.variable(Dataset.name(0), FLOAT64);
                for (int step = 0; step < steps; step++) {
                    Lab.expect(in.get(variable, Selection.all().atStep(step))[LENGTH - 1], step);
                }
                beforeClose.run();
            }
        }));
        return figures;
    }

    static List<Figure> variables(Lab lab, int variables) throws IOException {
        List<Figure> figures = new ArrayList<>();
        add(figures, "write", lab.writing(beforeClose -> writeSeries(lab, variables, 10, beforeClose)));
        add(
                figures,
                "open and read all of the last step",
                lab.reading(beforeClose -> readStep(lab, variables, 9, beforeClose)));
        return figures;
    }

    static List<Figure> blocks(Lab lab, int blocks) throws IOException {
        List<Figure> figures = new ArrayList<>();
        add(figures, "write", lab.writing(beforeClose -> writeGrid(lab, blocks, beforeClose)));
        Random random = new Random(1);
        add(figures, "open and read one small box", lab.reading(beforeClose -> {
            try (ReadEngine in = lab.io().openReader(lab.dataset())) {
                readCorner(in, blocks, random);
                beforeClose.run();
            }
        }));
        try (ReadEngine in = lab.io().openReader(lab.dataset())) {
            Lab.Cost cost = lab.reading(beforeClose -> {
                for (int i = 0; i < GETS; i++) {
                    readCorner(in, blocks, random);
                }
            });
            figures.add(Figure.flat("each further box, microseconds", cost.millis() * 1000 / GETS));
        }
        return figures;
    }

    private static void add(List<Figure> figures, String work, Lab.Cost cost) {
        figures.add(Figure.linear(work + ", ms", cost.millis()));
        figures.add(Figure.linear(work + ", MB held", cost.megabytes()));
    }

    private static void writeSeries(Lab lab, int count, int steps, Runnable beforeClose) {
        AdiosIO io = lab.io();
        List<Variable<double[]>> variables = IntStream.range(0, count)
                .mapToObj(i -> io.defineVariable(Dataset.name(i), FLOAT64, Shape.global(LENGTH)))
                .toList();
        double[] values = new double[LENGTH];
        try (WriteEngine out = io.openWriter(lab.dataset())) {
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

    private static void readStep(Lab lab, int count, int step, Runnable beforeClose) {
        try (ReadEngine in = lab.io().openReader(lab.dataset())) {
            for (int i = 0; i < count; i++) {
                double[] values = in.get(
                        in.variable(Dataset.name(i), FLOAT64), Selection.all().atStep(step));
                Lab.expect(values[LENGTH - 1], step * count + i);
            }
            beforeClose.run();
        }
    }

    private static void writeGrid(Lab lab, int blocks, Runnable beforeClose) {
        AdiosIO io = lab.io();
        Variable<double[]> grid =
                io.defineVariable("grid", FLOAT64, Shape.global(blocks / GRID_COLUMNS * 4L, GRID_COLUMNS * 4));
        long[] count = {4, 4};
        try (WriteEngine out = io.openWriter(lab.dataset())) {
            out.beginStep();
            for (int i = 0; i < blocks; i++) {
                out.put(
                        grid,
                        Box.of(new long[] {i / GRID_COLUMNS * 4L, i % GRID_COLUMNS * 4L}, count),
                        Lab.filled(LENGTH, i));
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
            Lab.expect(values[i], block);
        }
    }
}
