package org.jadios.tests.hdf5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jadios.DataType.FLOAT32;
import static org.jadios.DataType.FLOAT64;
import static org.jadios.DataType.INT16;
import static org.jadios.DataType.INT32;
import static org.jadios.DataType.INT64;
import static org.jadios.DataType.STRING;

import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.Value;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.cli.jadios.Jadios;
import org.jadios.examples.Example;
import org.jadios.tests.steps.Series;
import org.jadios.tests.steps.Steps;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** xarray, netCDF and openPMD-api read the Plain and NetCDF layouts, and we read on after they have changed a file. */
@Tag("slow")
class LayoutsTest {
    @TempDir
    Path dir;

    private static String python(String program, Object... arguments) {
        return Command.run(
                        Tools.installed("xarray", "python"),
                        List.of("-W", "error", "-X", "utf8", "-c", program),
                        List.of(arguments))
                .checkedOut()
                .strip();
    }

    private static void jadios(Object... arguments) {
        Command.run(Tools.java(Jadios.class), List.of(arguments)).checkedOut();
    }

    @Test
    void xarrayShowsTheHeatExampleAndItsConversion() {
        for (String name : List.of("heat.nc", "heat.bp")) {
            Command.run(
                            Tools.java(Example.class),
                            "heat",
                            "--out",
                            dir.resolve(name),
                            "--steps",
                            3,
                            "--rows",
                            64,
                            "--columns",
                            64)
                    .checkedOut();
        }
        jadios("convert", dir.resolve("heat.bp"), dir.resolve("copy.nc"), "--compress", "zlib");
        jadios("diff", dir.resolve("heat.bp"), dir.resolve("copy.nc"));
        assertThat(python("""
                import sys, xarray
                for engine in ("netcdf4", "h5netcdf"):
                    with xarray.open_dataset(sys.argv[1], engine=engine) as a, xarray.open_dataset(sys.argv[2], engine=engine) as b:
                        print(a["T"].dims, a["T"].attrs, a["iteration"].values, a.identical(b), float(a["T"].max()) > 0)
                """, dir.resolve("heat.nc"), dir.resolve("copy.nc")).lines())
                .containsExactlyElementsOf(
                        Collections.nCopies(2, "('time', 'y', 'x') {'unit': 'K'} [10 20 30] True True"));
    }

    @Test
    void coordinatesStringsAndGroupsAreNetcdfs() {
        Path file = dir.resolve("grid.nc");
        AdiosIO io = Steps.io("");
        Variable<float[]> t = io.defineVariable("T", FLOAT32, Shape.global(2, 2));
        Value<Double> time = io.defineValue("time", FLOAT64);
        Value<String> note = io.defineValue("note", STRING);
        io.defineArrayAttribute("T/_ARRAY_DIMENSIONS", STRING, new String[] {"y", "x"});
        io.defineAttribute("time/units", "days since 2000-01-01");
        io.defineAttribute("y/units", "°N");
        io.defineAttribute("title", "square");
        try (WriteEngine out = io.openWriter(file)) {
            for (int step = 0; step < 2; step++) {
                out.beginStep();
                out.put(t, new float[] {1, 2, 3, 4 + step});
                out.put(time, 1.0 + step);
                out.put(note, "é".repeat(1 + step));
                if (step == 0) {
                    out.put(io.defineVariable("x", INT32, Shape.global(2)), new int[] {10, 20});
                } else {
                    out.put(io.defineVariable("y", FLOAT64, Shape.global(2)), new double[] {-5, 5});
                    out.put(io.defineVariable("e/n", INT16, Shape.global(1)), new short[] {7});
                }
                out.endStep();
            }
        }
        assertThat(python("""
                import sys, netCDF4, xarray
                for engine in ("netcdf4", "h5netcdf"):
                    with xarray.open_dataset(sys.argv[1], engine=engine) as ds:
                        print(ds["T"].sel(y=5, x=10, time="2000-01-03").item(), ds.y.units, ds.title, *ds.note.values, ds.encoding["unlimited_dims"])
                with netCDF4.Dataset(sys.argv[1]) as nc:
                    print(nc["e/n"].dimensions, nc["e/n"][:].tolist())
                """, file).lines())
                .containsExactly(
                        "3.0 °N square é éé {'time'}",
                        "3.0 °N square é éé {'time'}",
                        "('time', 'e_n_dim0') [[None], [7]]");
        assertThat(Command.run(Tools.installed("xarray", "ncdump"), "-h", file).checkedOut())
                .contains("time = UNLIMITED ; // (2 currently)", "float T(time, y, x)");
    }

