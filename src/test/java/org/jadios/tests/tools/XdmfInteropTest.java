package org.jadios.tests.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.cli.testing.Cli.ok;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.DataType;
import org.jadios.Shape;
import org.jadios.Value;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.cli.testing.Samples;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** VTK's reader, which is ParaView's, finds the right points and values through what {@code jadios xdmf} writes. */
@Tag("slow")
class XdmfInteropTest {
    @TempDir
    static Path foreign;

    @TempDir
    Path dir;

    @BeforeAll
    static void writeForeignFiles() {
        Command.run(Tools.installed("xarray", "python"), script("write_for_xdmf.py"), foreign)
                .checkedOut();
    }

    private static Path script(String name) {
        return Tools.root().resolve("src/test/resources/tools").resolve(name);
    }

    /** Returns what VTK finds, with the output in another folder than the dataset. */
    private String seenByVtk(Path dataset) throws IOException {
        Path xdmf = Files.createDirectory(dir.resolve("views")).resolve("view.xdmf");
        ok("xdmf", dataset, "-o", xdmf);
        Command.Result result = Command.run(Tools.installed("vtk", "python"), script("read_xdmf.py"), xdmf);
        assertThat(result.err()).isEmpty();
        return result.checkedOut();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a <run> & é.h5", "run.nc", "run_%T.h5"})
    void fieldsOverTime(String name) throws IOException {
        AdiosIO io = Adios.create().declareIO("sim");
        Variable<float[]> t = io.defineVariable("T <K>", DataType.FLOAT32, Shape.global(2, 3));
        Variable<double[]> x = io.defineVariable("x", DataType.FLOAT64, Shape.global(3));
        Variable<double[]> v = io.defineVariable("v", DataType.FLOAT64, Shape.global(2, 1, 1, 3));
        Value<Double> time = io.defineValue("time", DataType.FLOAT64);
        io.defineArrayAttribute("T <K>/_ARRAY_DIMENSIONS", DataType.STRING, new String[] {"y", "x"});
        io.addOperation("v", "blosc", Map.of("compressor", "zlib"));
        try (WriteEngine out = io.openWriter(dir.resolve(name))) {
            for (int step = 0; step < 2; step++) {
                out.beginStep();
                out.put(t, new float[] {1, 2, 3, 4, 5, step});
                out.put(x, new double[] {0, 0.5, 2});
                out.put(v, new double[] {step, 7, 8, 9, 10, 11});
                out.put(time, 0.25 + step);
                out.endStep();
            }
        }
        String step = """
                time %1$d.25
                mesh 0 0 0, 0.5 0 0, 2 0 0, 0 1 0, 0.5 1 0, 2 1 0
                  T <K> = 1 2 3 4 5 %1$d
                mesh 0 0 0, 0 0 1
                  v = %1$d 7 8 9 10 11
                """;
        assertThat(seenByVtk(dir.resolve(name))).isEqualTo(step.formatted(0) + step.formatted(1));
    }

    @Test
    void particlesWhoseNumberChanges() throws IOException {
        AdiosIO io = Adios.create().declareIO("sim");
        Variable<double[]> position = io.defineVariable("e/position", DataType.FLOAT64, Shape.joinedRows(3));
        Variable<long[]> id = io.defineVariable("e/id", DataType.UINT64, Shape.joinedRows());
        Variable<float[]> x = io.defineVariable("ion/x", DataType.FLOAT32, Shape.joinedRows());
        Variable<float[]> y = io.defineVariable("ion/y", DataType.FLOAT32, Shape.joinedRows());
        Variable<float[]> v = io.defineVariable("ion/v", DataType.FLOAT32, Shape.joinedRows(3));
        try (WriteEngine out = io.openWriter(dir.resolve("run.h5"))) {
            for (int step = 0; step < 2; step++) {
                out.beginStep();
                out.put(position, step == 0 ? new double[] {1, 2, 3} : new double[] {4, 5, 6, 7, 8, 9});
                out.put(id, step == 0 ? new long[] {1} : new long[] {2, 5_000_000_000L});
                out.put(x, step == 0 ? new float[0] : new float[] {-1});
                out.put(y, step == 0 ? new float[0] : new float[] {-2});
                out.put(v, step == 0 ? new float[0] : new float[] {3, 2, 1});
                out.endStep();
            }
        }
        assertThat(seenByVtk(dir.resolve("run.h5"))).isEqualTo("""
                time 0
                particles 1 2 3
                  e/id = 1
                time 1
                particles 4 5 6, 7 8 9
                  e/id = 2 5000000000
                particles -1 -2 0
                  ion/v = 3 2 1
                """);
    }

    @Test
    void theExtremesOfEveryIntegerType() throws IOException {
        Path file = Samples.write(dir.resolve("types.h5"), (io, out) -> {
            Shape two = Shape.global(2);
            out.put(io.defineVariable("a", DataType.INT8, two), new byte[] {-128, 127});
            out.put(io.defineVariable("b", DataType.UINT8, two), new byte[] {0, -1});
            out.put(io.defineVariable("c", DataType.INT16, two), new short[] {-32768, 32767});
            out.put(io.defineVariable("d", DataType.UINT16, two), new short[] {0, -1});
            out.put(io.defineVariable("e", DataType.INT32, two), new int[] {Integer.MIN_VALUE, Integer.MAX_VALUE});
            out.put(io.defineVariable("f", DataType.UINT32, two), new int[] {0, -1});
            out.put(io.defineVariable("g", DataType.INT64, two), new long[] {Long.MIN_VALUE, 1});
            out.put(io.defineVariable("h", DataType.UINT64, two), new long[] {0, -1});
            out.put(io.defineVariable("i", DataType.LONG_DOUBLE, two), new double[] {-0.5, 1e300});
        });
        assertThat(seenByVtk(file)).isEqualTo("""
                time 0
                mesh 0 0 0, 1 0 0
                  a = -128 127
                  b = 0 255
                  c = -32768 32767
                  d = 0 65535
                  e = -2147483648 2147483647
                  f = 0 4294967295
                  g = -9.22337203685e+18 1
                  h = 0 1.84467440737e+19
                  i = -0.5 1e+300
                """);
    }

    @Test
    void netcdfWithCoordinatesPackingAndMissingValues() throws IOException {
        assertThat(seenByVtk(foreign.resolve("ocean.nc"))).isEqualTo("""
                time 6
                mesh 5 -10 0, 7 -10 0, 5 40 0, 7 40 0
                  depth = 1 2 3 4
                  sst = 280 nan 281.5 282
                  wind = 0 nan 1.5 2
                time 12
                mesh 5 -10 0, 7 -10 0, 5 40 0, 7 40 0
                  depth = 1 2 3 4
                  sst = 290 291 nan 270
                  wind = 10 11 nan -10
                """);
    }

    @ParameterizedTest
    @ValueSource(strings = {"group.h5", "d_%T.h5"})
    void openPmdInSiUnits(String name) throws IOException {
        assertThat(seenByVtk(foreign.resolve(name))).isEqualTo("""
                time 20
                mesh 1 10 0, 3 10 0, 1 11 0, 3 11 0
                  E/y = 1000 2000 3000 20000
                particles 10.25 -19.25 0, 20.5 -19 0
                  momentum/x = -5e-22 6e-22
                time 100
                mesh 1 50 0, 3 50 0, 1 51 0, 3 51 0
                  E/y = 1000 2000 3000 100000
                particles 10.25 -99.25 0, 20.5 -99 0
                  momentum/x = -5e-22 6e-22
                """);
    }
}
