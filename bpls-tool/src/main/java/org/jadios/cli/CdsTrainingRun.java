package org.jadios.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.DataType;
import org.jadios.Shape;
import org.jadios.Value;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.cli.bpls.Bpls;
import org.jadios.cli.jadios.Jadios;
import org.jadios.cli.text.Console;

/**
 * Runs the commands on a temporary dataset, so that bin/launcher.sh can record which classes they load. The JVM's class
 * data sharing (CDS) then makes later runs start faster.
 */
public final class CdsTrainingRun {
    private CdsTrainingRun() {}

    /** Takes no arguments. */
    public static void main(String[] unused) throws IOException {
        Path folder = Files.createTempDirectory("jadios");
        try {
            Path dataset = folder.resolve("rehearsal.bp");
            write(dataset);
            Console console = Console.ofProcess("bpls");
            for (String option : new String[] {"-lav", "-ad", "-ldD", "-t", "--json"}) {
                Bpls.run(console, option, dataset.toString(), "*");
            }
            Jadios.run(console, "dump", dataset.toString());
            Jadios.run(console, "plot", dataset.toString(), "field");
        } finally {
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }

    private static void write(Path dataset) {
        AdiosIO io = Adios.create().declareIO("rehearsal");
        io.defineAttribute("unit", "K");
        Variable<double[]> field = io.defineVariable("field", DataType.FLOAT64, Shape.global(2, 2));
        Variable<int[]> cells = io.defineVariable("cells", DataType.INT32, Shape.local());
        Value<Double> time = io.defineValue("time", DataType.FLOAT64);
        try (WriteEngine out = io.openWriter(dataset)) {
            for (int step = 0; step < 2; step++) {
                out.beginStep();
                out.put(field, new double[] {0.1, 2, 3, 4});
                out.put(cells, new int[] {step});
                out.put(time, 0.5 * step);
                out.endStep();
            }
        }
    }
}
