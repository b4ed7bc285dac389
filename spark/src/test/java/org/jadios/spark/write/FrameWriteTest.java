package org.jadios.spark.write;

import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jadios.DataType.COMPLEX128;
import static org.jadios.DataType.FLOAT32;
import static org.jadios.DataType.FLOAT64;
import static org.jadios.DataType.INT16;
import static org.jadios.DataType.INT32;
import static org.jadios.DataType.INT64;
import static org.jadios.DataType.INT8;
import static org.jadios.DataType.STRING;
import static org.jadios.DataType.UINT32;
import static org.jadios.DataType.UINT64;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.MetadataBuilder;
import org.jadios.AdiosIO;
import org.jadios.Block;
import org.jadios.Kind;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.spark.support.OtherFileSystem;
import org.jadios.spark.support.SparkTestBase;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Frames that a local Spark writes, read without Spark. */
class FrameWriteTest extends SparkTestBase {
    private Path dataset;
    private String path;

    @BeforeEach
    void name() {
        dataset = dir.resolve("out put.bp");
        path = dataset.toString();
    }

    /** Returns some expressions of {@code id} for the numbers of a range, in three partitions. */
    private static Dataset<Row> frame(long from, long to, String... columns) {
        return spark().range(from, to, 1, 3).selectExpr(columns);
    }

    private static DataFrameWriter<Row> write(Dataset<Row> frame) {
        return frame.write().format("jadios");
    }

    private static long[] range(long from, long to) {
        return LongStream.range(from, to).toArray();
    }

    @Test
    void everyTypeKeepsItsValues() {
        Dataset<Row> frame = frame(
                -1,
                2,
                "id",
                "tinyint(id * 127) b",
                "smallint(id * 32767) s",
                "int(id * 2147483647) i",
                "float(id / 2) f",
                "element_at(array(double('NaN'), -0.0d, double('Infinity')), int(id + 2)) `a/d`",
                "cast(18446744073709551614 + id as decimal(20, 0)) u",
                "named_struct('real', double(id), 'imag', 7d) z",
                "array(int(id), 10, 20) v",
                "array(array(id, 1), array(2, 3), array(4, id)) m");
        write(frame.withMetadata(
                        "f", new MetadataBuilder().putString("units", "m/s").build()))
                .save(path);

        try (ReadEngine reader = Stored.open(dataset)) {
            Selection all = Selection.all();
            assertThat(reader.variables()).hasSize(10).allMatch(array -> array.kind() == Kind.JOINED_ARRAY);
            assertThat(reader.get(reader.variable("b", INT8), all)).containsExactly(-127, 0, 127);
            assertThat(reader.get(reader.variable("s", INT16), all)).containsExactly(-32767, 0, 32767);
            assertThat(reader.get(reader.variable("i", INT32), all)).containsExactly(-2147483647, 0, 2147483647);
            assertThat(reader.get(reader.variable("f", FLOAT32), all)).containsExactly(-.5f, 0, .5f);
            assertThat(reader.get(reader.variable("a/d", FLOAT64), all))
                    .isEqualTo(new double[] {Double.NaN, -0.0, Double.POSITIVE_INFINITY});
            assertThat(reader.get(reader.variable("u", UINT64), all)).containsExactly(-3, -2, -1);
            assertThat(reader.get(reader.variable("z", COMPLEX128), all)).containsExactly(-1, 7, 0, 7, 1, 7);
            assertThat(reader.shape(reader.variable("v", INT32), 0)).containsExactly(3, 3);
            assertThat(reader.get(reader.variable("v", INT32), all)).containsExactly(-1, 10, 20, 0, 10, 20, 1, 10, 20);
            assertThat(reader.shape(reader.variable("m", INT64), 0)).containsExactly(3, 3, 2);
            assertThat(reader.get(reader.variable("m", INT64), all))
                    .containsExactly(-1, 1, 2, 3, 4, -1, 0, 1, 2, 3, 4, 0, 1, 1, 2, 3, 4, 1);
            assertThat(reader.attribute("f/units").value(STRING)).isEqualTo("m/s");
        }
    }

