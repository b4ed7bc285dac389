package org.jadios.tests.hdf5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.jadios.DataType.CHAR;
import static org.jadios.DataType.COMPLEX128;
import static org.jadios.DataType.INT16;
import static org.jadios.DataType.INT32;
import static org.jadios.DataType.INT64;
import static org.jadios.DataType.STRING;
import static org.jadios.DataType.STRUCT;
import static org.jadios.DataType.UINT32;
import static org.jadios.DataType.UINT8;
import static org.jadios.cli.testing.Cli.ok;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.DamagedException;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.ThreadRanks;
import org.jadios.UnsupportedException;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.cli.testing.Cli;
import org.jadios.tests.hdf5.H5pyComparison.Outcome;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Log;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Every kind of HDF5 datatype reads as it does in h5py, in the API and in the tools, and survives {@code jadios convert}. */
@Tag("slow")
@Timeout(240)
class DatatypesTest {
    @TempDir
    static Path dir;

    private static List<Path> files;
    private static H5pyComparison comparison;

    static String python(String script, Object... arguments) {
        Path path = Tools.root().resolve("src/test/resources/hdf5").resolve(script);
        return Command.run(Tools.hdf5("python"), path, List.of(arguments)).checkedOut();
    }

    @BeforeAll
    static void generate() throws IOException {
        python("write_types.py", dir);
        files = Cli.names(dir).stream()
                .filter(name -> name.startsWith("types-"))
                .map(dir::resolve)
                .toList();
        comparison = new H5pyComparison(files, dir);
    }

    private static Path sample(String part) {
        return dir.resolve("types-" + part + "-latest.h5");
    }

    @Test
    void filesAndTheirCopiesInBothFormatsAreAsH5pyReadsThem() {
        assertThat(files).hasSize(19);
        files.forEach(file -> comparison.compare(file, file));
        for (String part : List.of("strings", "numbers", "compounds", "sequences", "references")) {
            Path bp = dir.resolve(part + "-copy.bp");
            Path back = dir.resolve(part + "-back.h5");
            ok("convert", sample(part), bp);
            ok("convert", bp, back, "-W", "Layout=Plain");
            for (Path copy : List.of(bp, back)) {
                comparison.compare(sample(part), copy);
                ok("diff", sample(part), copy);
                ok("verify", copy);
            }
            ok("verify", sample(part));
            ok("dump", "-H", sample(part));
            assertThat(Cli.bpls(sample(part), "-la --json").checkedOut()).doesNotContain("unreadable");
        }
        assertThat(comparison.lines(Outcome.WRONG, Outcome.CALLED_DAMAGED, Outcome.REFUSED, Outcome.H5PY_CANNOT_READ))
                .isEmpty();
        assertThat(comparison.datasets(Outcome.RIGHT)).isGreaterThan(200);
    }

    @Test
    void aFieldIsAVariableWithItsOwnDimensions() {
        ThreadRanks.run(2, comm -> {
            try (ReadEngine in = Adios.create(comm).declareIO("in").openReader(sample("compounds"))) {
                in.loadStep(0);
                Variable<byte[]> table = in.variable("/table", STRUCT);
                assertThat(table.fields())
                        .extracting(field -> field.name().substring(7) + " " + field.type())
                        .containsExactly(
                                "id uint64_t",
                                "name string",
                                "code string",
                                "at struct",
                                "z double complex",
                                "colour int16_t",
                                "a/b int8_t",
                                "grid int16_t");
                Variable<short[]> grid = in.variable("/table/grid", INT16);
                assertThat(in.shape(grid, 0)).containsExactly(3, 2, 2, 3);
                Box box = Box.of(new long[] {1, 1, 0, 1}, new long[] {2, 1, 2, 1});
                assertThat(in.get(grid, Selection.box(box))).containsExactly(31, 34, 51, 54);
                assertThat(in.get(in.variable("/table/name", STRING), Selection.share(1, 3)))
                        .containsExactly("n2", "n3");
                assertThat(in.enumNames(in.variable("/table/colour", INT16)))
                        .isEqualTo(Map.of(1L, "red", -2L, "grün", 300L, "blue"));
                assertThat(in.findVariable("/table/nothing")).isEmpty();
                assertThatThrownBy(() -> in.variable("/table", INT32))
                        .hasMessageContainingAll("struct", "'/table/grid'");
            }
        });
    }

