package org.jadios.spark.write;

import static org.apache.spark.sql.functions.sum;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jadios.DataType.COMPLEX64;
import static org.jadios.DataType.FLOAT32;
import static org.jadios.DataType.FLOAT64;
import static org.jadios.DataType.STRING;
import static org.jadios.DataType.UINT64;
import static org.jadios.DataType.UINT8;

import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Observation;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.Metadata;
import org.jadios.AdiosIO;
import org.jadios.Attribute;
import org.jadios.Shape;
import org.jadios.WriteEngine;
import org.jadios.spark.support.SparkTestBase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Frames that Spark reads from a dataset, and writes to another or to the same. */
class RoundTripTest extends SparkTestBase {
    private static void save(Dataset<Row> frame, String mode, Path dataset) {
        frame.write().format("jadios").mode(mode).save(dataset.toString());
    }

    private static Dataset<Row> load(Path dataset) {
        return jadios().load(dataset.toString());
    }

    private static List<String> rows(Dataset<Row> frame) {
        return frame.collectAsList().stream().map(Row::json).sorted().toList();
    }

    @Test
    void aSimulationsTableKeepsItsIndicesValuesAndUnits() {
        Path run = dir.resolve("run.bp");
        AdiosIO io = Stored.io();
        io.defineAttribute(Attribute.of("n/units", STRING, "K"));
        io.defineAttribute(Attribute.of("n/description", STRING, "packed"));
        io.defineAttribute(Attribute.of("n/scale_factor", FLOAT32, 0.1f));
        io.defineAttribute(Attribute.ofArray("v/unitDimension", FLOAT64, new double[] {1, 0, -1, 0, 0, 0, 0}));
        try (WriteEngine writer = io.openWriter(run)) {
            writer.beginStep();
            writer.put(io.defineVariable("n", UINT8, Shape.joinedRows()), new byte[] {1, -1, 3});
            writer.put(io.defineVariable("u", UINT64, Shape.joinedRows()), new long[] {1, -1, 3});
            writer.put(io.defineVariable("v", FLOAT64, Shape.joinedRows(2)), new double[] {1, 2, Double.NaN, 4, 5, 6});
            writer.put(io.defineVariable("z", COMPLEX64, Shape.joinedRows()), new float[] {1, 2, 3, 4, 5, 6});
            writer.endStep();
        }
        Dataset<Row> chosen = load(run).where("n > 1");
        Path copy = dir.resolve("copy.bp");
        save(chosen, "error", copy);

        Dataset<Row> copied = load(copy);
        assertThat(copied.columns()).containsExactlyInAnyOrder("step", "i0", "step_", "i0_", "n", "u", "v", "z");
        assertThat(rows(copied.selectExpr("step_ step", "i0_ i0", "n", "u", "v", "z")))
                .hasSize(2)
                .isEqualTo(rows(chosen.select("step", "i0", "n", "u", "v", "z")));
        for (String column : List.of("n", "v")) {
            assertThat(copied.schema().apply(column).metadata())
                    .isEqualTo(chosen.schema().apply(column).metadata());
        }

        save(chosen.drop("step", "i0").limit(0), "append", run);
        save(chosen.drop("step", "i0"), "append", run);
        assertThat(Stored.get(run, "n", UINT8, 2)).containsExactly(-1, 3);
        assertThat(rows(load(run).where("step > 0").drop("step", "i0")))
                .isEqualTo(rows(copied.select("n", "u", "v", "z")));
    }

    @Test
    void anAppendContinuesAVariableWithALeadingSlashAndKeepsItsMeaning() {
        Path run = dir.resolve("run.bp");
        AdiosIO io = Stored.io();
        io.defineAttribute(Attribute.of("/x/unit", STRING, "m"));
        io.defineAttribute(Attribute.of("/x/scale_factor", FLOAT32, 2f));
        try (WriteEngine writer = io.openWriter(run)) {
            writer.beginStep();
            writer.put(io.defineVariable("/x", FLOAT64, Shape.joinedRows()), new double[] {7});
            writer.endStep();
        }
        Dataset<Row> x = load(run).select("x");

        assertThatThrownBy(() -> save(x.withMetadata("x", Metadata.fromJson("{\"units\": \"km\"}")), "append", run))
                .hasMessageContainingAll("run.bp", "'/x/unit'", "[km]", "[m]");
        assertThatThrownBy(() -> save(x.withMetadata("x", Metadata.fromJson("{\"scale_factor\": 5}")), "append", run))
                .hasMessageContainingAll("'/x/scale_factor'", "[5.0]", "[2.0]");
        save(x, "append", run);
        assertThat(rows(load(run).drop("i0"))).containsExactly("{\"step\":0,\"x\":7.0}", "{\"step\":1,\"x\":7.0}");
    }

    @Test
    void aRenamedColumnNeverTakesTheNameOfAnother() {
        Path dataset = dir.resolve("a.bp");
        save(spark().range(1).selectExpr("10 step", "20 step_"), "error", dataset);

        assertThat(rows(load(dataset))).containsExactly("{\"step\":0,\"i0\":0,\"step__\":10,\"step_\":20}");
    }

    @Test
    @Timeout(120)
    void anObservationOfAWrittenFrameCompletes() throws InterruptedException {
        Observation observed = new Observation("written");
        save(spark().range(5).toDF().observe(observed, sum("id").as("total")), "error", dir.resolve("a.bp"));

        assertThat(observed.getAsJava()).containsEntry("total", 10L);
    }

    @Test
    void aJobMayReadTheDatasetThatItWrites() {
        Path dataset = dir.resolve("self.bp");
        save(spark().range(0, 4, 1, 2).toDF(), "error", dataset);
        save(load(dataset).selectExpr("id + 10 id"), "overwrite", dataset);
        assertThat(Stored.ids(dataset)).isEqualTo(new long[][] {{10, 11, 12, 13}});

        assertThatThrownBy(() -> save(load(dataset).selectExpr("nullif(id, 13) id"), "overwrite", dataset))
                .hasMessageContaining("NULL");
        save(load(dataset).where("id > 11").select("id"), "append", dataset);
        assertThat(Stored.ids(dataset)).isEqualTo(new long[][] {{10, 11, 12, 13}, {12, 13}});
    }

    @Test
    void aFrameWithoutRowsKeepsItsColumns() {
        Path dataset = dir.resolve("empty.bp");
        save(spark().range(0).selectExpr("id", "array(1d, 2d) v"), "error", dataset);
        assertThat(load(dataset).schema().catalogString())
                .isEqualTo("struct<step:bigint,i0:bigint,id:bigint,v:array<double>>");
        assertThat(rows(load(dataset))).isEmpty();

        save(spark().range(1).selectExpr("id", "array(1d, 2d) v"), "append", dataset);
        assertThat(rows(load(dataset))).containsExactly("{\"step\":1,\"i0\":0,\"id\":0,\"v\":[1.0,2.0]}");
    }
}