    @Test
    void rowsKeepTheirOrderInBlocksWithExactRanges() {
        for (String compression : List.of("none", "zstd")) {
            write(frame(0, 3000, "id", "array(id, -id) v"))
                    .mode("overwrite")
                    .option("blockRows", 500)
                    .option("compression", compression)
                    .save(path);

            assertThat(Stored.ids(dataset)).isEqualTo(new long[][] {range(0, 3000)});
            assertThat(Stored.get(dataset, "v", INT64, 0))
                    .isEqualTo(LongStream.range(0, 3000)
                            .flatMap(id -> LongStream.of(id, -id))
                            .toArray());
            try (ReadEngine reader = Stored.open(dataset)) {
                Variable<long[]> id = reader.variable("id", INT64);
                assertThat(reader.operators(id, 0).isEmpty()).isEqualTo(compression.equals("none"));
                assertThat(reader.blocks(id, 0)).hasSize(6);
                for (Block block : reader.blocks(id, 0)) {
                    assertThat(block.minMax().orElseThrow().min()).isEqualTo(500L * block.number());
                    assertThat(block.minMax().orElseThrow().max()).isEqualTo(500L * block.number() + 499);
                }
            }
        }
    }

    @Test
    void wideRowsGetShorterBlocks() {
        write(spark().range(0, 5, 1, 1).selectExpr("array_repeat(id, 1000000) v"))
                .save(path);
        try (ReadEngine reader = Stored.open(dataset)) {
            assertThat(reader.blocks(reader.variable("v", INT64), 0))
                    .extracting(block -> block.box().count(0))
                    .containsExactly(2L, 2L, 1L);
        }
    }

    @Test
    void emptyPartitionsAndFramesAreOrdinary() {
        write(frame(0, 9, "id").where("id between 3 and 5")).save(path);
        assertThat(Stored.files(dataset)).containsExactly("data.0", "md.0", "md.idx", "mmd.0");
        write(frame(0, 9, "id").where("id > 100")).mode("append").save(path);
        write(frame(0, 9, "id").limit(0)).mode("append").save(path);
        assertThat(Stored.ids(dataset)).isEqualTo(new long[][] {range(3, 6), {}, {}});
    }

    @Test
    void aPathThatHoldsSomethingElseIsLeftAlone() throws IOException {
        Files.writeString(Files.createDirectory(dataset).resolve("thesis.tex"), "text");
        write(frame(0, 3, "id")).mode("ignore").save(path);
        for (String mode : List.of("error", "overwrite", "append")) {
            assertThatThrownBy(() -> write(frame(0, 3, "id")).mode(mode).save(path))
                    .isInstanceOf(UsageException.class)
                    .hasMessageContaining(path);
        }
        assertThat(Stored.files(dataset)).containsExactly("thesis.tex");
    }

    @Test
    void whatBp5CannotHoldIsRefusedBeforeAnyChange() {
        assertThatThrownBy(() -> write(frame(0, 3, "id", "'a' s", "id > 1 flag", "1.5 d", "interval 1 day t"))
                        .save(path))
                .isInstanceOf(UnsupportedException.class)
                .hasMessageContainingAll(path, "'s' (string)", "'flag' (boolean)", "'d' (decimal(2,1))", "'t' (");
        assertThatThrownBy(() -> write(frame(0, 3, "id", "id")).save(path)).hasMessageContaining("name 'id'");
        assertThatThrownBy(
                        () -> write(frame(0, 3, "id", "1 a")).partitionBy("a").save(path))
                .hasMessageContaining("partitionBy");
        assertThatThrownBy(() -> write(frame(0, 3, "id")).option("blockRows", 0).save(path))
                .hasMessageContaining("blockRows");
        assertThatThrownBy(() ->
                        write(frame(0, 3, "id")).option("compression", "rar").save(path))
                .hasMessageContaining("rar");
        assertThatThrownBy(() -> write(frame(0, 3, "id")).save(OtherFileSystem.url(dataset)))
                .isInstanceOf(UnsupportedException.class)
                .hasMessageContainingAll("other://", "shared file system");
        assertThat(dir).isEmptyDirectory();
    }