    @Test
    void whatH5pyCannotReadIsRightToo() {
        try (ReadEngine in = Adios.open(dir.resolve("beyond-h5py.h5"))) {
            String[] targets = {"/g", "/g/field[1:2,2:6][4:5,2:6]", "/g/field[5,7]", "/g/field/unit", ""};
            assertThat(in.get(in.variable("/tagged", STRING), Selection.all())).isEqualTo(targets);
            assertThat(in.attribute("tagged").array(STRING)).isEqualTo(targets);
            assertThat(in.get(in.variable("/complex/z", COMPLEX128), Selection.all()))
                    .containsExactly(1.5, -2);
            assertThat(in.attribute("complex.z").array(COMPLEX128)).containsExactly(1.5, -2);
            assertThat(in.get(in.variable("/nested/lengths", UINT32), Selection.all()))
                    .containsExactly(1, 2);
            assertThat(in.get(in.variable("/nested/items/lengths", UINT32), Selection.all()))
                    .containsExactly(2, 0, 1);
            assertThat(in.get(in.variable("/nested/items/items", INT32), Selection.box(Box.of(1, 2))))
                    .containsExactly(2, 3);
        }
    }

    @Test
    void oddNamesAndStringsLoseNothingAlsoInCopies(@TempDir Path out) {
        Path file = dir.resolve("odd-text.h5");
        try (ReadEngine in = Adios.open(file)) {
            assertThat(in.get(in.value("/zero", STRING))).isEqualTo("a\0b");
            assertThat(in.attribute("zeros").array(STRING)).containsExactly("a\0b", "c");
        }
        assertThat(Cli.run("convert", file, out.resolve("copy.bp")).err()).contains("'/zero'", "'zero'", "'zeros'");
        ok("convert", file, out.resolve("copy.h5"));
        for (Path dataset : List.of(file, out.resolve("copy.bp"), out.resolve("copy.h5"))) {
            try (ReadEngine in = Adios.open(dataset)) {
                assertThat(in.get(in.variable("/\\xB5m", INT64), Selection.all()))
                        .containsExactly(1);
                assertThat(in.get(in.variable("/\\xC5m", INT64), Selection.all()))
                        .containsExactly(2);
                assertThat(in.attributes()).containsKeys("\\xB5", "\\xC5");
                assertThat(valuesOfAttributes(in, "p.x")).containsExactly(9L, 1L);
                assertThat(valuesOfAttributes(in, "/flags/enum_names")).containsExactly("mine", "FALSE", "TRUE");
                assertThat(in.attribute("full").array(STRING)).containsExactly("a  ", "bc ");
                assertThat(in.getUnpacked(in.variable("/bytes", UINT8), Selection.all()))
                        .containsExactly(1, Double.NaN);
                assertThat(in.get(in.variable("/zero", STRING), Selection.all()))
                        .containsExactly("a\0b");
                assertThat(in.get(in.variable("/document", STRING), Selection.all()))
                        .extracting(String::length)
                        .containsExactly(700_001, 1);
                if (!dataset.equals(file)) {
                    assertThat(in.attribute("zeros").array(CHAR)).containsExactly('a', 0, 'b', 'c', 0, 0);
                }
            }
        }
        assertThat(python("check_long_strings.py", out.resolve("copy.h5"))).isEqualTo("ok\n");
    }

    private static List<Object> valuesOfAttributes(ReadEngine in, String prefix) {
        return in.attributes().values().stream()
                .filter(attribute -> attribute.name().startsWith(prefix))
                .flatMap(attribute -> attribute.values().stream())
                .toList();
    }

