package org.jadios.tests.scale;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.Shape;
import org.jadios.Value;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A new JVM's first write loads few classes, and starts up none of the JDK's costly machinery. */
class FirstWriteTest {
    private static final String START = "The write starts";
    private static final String END = "The write has ended";

    private static final List<String> COSTLY = List.of(
            "$$Lambda",
            "java.lang.invoke.LambdaForm$",
            "java.lang.invoke.StringConcatFactory",
            "java.lang.runtime.ObjectMethods",
            "java.util.regex.",
            "java.util.stream.");

    @ParameterizedTest
    @CsvSource({"run.bp, 140", "run.h5, 175"})
    void createsAndReplacesADataset(String name, int mostClasses, @TempDir Path dir) {
        for (String round : List.of("creating", "replacing")) {
            String out = Command.run(Tools.java(Program.class, "-Xlog:class+load"), dir.resolve(name))
                    .checkedOut();
            List<String> loaded =
                    out.substring(out.indexOf(START), out.indexOf(END)).lines().toList();
            assertThat(loaded.stream()
                            .filter(line -> COSTLY.stream().anyMatch(line::contains))
                            .map(line -> line.split(" ", -1)[1]))
                    .as(round)
                    .isEmpty();
            assertThat(loaded.stream()
                            .filter(line -> line.contains("] org.jadios."))
                            .count())
                    .as(round)
                    .isBetween(50L, (long) mostClasses);
            assertThat(Adios.read(dir.resolve(name), "small", DataType.INT32)).containsExactly(1, 2, 1, 2);
        }
    }

    /** Writes with the defaults what most programs do: large and small arrays, a value and attributes. */
    static final class Program {
        private Program() {}

        public static void main(String[] args) {
            double[] field = new double[200_000];
            AdiosIO io = Adios.create().declareIO("first");
            Variable<double[]> large = io.defineVariable("large", DataType.FLOAT64, Shape.global(field.length));
            Variable<int[]> small = io.defineVariable("small", DataType.INT32, Shape.global(4));
            Value<Double> time = io.defineValue("time", DataType.FLOAT64);
            io.defineAttribute("large/unit", DataType.STRING, "K");
            io.defineAttribute("version", DataType.INT32, 3);
            System.out.println(START);
            try (WriteEngine out = io.openWriter(Path.of(args[0]))) {
                for (int step = 0; step < 3; step++) {
                    out.beginStep();
                    out.putDeferred(large, field);
                    out.put(small, Box.of(0, 2), new int[] {1, 2});
                    out.putDeferred(small, Box.of(2, 2), new int[] {1, 2});
                    out.put(time, 0.5 * step);
                    out.endStep();
                }
            }
            System.out.println(END);
        }
    }
}
