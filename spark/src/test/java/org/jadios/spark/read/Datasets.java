package org.jadios.spark.read;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.Shape;
import org.jadios.Variable;
import org.jadios.WriteEngine;

/** Writes the datasets of the tests, and shows results. */
final class Datasets {
    private Datasets() {}

    /** Writes a dataset of one step. */
    static String write(Path dataset, BiConsumer<AdiosIO, WriteEngine> step) {
        return write(dataset, step, io -> {});
    }

    static String write(Path dataset, BiConsumer<AdiosIO, WriteEngine> step, Consumer<AdiosIO> beforeOpen) {
        AdiosIO io = Adios.create().declareIO("test");
        beforeOpen.accept(io);
        try (WriteEngine out = io.openWriter(dataset)) {
            out.beginStep();
            step.accept(io, out);
            out.endStep();
        }
        return dataset.toString();
    }

    static <A> void put(AdiosIO io, WriteEngine out, String name, DataType<A, ?> type, A elements, long... shape) {
        out.put(io.defineVariable(name, type, Shape.global(shape)), Box.ofCount(shape), elements);
    }

    /** Writes {@code x}, which counts from 0 through all blocks and steps, and {@code y}, which is its negative. */
    static String ramp(Path dataset, int steps, int blocks, int perBlock, String... parameters) {
        AdiosIO io = Adios.create().declareIO("test");
        io.setParameter("Durability", "None");
        for (int i = 0; i < parameters.length; i += 2) {
            io.setParameter(parameters[i], parameters[i + 1]);
        }
        Variable<double[]> x = io.defineVariable("x", DataType.FLOAT64, Shape.joinedRows());
        Variable<long[]> y = io.defineVariable("y", DataType.INT64, Shape.joinedRows());
        double[] xs = new double[perBlock];
        long[] ys = new long[perBlock];
        try (WriteEngine out = io.openWriter(dataset)) {
            for (long step = 0; step < steps; step++) {
                out.beginStep(100 * step);
                for (int block = 0; block < blocks; block++) {
                    long first = (step * blocks + block) * perBlock;
                    Arrays.setAll(xs, i -> (double) (first + i));
                    Arrays.setAll(ys, i -> -first - i);
                    out.put(x, xs);
                    out.put(y, ys);
                }
                out.endStep();
            }
        }
        return dataset.toString();
    }

    /** Returns each row as its values between blanks. */
    static List<String> rows(Dataset<Row> result) {
        return result.collectAsList().stream()
                .map(row -> row.mkString(" ").replace("ArraySeq", ""))
                .toList();
    }
}