    @Test
    void textThatIsNotUtf8IsNamedOnce() {
        try (Log log = new Log();
                ReadEngine in = Adios.open(sample("strings"))) {
            assertThat(in.info().notices()).hasSize(3).allMatch(line -> line.matches("attribute 'latin.*not UTF-8.*"));
            assertThat(in.attributes()).containsKey("latin");
            for (String name : List.of("/latin", "/latin", "/latin scalar", "/fixed")) {
                in.get(in.variable(name, STRING), Selection.all());
            }
            assertThat(log.lines())
                    .hasSize(5)
                    .filteredOn(line -> line.contains("variable '/latin"))
                    .hasSize(2);
        }
    }

    @Test
    void damageToAHeapIsFoundByVerifyAndCostsOnlyWhatRefersToIt() throws IOException {
        byte[] bytes = Files.readAllBytes(sample("sequences"));
        bytes[new String(bytes, StandardCharsets.ISO_8859_1).indexOf("GCOL")]++;
        Path damaged = Files.write(dir.resolve("damaged.h5"), bytes);
        try (Log unused = new Log();
                ReadEngine in = Adios.open(damaged)) {
            assertThat(in.info().notices())
                    .hasSize(3)
                    .allMatch(line -> line.contains("is left out") && line.contains("GCOL"));
            assertThat(in.get(in.variable("/tracks/id", INT32), Selection.all()))
                    .containsExactly(1, 2);
            assertThatThrownBy(() -> in.get(in.variable("/ragged/items", INT16), Selection.all()))
                    .isInstanceOf(DamagedException.class)
                    .hasMessageContainingAll("'/ragged/items'", "damaged.h5");
        }
        assertThat(Cli.finding("verify", damaged)).contains("'/ragged'", "'/tracks'");
        assertThat(Adios.create().declareIO("verify").verify(damaged).damage())
                .anyMatch(line -> line.startsWith("attribute 'ragged' is left out"));
    }

    @Test
    void verifyFindsADamagedHeaderOfADataset() throws IOException {
        byte[] bytes = Files.readAllBytes(sample("numbers"));
        bytes[new String(bytes, StandardCharsets.ISO_8859_1).lastIndexOf("OHDR") + 20]++;
        Path damaged = Files.write(dir.resolve("damaged-header.h5"), bytes);
        assertThat(Adios.create().declareIO("verify").verify(damaged).damage())
                .singleElement()
                .asString()
                .contains("checksum");
    }

    @Test
    void theToolsShowAndSelectFields(@TempDir Path out) throws IOException {
        Path compounds = sample("compounds");
        assertThat(Cli.bpls(compounds, "-ld /one").checkedOut())
                .containsPattern(
                        "(?s)struct +/one +\\{1}\n +int32_t +/one/id +\\{1} = 7 / 7\n +\\(0\\) +7 .*/one/mass.*2\\.5");
        assertThat(Cli.bpls(sample("strings"), "-d /fixed").checkedOut()).contains("\"a\" \"\" \"full\"");
        assertThat(ok("dump", compounds, "-v", "one")).contains("/one/id", "(0): 7", "/one/mass", "(0): 2.5");
        assertThat(ok("dump", sample("strings"), "-v", "variable")).contains("(0,0): \"north\", \"\",");
        assertThat(ok("export", compounds, "one")).isEqualTo("step,i0,\"/one/id\",\"/one/mass\"\n0,0,7,2.5\n");
        assertThat(ok("export", compounds, "table/name", "--bare")).startsWith("\"n0\",\"n1\"\n");
        assertThat(Cli.error("export", sample("sequences"), "tracks")).contains("'/tracks/hits'", "sequences");
        assertThat(Cli.error("plot", compounds, "table")).contains("/table/id");
        assertThat(ok("plot", compounds, "table/a/b")).contains("min -5, max 0");

        Path some = out.resolve("some.bp");
        Cli.Result converted = Cli.run("convert", compounds, some, "-v", "table", "-x", "table/at");
        assertThat(converted.checkedOut() + converted.err()).contains("each field of '/table'");
        try (ReadEngine in = Adios.open(some)) {
            assertThat(in.variables())
                    .hasSize(7)
                    .noneMatch(variable -> variable.name().startsWith("/table/at"));
        }
        converted = Cli.run("convert", sample("references"), out.resolve("paths.h5"));
        assertThat(converted.checkedOut() + converted.err())
                .contains("References cannot be written", "'/links/to'", "'regions'");
        ok("convert", sample("numbers"), dir.resolve("numbers.h5"));
        ok("export", compounds, "table", "-s", "1,0", "-o", dir.resolve("table.npy"));
        assertThat(python("check_copied_types.py", dir)).isEqualTo("ok\n");
    }