    @Test
    void aValueThatCannotBeStoredFailsTheJobAndLeavesTheOldDataset() {
        write(frame(0, 4, "id")).save(path);
        List<String> files = Stored.files(dataset);
        List<List<String>> cases = List.of(
                List.of("overwrite", "nullif(id, 8) x", "'x' of partition 2", "NULL"),
                List.of("append", "array(1, nullif(id, 4)) x", "'x' of partition 1", "NULL"),
                List.of("append", "if(id = 0, null, array(id)) x", "'x' of partition 0", "NULL"),
                List.of("overwrite", "array_repeat(id, if(id = 7, 2, 3)) x", "'x' of partition 2", "2 items"),
                List.of("append", "array_repeat(id, if(id < 3, 2, 3)) x", "'x'", "[3] in task 1"),
                List.of("overwrite", "cast(id - 1 as decimal(20, 0)) x", "'x' of partition 0", "cannot hold -1"));
        for (List<String> failing : cases) {
            assertThatThrownBy(() -> write(frame(0, 9, "id", failing.get(1)))
                            .option("blockRows", 1)
                            .mode(failing.get(0))
                            .save(path))
                    .hasMessageContainingAll(failing.get(2), failing.get(3));
            assertThat(Stored.files(dataset)).isEqualTo(files);
            assertThat(Stored.ids(dataset)).isEqualTo(new long[][] {range(0, 4)});
        }
    }

    @Test
    void appendContinuesASimulationWithItsTypes() {
        AdiosIO io = Stored.io();
        try (WriteEngine writer = io.openWriter(dataset)) {
            writer.beginStep();
            writer.put(io.defineVariable("n", UINT32, Shape.joinedRows()), new int[] {1});
            writer.put(io.defineVariable("T", FLOAT64, Shape.global(2)), new double[] {1, 2});
            writer.endStep();
            assertThatThrownBy(() -> write(frame(0, 3, "id")).mode("append").save(path))
                    .hasMessageContaining("another writer");
        }

        write(frame(4294967294L, 4294967296L, "id n")).mode("append").save(path);
        assertThat(Stored.get(dataset, "n", UINT32, 1)).containsExactly(-2, -1);

        assertThatThrownBy(() -> write(frame(-1, 0, "id n")).mode("append").save(path))
                .hasMessageContaining("uint32_t, which cannot hold -1");
        assertThatThrownBy(() -> write(frame(0, 3, "double(raise_error('ran')) T"))
                        .mode("append")
                        .save(path))
                .isInstanceOf(UsageException.class)
                .hasMessageContainingAll("step 2", "'T'", "joined array", "global array");
        assertThat(Stored.get(dataset, "T", FLOAT64, 0)).containsExactly(1, 2);
    }

    @Test
    void adios2ReadsAFrame() {
        write(frame(0, 5, "id", "array(id / 2, 1d) v").orderBy(col("id").desc()))
                .save(path);
        String script = """
                import adios2, sys
                with adios2.FileReader(sys.argv[1]) as f:
                    print(f.read("id", [0], [5]).tolist(), f.read("v", [0, 0], [5, 2])[:, 0].tolist())
                """;
        assertThat(Command.run("env", "UCX_TLS=self,sm", Tools.adios2(Tools.ADIOS2, "python"), "-c", script, dataset)
                        .checkedOut())
                .isEqualToIgnoringNewLines("[4, 3, 2, 1, 0] [2.0, 1.5, 1.0, 0.5, 0.0]");
    }
}
