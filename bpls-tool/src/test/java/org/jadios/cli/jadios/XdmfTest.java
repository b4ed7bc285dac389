package org.jadios.cli.jadios;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.cli.testing.Cli.error;
import static org.jadios.cli.testing.Cli.names;
import static org.jadios.cli.testing.Cli.ok;
import static org.jadios.cli.testing.Cli.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.DataType;
import org.jadios.Shape;
import org.jadios.Value;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.cli.testing.Cli;
import org.jadios.cli.testing.Samples;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The choices, warnings and errors of {@code jadios xdmf}. {@code XdmfInteropTest} has VTK read its output. */
class XdmfTest {
    @TempDir
    Path dir;

    private Path timed(String name, double... times) {
        AdiosIO io = Adios.create().declareIO("sim");
        Value<Double> time = io.defineValue("time", DataType.FLOAT64);
        List<Variable<double[]>> arrays = List.of(
                io.defineVariable("a", DataType.FLOAT64, Shape.global(2)),
                io.defineVariable("b", DataType.FLOAT64, Shape.global(2)),
                io.defineVariable("c", DataType.FLOAT64, Shape.global(2)));
        try (WriteEngine out = io.openWriter(dir.resolve(name))) {
            for (double at : times) {
                out.beginStep();
                out.put(time, at);
                arrays.forEach(array -> out.put(array, new double[2]));
                out.endStep();
            }
        }
        return dir.resolve(name);
    }

    private List<String> found(String regex) throws IOException {
        return Pattern.compile(regex)
                .matcher(Files.readString(dir.resolve("sim.xdmf")))
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    @Test
    void takesTheChosenStepsVariablesAndPositions() throws IOException {
        Path file = timed("sim.h5", 1, 2, 3);
        assertThat(ok("xdmf", file, "-t", "1:", "-v", "b")).contains("sim.xdmf: 2 time steps");
        assertThat(found(">(sim.h5:.*)<")).containsExactly("sim.h5:/Step1/b", "sim.h5:/Step2/b");
        ok("xdmf", file, "-t", 0, "--position", "c, a");
        assertThat(found("TopologyType=\"(\\w+)")).containsExactly("Polyvertex");
        assertThat(found(">sim.h5:/Step0/(.*)<")).containsExactly("c", "a", "c", "b");
    }

    @Test
    void timesThatParaViewWouldMixAreReplaced() throws IOException {
        assertThat(run("xdmf", timed("sim.h5", 5, 7, 7)).err()).contains("shown by their numbers");
        assertThat(found("Time Value=\"(.*)\"")).containsExactly("0.0", "1.0", "2.0");
        assertThat(run("xdmf", timed("sim.h5", 0, 5e-8)).err()).contains("in units of 1e-9");
        assertThat(found("Time Value=\"(.*)\"")).containsExactly("0.0", "50.0");
    }

    @Test
    void namesWhatItLeavesOut() throws IOException {
        Path file = Samples.write(dir.resolve("sim.h5"), (io, out) -> {
            out.put(io.defineVariable("T", DataType.FLOAT64, Shape.global(2)), new double[2]);
            out.put(io.defineVariable("a:b", DataType.FLOAT64, Shape.global(2)), new double[2]);
            out.put(io.defineVariable("psi", DataType.COMPLEX128, Shape.global(1)), new double[2]);
            out.put(io.defineVariable("f", DataType.FLOAT64, Shape.global(1, 1, 1, 2)), new double[2]);
        });
        Cli.Result result = run("xdmf", file);
        result.checkedOut();
        assertThat(result.err()).hasLineCount(3).contains(": a:b\n", ": psi\n", ": f\n");
        assertThat(found("Attribute Name=\"(\\w+)")).containsExactly("T");
        assertThat(run("xdmf", file, "-v", "T").err()).isEmpty();
    }

    @Test
    void refusesWhatParaViewCouldNotOpen() throws IOException {
        Path file = timed("sim.h5", 1);
        assertThat(error("xdmf", timed("sim.bp", 1))).contains("is BP5", "jadios convert");
        assertThat(error("xdmf", timed("12:30.h5", 1))).contains("12:30.h5", "rename it");
        assertThat(error("xdmf", file, "-o", dir.resolve("notes.txt"))).contains("must end in .xdmf");
        assertThat(error("xdmf", file, "--position", "a")).contains("--position a names neither");
        assertThat(error("xdmf", file, "--time", "t")).contains("--time t names neither");
        assertThat(error("xdmf", file, "-v", "time")).contains("no fields or particles");
        assertThat(error("xdmf", file, "-P", "SelectSteps=0")).contains("use --steps");
        assertThat(names(dir)).containsExactly("12:30.h5", "sim.bp", "sim.h5");
    }
}