    @Test
    void netcdfsPackingAndNamesAreAsNetcdf4ReadsThemAlsoInACopy(@TempDir Path out) {
        Path file = out.resolve("conventions.nc");
        List<String> expected =
                Hdf5.python("write_conventions.py", file).lines().toList();
        assertThat(expected).hasSize(8);
        ok("convert", file, out.resolve("copy.bp"));
        for (Path dataset : List.of(file, out.resolve("copy.bp"))) {
            try (ReadEngine in = Adios.open(dataset)) {
                for (String line : expected) {
                    String[] fields = line.split("\t", -1);
                    Variable<?> variable = in.findVariable(fields[0]).orElseThrow();
                    assertThat(String.join(",", in.dimensionNames(variable, 0)))
                            .as(line)
                            .isEqualTo(fields[1]);
                    if (!fields[2].isEmpty()) {
                        double[] values = Stream.of(fields[2].split(",", -1))
                                .mapToDouble(Double::parseDouble)
                                .toArray();
                        assertThat(in.getUnpacked(variable, Selection.all()))
                                .as(line)
                                .containsExactly(values, within(1e-9));
                    }
                }
                assertThat(in.getUnpacked(in.variable("/signed", UINT8), Selection.all()))
                        .containsExactly(-2, 127);
                assertThat(in.dimensionNames(in.findVariable("/wind/v").orElseThrow(), 0))
                        .containsExactly("lat", "");
                assertThat(in.enumNames(in.findVariable("/cloud").orElseThrow()))
                        .isEqualTo(Map.of(0L, "clear", 255L, "missing"));
            }
        }
    }

    /** Writes two steps of strings on two ranks, the second by an append. */
    static void writeStrings(Path dataset) {
        String[][] steps = {{"north", "", "süd", "x"}, {"a", "a much longer name", "b", "c"}};
        for (String[] strings : steps) {
            ThreadRanks.run(2, comm -> {
                AdiosIO io = Adios.create(comm).declareIO("strings");
                Variable<String[]> names = io.defineVariable("names", STRING, Shape.global(2, 2));
                Variable<String[]> joined = io.defineVariable("joined", STRING, Shape.joinedRows());
                String[] mine = Arrays.copyOfRange(strings, 2 * comm.rank(), 2 * comm.rank() + 2);
                try (WriteEngine out = io.openAppender(dataset)) {
                    long step = out.beginStep();
                    out.put(io.defineValue("time", INT32), (int) step);
                    out.put(names, Box.of(new long[] {comm.rank(), 0}, new long[] {1, 2}), mine);
                    out.put(joined, mine);
                    out.endStep();
                }
            });
        }
    }

    @Test
    void otherProgramsReadOurArraysOfStrings(@TempDir Path out) {
        for (String name : List.of("strings.bp", "strings.h5", "strings.nc")) {
            writeStrings(out.resolve(name));
            ok("diff", out.resolve("strings.bp"), out.resolve(name));
        }
        assertThat(Hdf5.python("check_strings.py", out)).endsWith("ok\n");

        AdiosIO io = Adios.create().declareIO("longer");
        try (WriteEngine netcdf = io.openAppender(out.resolve("strings.nc"))) {
            netcdf.beginStep();
            netcdf.put(
                    io.defineVariable("names", STRING, Shape.global(2, 2)), new String[] {"", "", "", "x".repeat(65)});
            assertThatThrownBy(netcdf::endStep)
                    .isInstanceOf(UnsupportedException.class)
                    .hasMessageContainingAll("'names'", "65 bytes", "64");
        }
    }
}
