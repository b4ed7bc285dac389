package org.jadios.tests.releases;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.Shape;
import org.jadios.Variable;
import org.jadios.WriteEngine;

/**
 * The content of the datasets with what releases from 2.0.0 on can store beyond {@link Fixture}: arrays of strings, zfp, and
 * the flags of blocks. What is here must never change.
 */
public final class StringsAndZfpFixture {
    static final List<String> NAMES = List.of("strings-zfp.bp", "strings-zfp.h5");
    static final List<String> STRINGS = List.of("nörth", "", "south ");
    static final double ACCURACY = 0.001;

    private StringsAndZfpFixture() {}

    /** Writes the datasets into the folder that the argument names. */
    public static void main(String[] args) {
        for (String name : NAMES) {
            AdiosIO io = Adios.create().declareIO("fixture");
            io.addOperation("lossy", "zfp", Map.of("accuracy", Double.toString(ACCURACY)));
            Variable<double[]> gaps = io.defineVariable("gaps", DataType.FLOAT64, Shape.global(4));
            try (WriteEngine out = io.openWriter(Path.of(args[0], name))) {
                out.beginStep();
                out.put(io.defineVariable("strings", DataType.STRING, Shape.global(3)), STRINGS.toArray(String[]::new));
                out.put(io.defineVariable("lossy", DataType.FLOAT64, Shape.global(20, 30)), wave());
                out.put(gaps, Box.of(0, 2), new double[] {1, 2});
                out.put(gaps, Box.of(2, 2), new double[] {3, Double.NaN});
                out.endStep();
            }
        }
    }

    static double[] wave() {
        return IntStream.range(0, 600)
                .mapToDouble(i -> StrictMath.sin(0.01 * i))
                .toArray();
    }
}