    @Test
    void weAppendAfterNetcdfHasAddedToOurFile() {
        Series series = new Series(3, "");
        Path file = series.write(dir.resolve("run.nc"), 2, 70);
        python("""
                import sys, netCDF4
                with netCDF4.Dataset(sys.argv[1], "a") as nc:
                    nc.history = "averaged"
                    nc["field"].units = "K"
                    nc.createVariable("mean", "f8", ("time", "x"))[:] = 2
                """, file);
        series.write(file, 2, 2);
        assertThat(python("""
                import sys, xarray
                for engine in ("netcdf4", "h5netcdf"):
                    with xarray.open_dataset(sys.argv[1], engine=engine) as ds:
                        print(ds.history, ds.field.units, ds["mean"].dims, ds["mean"][69].values, ds.field[71, 1, 2].item())
                """, file).lines())
                .containsExactlyElementsOf(Collections.nCopies(2, "averaged K ('time', 'x') [2. 2. 2.] 710000005.0"));
        assertThat(series.checkWithLibrary(file)).isEqualTo(72);
        assertThat(Steps.io("").verify(file).damage()).isEmpty();
        try (ReadEngine in = Adios.open(file)) {
            assertThat(in.variables(0)).extracting(Variable::name).containsExactly("/mean", "field", "time");
            assertThat(in.attributes(71)).containsOnlyKeys("history", "field/units", "field/_ARRAY_DIMENSIONS");
        }
    }

    @Test
    void aRepackedFileGoesOnAndOneThatNetcdfExtendedIsOneStep() {
        Series series = new Series(300, "");
        Path file = series.write(dir.resolve("run.nc"), 2, 3);
        Path repacked = dir.resolve("repacked.nc");
        Hdf5.tool("h5repack", "-f", "GZIP=1", file, repacked);
        assertThat(series.check(series.write(repacked, 2, 2))).isEqualTo(5);
        assertThat(series.checkWithLibrary(repacked)).isEqualTo(5);

        python("import sys, netCDF4\nwith netCDF4.Dataset(sys.argv[1], 'a') as nc: nc['time'][3] = 99", file);
        try (ReadEngine in = Adios.open(file)) {
            assertThat(in.info().notices()).singleElement().asString().contains("time", "one step");
            assertThat(in.get(in.variable("/time", INT64), Selection.all())).containsExactly(0, 10, 20, 99);
        }
        assertThatThrownBy(() -> series.write(file, 1, 1)).hasMessageContaining("no steps to append to");
    }

    @Test
    void convertLeavesOtherProgramsDataWhereTheyLookForIt() {
        python("""
                import sys, numpy, openpmd_api, xarray
                series = openpmd_api.Series(sys.argv[1], openpmd_api.Access.create)
                field = series.iterations[100].meshes["E"]["x"]
                field.reset_dataset(openpmd_api.Dataset(numpy.dtype("f8"), [2, 3]))
                field.store_chunk(numpy.arange(6.0).reshape(2, 3))
                charge = series.iterations[100].meshes["E"]["y"]
                charge.reset_dataset(openpmd_api.Dataset(numpy.dtype("f8"), [2, 3]))
                charge.make_constant(4.5)
                series.close()
                square = numpy.arange(4.0).reshape(2, 2)
                grid = xarray.Dataset({"T": (("y", "x"), square, {"units": "K"}), "U": (("x", "y"), square)}, {"x": [1, 2]})
                grid["label"] = ("x", numpy.array([b"ab", b"cd"]))
                grid.to_netcdf(sys.argv[2], engine="netcdf4")
                """, dir.resolve("pmd.h5"), dir.resolve("grid.nc"));
        jadios("convert", dir.resolve("pmd.h5"), dir.resolve("pmd-copy.h5"), "--compress", "zlib");
        jadios("convert", dir.resolve("grid.nc"), dir.resolve("grid-copy.nc"), "--compress", "zlib");
        assertThat(python("""
                import sys, openpmd_api, xarray
                series = openpmd_api.Series(sys.argv[1], openpmd_api.Access.read_only)
                x, y = (series.iterations[100].meshes["E"][axis].load_chunk() for axis in "xy")
                series.flush()
                print(x.sum(), y.sum())
                for engine in ("netcdf4", "h5netcdf"):
                    with xarray.open_dataset(sys.argv[2], engine=engine) as a, xarray.open_dataset(sys.argv[3], engine=engine) as b:
                        print(a.identical(b), b["U"].dims)
                """, dir.resolve("pmd-copy.h5"), dir.resolve("grid.nc"), dir.resolve("grid-copy.nc"))
                        .lines())
                .containsExactly("15.0 27.0", "True ('x', 'y')", "True ('x', 'y')");
    }

    @ParameterizedTest
    @CsvSource({"a.nc, NetCDF", "a.NC4, NetCDF", "a.hdf, Steps", "a.vtkhdf, Plain"})
    void anEndingChoosesTheLayoutButAnOlderDatasetOfThatNameGoesOn(String name, String layout) {
        Adios.write(dir.resolve(name), "x", INT32, new int[] {1});
        Path older = dir.resolve("older-" + name);
        AdiosIO io = Steps.io("");
        io.setEngine("BP5");
        io.openWriter(older).close();
        Steps.SMALL.write(older, 2, 2);
        try (ReadEngine ours = Adios.open(dir.resolve(name));
                ReadEngine theirs = Adios.open(older)) {
            assertThat(List.of(
                            ours.info().format(),
                            ours.info().layout(),
                            theirs.info().format()))
                    .containsExactly("HDF5", layout, "BP5");
        }
        assertThat(Steps.check(older)).isEqualTo(2);
    }
}
