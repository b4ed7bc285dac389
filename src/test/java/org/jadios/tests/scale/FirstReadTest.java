package org.jadios.tests.scale;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.ThreadRanks;
import org.jadios.Value;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A new JVM's first open and get stay short: they load few classes, and link no lambda, record method or pattern. */
@Timeout(120)
class FirstReadTest {
    @TempDir
    Path folder;

    /** Each class costs about a third of a millisecond. Raise a limit only for a gain that is worth that to every program. */
    @ParameterizedTest
    @CsvSource({"run.bp, BP5, 200", "run.h5, HDF5, 225"})
    void readingLoadsFewClassesAndLinksNothing(String file, String engine, int mostClasses) throws IOException {
        Path dataset = folder.resolve(file);
        AdiosIO io = Adios.create().declareIO("write");
        io.setParameter("Durability", "None");
        io.defineAttribute("unit", "K");
        Variable<double[]> field = io.defineVariable("T", DataType.FLOAT64, Shape.global(2, 50_000));
        Value<Integer> cycle = io.defineValue("cycle", DataType.INT32);
        double[] row = new double[50_000];
        Arrays.fill(row, 1.5);
        try (WriteEngine out = io.openWriter(dataset)) {
            for (int step = 0; step < 3; step++) {
                out.beginStep();
                out.put(field, Box.of(new long[] {1, 0}, new long[] {1, 50_000}), row);
                out.put(field, Box.of(new long[] {0, 0}, new long[] {1, 50_000}), row);
                out.put(cycle, 10 * step);
                out.endStep();
            }
        }

        Path log = folder.resolve("classes.log");
        String printed = Command.run(
                        Tools.java(Script.class, "-Xlog:class+load:file=" + log + ":none"), dataset, engine)
                .checkedOut();
        assertThat(printed.strip()).isEqualTo("2 variables, 50000 columns, 1.5 K in cycle 20");
        // The made-up format of the core's tests is no part of the library.
        List<String> loaded = Files.readAllLines(log).stream()
                .filter(line -> !line.contains("Postcard"))
                .map(line -> line.substring(0, line.indexOf(' ')))
                .dropWhile(name -> !name.equals(Adios.class.getName()))
                .toList();
        assertThat(loaded.stream().filter(name -> name.startsWith("org.jadios.")))
                .hasSizeBetween(50, mostClasses);
        // The JDK's own lambdas and streams, as in ServiceLoader, come ready from its archive of classes.
        assertThat(loaded.stream().filter(name -> name.startsWith("org.jadios.") && name.contains("$$Lambda")))
                .isEmpty();
        assertThat(Stream.of(
                                "java.lang.runtime.ObjectMethods",
                                "java.lang.invoke.StringConcatFactory",
                                "java.util.regex.Pattern",
                                "java.util.Formatter",
                                "java.text.Normalizer")
                        .filter(loaded::contains))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"run.bp", "run.h5"})
    void aRestartOnSeveralRanksLinksNoRecordMethod(String file) throws IOException {
        Path dataset = folder.resolve(file);
        AdiosIO io = Adios.create().declareIO("write");
        Variable<double[]> field = io.defineVariable("T", DataType.FLOAT64, Shape.global(2));
        try (WriteEngine out = io.openWriter(dataset)) {
            out.beginStep();
            out.put(field, new double[] {1.5, 1.5});
            out.endStep();
        }
        Path log = folder.resolve("classes.log");
        String printed = Command.run(Tools.java(Restart.class, "-Xlog:class+load:file=" + log + ":none"), dataset)
                .checkedOut();
        assertThat(printed.lines()).containsExactly("1.5", "1.5");
        assertThat(Files.readString(log)).contains("Catalog").doesNotContain("java.lang.runtime.ObjectMethods ");
    }

    /** Two ranks read their shares. */
    static final class Restart {
        private Restart() {}

        public static void main(String[] args) {
            ThreadRanks.run(2, comm -> {
                try (ReadEngine in = Adios.create(comm).declareIO("restart").openReader(Path.of(args[0]))) {
                    in.loadStep(0);
                    System.out.println(in.get(in.variable("T", DataType.FLOAT64), Selection.share(comm))[0]);
                }
            });
        }
    }

    /** What an analysis script does first. */
    static final class Script {
        private Script() {}

        @SuppressWarnings("UnnecessaryStringBuilder") // Tests are compiled with linked concatenation.
        public static void main(String[] args) {
            AdiosIO io = Adios.create().declareIO("read");
            io.setEngine(args[1]);
            io.setParameter("Threads", "2");
            try (ReadEngine in = io.openReader(Path.of(args[0]))) {
                Variable<double[]> field = in.variable("T", DataType.FLOAT64);
                double[] all = in.get(field, Selection.all().atLastStep());
                in.get(
                        field,
                        Selection.box(Box.of(new long[] {0, 7}, new long[] {2, 3}))
                                .overSteps(0, 3));
                System.out.println(new StringBuilder()
                        .append(in.variables().size())
                        .append(" variables, ")
                        .append(in.shape(field, 2)[1])
                        .append(" columns, ")
                        .append(all[99_999])
                        .append(' ')
                        .append(in.attribute("unit").value(DataType.STRING))
                        .append(" in cycle ")
                        .append(in.get(in.value("cycle", DataType.INT32), 2)));
            }
        }
    }
}
