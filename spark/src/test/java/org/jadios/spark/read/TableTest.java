package org.jadios.spark.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jadios.spark.read.Datasets.put;
import static org.jadios.spark.read.Datasets.rows;

import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.Metadata;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.NotFoundException;
import org.jadios.Shape;
import org.jadios.ThreadRanks;
import org.jadios.UsageException;
import org.jadios.Value;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.spark.JadiosCatalog;
import org.jadios.spark.support.OtherFileSystem;
import org.jadios.spark.support.SparkTestBase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which columns and rows a dataset has as a table, and the ways to name one. */
class TableTest extends SparkTestBase {
    private static Dataset<Row> load(String variables, String path) {
        return jadios().option("variables", variables).load(path);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.bp", "a.h5"})
    void everyTypeKeepsItsValue(String name) {
        String path = Datasets.write(dir.resolve(name), (io, out) -> {
            put(io, out, "a", DataType.INT8, new byte[] {-1, 1}, 2);
            put(io, out, "b", DataType.INT16, new short[] {-2, 2}, 2);
            put(io, out, "c", DataType.INT32, new int[] {-3, 3}, 2);
            put(io, out, "d", DataType.INT64, new long[] {Long.MIN_VALUE, 4}, 2);
            put(io, out, "e", DataType.UINT8, new byte[] {-1, 5}, 2);
            put(io, out, "f", DataType.UINT16, new short[] {-1, 6}, 2);
            put(io, out, "g", DataType.UINT32, new int[] {-1, 7}, 2);
            put(io, out, "h", DataType.UINT64, new long[] {-1, Long.MAX_VALUE}, 2);
            put(io, out, "i", DataType.FLOAT32, new float[] {0.1f, 9}, 2);
            put(io, out, "j", DataType.COMPLEX64, new float[] {1, 2, 3, 4}, 2);
            put(io, out, "k", DataType.COMPLEX128, new double[] {5, 6, 7, 8}, 2, 1);
            put(io, out, "l", DataType.STRING, new String[] {"µ", ""}, 2);
            put(io, out, "m", DataType.UINT8, new byte[] {1, 2, 3, 4, 5, 6, 7, -8}, 2, 2, 2);
        });
        Dataset<Row> table = jadios().load(path);

        assertThat(table.schema().catalogString())
                .isEqualTo("struct<step:bigint,i0:bigint,a:tinyint,b:smallint,c:int,d:bigint,e:smallint,f:int,g:bigint,"
                        + "h:decimal(20,0),i:float,j:struct<real:float,imag:float>,k:array<struct<real:double,imag:double>>,"
                        + "l:string,m:array<array<smallint>>>");
        assertThat(rows(table))
                .containsExactly(
                        "0 0 -1 -2 -3 -9223372036854775808 255 65535 4294967295 18446744073709551615 0.1 [1.0,2.0] ([5.0,6.0]) µ ((1, 2), (3, 4))",
                        "0 1 1 2 3 4 5 6 7 9223372036854775807 9.0 [3.0,4.0] ([7.0,8.0])  ((5, 6), (7, 248))");
        assertThat(rows(table.where("c > 0").selectExpr("j.imag", "k[0].real", "m[1][1]")))
                .containsExactly("4.0 7.0 248");
        assertThat(rows(table.selectExpr("min(a)", "max(e)", "max(f)", "max(g)", "min(h)", "max(h)", "min(i)")))
                .containsExactly("-1 255 65535 4294967295 9223372036854775807 18446744073709551615 0.1");
    }

    private String twoSpeciesAndAField() {
        return Datasets.write(dir.resolve("a.bp"), (io, out) -> {
            put(io, out, "/e/id", DataType.INT32, new int[] {7, 8}, 2);
            put(io, out, "/e/at", DataType.INT32, new int[] {1, 2, 3, 4, 5, 6}, 2, 3);
            put(io, out, "/ion/id", DataType.INT32, new int[] {9}, 1);
            put(io, out, "B", DataType.INT32, new int[40], 2, 20);
            out.put(io.defineValue("time", DataType.FLOAT64), 0.5);
        });
    }

    @Test
    void variablesAreNamedOrMatched() {
        String path = twoSpeciesAndAField();

        assertThat(load("e/*", path).columns()).containsExactly("step", "i0", "e/at", "e/id");
        assertThat(rows(load("/e/id, ?/a*, e/id", path))).containsExactly("0 0 7 (1, 2, 3)", "0 1 8 (4, 5, 6)");
        assertThat(load("e/at", path).columns()).containsExactly("step", "i0", "i1", "e/at");
        assertThat(load("e/id,B", path).schema().apply("B").dataType().sql()).isEqualTo("ARRAY<INT>");
        assertThat(rows(load("e/*", path).select("e/at"))).containsExactly("(1, 2, 3)", "(4, 5, 6)");
    }

    @Test
    void severalShapesAreRefusedWithTheChoices() {
        String path = twoSpeciesAndAField();

        assertThatThrownBy(() -> jadios().load(path))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(path)
                .hasMessageEndingWith(
                        "'variables' to one of:\n  single values: time\n  [2]: /e/id,/e/at\n  [1]: /ion/id\n  [2, 20]: B");
        assertThatThrownBy(() -> load("*/id", path)).hasMessageEndingWith("[2]: /e/id\n  [1]: /ion/id");
        assertThatThrownBy(() -> load("B,rho*", path))
                .isInstanceOf(NotFoundException.class)
                .hasMessageEndingWith("has no variable 'rho*'. It has /e/at, /e/id, /ion/id, B, time");
        assertThatThrownBy(() -> load("", path)).isInstanceOf(NotFoundException.class);
        assertThatThrownBy(() -> jadios().load(path + "x"))
                .isInstanceOf(NotFoundException.class)
                .hasMessageContaining("a.bpx");
        assertThatThrownBy(() -> jadios().load(path, path)).hasMessageContaining("one path");
    }

    @Test
    void shapesThatPartAtAnEarlierStepFailThatStep() {
        Path file = dir.resolve("a.bp");
        AdiosIO io = Adios.create().declareIO("test");
        Variable<int[]> x = io.defineVariable("x", DataType.INT32, Shape.joinedRows());
        Variable<int[]> y = io.defineVariable("y", DataType.INT32, Shape.joinedRows());
        try (WriteEngine out = io.openWriter(file)) {
            for (int step = 0; step < 2; step++) {
                out.beginStep();
                out.put(x, new int[2]);
                out.put(y, new int[step + 1]);
                out.endStep();
            }
        }
        Dataset<Row> table = jadios().load(file.toString());

        assertThatThrownBy(table::count).hasMessageContainingAll("one shape", "step 0", "'x' has [2]", "'y' has [1]");
        assertThatThrownBy(table::collect).hasMessageContainingAll("one shape", "step 0");
        assertThat(rows(table.where("step = 1"))).containsExactly("1 0 0 0", "1 1 0 0");
    }

    @Test
    void namesThatClashGetAnUnderscoreAndUnitsGoIntoTheMetadata() {
        String path = Datasets.write(dir.resolve("a.bp"), (io, out) -> {
            int value = 0;
            for (String name : List.of("T", "t", "step", "I0", "a.b `c`")) {
                put(io, out, name, DataType.INT32, new int[] {++value}, 1);
            }
            io.defineAttribute("T/unit", "K");
            io.defineAttribute("T/long_name", "temperature");
            io.defineAttribute("t/units", "s");
            io.defineAttribute("t/unitSI", DataType.FLOAT64, 1e-15);
        });
        Dataset<Row> table = jadios().load(path);

        assertThat(table.columns()).containsExactly("step", "i0", "I0_", "T", "a.b `c`", "step_", "t_");
        assertThat(rows(table.where("step_ = 3 and t_ = 2 and `a.b ``c``` = 5")))
                .containsExactly("0 0 4 1 5 3 2");
        assertThat(table.schema().apply("T").metadata())
                .isEqualTo(Metadata.fromJson("{\"variable\": \"T\", \"units\": \"K\", \"comment\": \"temperature\"}"));
        assertThat(table.select("t_").schema().apply("t_").metadata())
                .isEqualTo(Metadata.fromJson("{\"variable\": \"t\", \"units\": \"s\", \"unitSI\": 1e-15}"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.bp", "a.h5"})
    void globalValuesAreATableByStepAndLocalOnesByRank(String name) {
        Path file = dir.resolve(name);
        ThreadRanks.run(2, comm -> {
            AdiosIO io = Adios.create(comm).declareIO("test");
            Value<Double> time = io.defineValue("time", DataType.FLOAT64);
            Value<String> phase = io.defineValue("phase", DataType.STRING);
            Value<Integer> load = io.defineLocalValue("load", DataType.INT32);
            try (WriteEngine out = io.openWriter(file)) {
                for (int step = 0; step < 3; step++) {
                    out.beginStep();
                    out.put(time, step == 2 ? Double.NaN : step + 0.5 + comm.rank());
                    out.put(load, 10 * step + comm.rank());
                    if (step == 1) {
                        out.put(phase, "melting");
                    }
                    out.endStep();
                }
            }
        });
        Dataset<Row> values = load("time,phase", file.toString());

        assertThat(rows(values)).containsExactly("0 0.5 null", "1 1.5 melting", "2 NaN null");
        assertThat(rows(values.where("time > 1").select("step"))).containsExactly("1", "2");
        assertThat(rows(values.selectExpr("min(time)", "max(time)", "count(phase)", "count(*)")))
                .containsExactly("0.5 NaN 1 3");
        assertThat(rows(values.where("step < 2").selectExpr("max(time)"))).containsExactly("1.5");
        assertThat(rows(load("load", file.toString())
                        .where("load > 10")
                        .join(values, "step")
                        .orderBy("load")))
                .containsExactly("1 1 11 1.5 melting", "2 0 20 NaN null", "2 1 21 NaN null");
    }

    @Test
    void aSeriesHasItsFileNumbersInAHiddenColumn() {
        Dataset<Row> table = jadios().load(Datasets.ramp(dir.resolve("d_%03T.bp"), 3, 1, 1));

        assertThat(table.columns()).containsExactly("step", "i0", "x", "y");
        assertThat(rows(table.where("_file_number >= 100").select("step", "_file_number", "x")))
                .containsExactly("1 100 1.0", "2 200 2.0");
    }

    @Test
    void aGivenSchemaChoosesColumnsButCannotChangeThemOrHideHoles() {
        String path = Datasets.write(
                dir.resolve("a.bp"),
                (io, out) ->
                        out.put(io.defineVariable("T", DataType.INT32, Shape.global(2)), Box.of(1, 1), new int[] {5}));

        assertThat(rows(jadios().schema("T int not null, i0 bigint").load(path)))
                .containsExactly("null 0", "5 1");
        assertThatThrownBy(() -> jadios().schema("T double").load(path).collect())
                .hasMessageContaining("has no column `T` of type DOUBLE");
    }

    @Test
    void sqlNamesADatasetByTableViewOrPath() throws Exception {
        String path = twoSpeciesAndAField();
        SparkSession session = spark().newSession();
        session.conf().set("spark.sql.catalog.jadios", JadiosCatalog.class.getName());
        String only = OtherFileSystem.url(Path.of(Datasets.ramp(dir.resolve("b.h5"), 1, 1, 2)));

        session.sql("CREATE TEMPORARY VIEW v USING jadios OPTIONS (path '" + path + "', variables 'ion/id')");
        session.sql("CREATE TABLE electrons USING jadios OPTIONS (path '" + path + "', variables 'e/*')");
        assertThat(rows(session.sql("SELECT * FROM v"))).containsExactly("0 0 9");
        assertThat(rows(session.sql("SELECT `e/at` FROM electrons WHERE `e/id` = 8")))
                .containsExactly("(4, 5, 6)");
        session.sql("DROP TABLE electrons");
        assertThat(rows(session.sql("SELECT * FROM jadios.`" + path + "`.time")))
                .containsExactly("0 0.5");
        assertThat(rows(session.sql("SELECT y FROM jadios.`" + only + "`"))).containsExactly("0", "-1");
        assertThatThrownBy(() -> session.sql("DROP TABLE jadios.`" + only + "`"))
                .hasMessageContaining("only reads");
    }
}
