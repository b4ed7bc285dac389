package org.jadios.spark.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jadios.spark.read.Datasets.rows;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.DataType;
import org.jadios.Shape;
import org.jadios.WriteEngine;
import org.jadios.spark.support.OtherFileSystem;
import org.jadios.spark.support.SparkTestBase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A dataset that is replaced, extended or damaged under a table. */
class ChangingDatasetTest extends SparkTestBase {
    private static Dataset<Row> planned(Path dataset, boolean throughHadoop) {
        Dataset<Row> table = jadios().load(throughHadoop ? OtherFileSystem.url(dataset) : dataset.toString())
                .select("x");
        assertThat(table.queryExecution().toRdd().getNumPartitions()).isEqualTo(1);
        return table;
    }

    @ParameterizedTest(name = "{0}, Checksums={1}, through Hadoop: {2}")
    @CsvSource({
        "a.bp, On, false",
        "a.bp, Off, false",
        "a.h5, On, false",
        "a.h5, Off, false",
        "a_%T.bp, On, false",
        "a.bp, On, true",
        "a.bp, Off, true",
        "a.h5, On, true",
        "a_%T.h5, On, true"
    })
    void tasksFailOnceTheDatasetOfTheirPlanIsReplaced(String name, String checksums, boolean throughHadoop) {
        Path dataset = dir.resolve(name);
        Datasets.ramp(dataset, 1, 1, 3, "Checksums", checksums);
        Dataset<Row> table = planned(dataset, throughHadoop);
        Datasets.ramp(dataset, 1, 1, 3, "Checksums", checksums);

        assertThatThrownBy(table::collect).hasMessageContainingAll(name, "overwritten");
        assertThat(rows(table.where("x > 0"))).as("a new query").containsExactly("1.0", "2.0");
    }

    @ParameterizedTest(name = "{0}, through Hadoop: {1}")
    @CsvSource({"a.bp, false", "a.h5, false", "a.bp, true", "a.h5, true"})
    void aPlanKeepsItsStepsWhileMoreAreAppended(String name, boolean throughHadoop) {
        Path dataset = dir.resolve(name);
        Datasets.ramp(dataset, 1, 1, 2);
        Dataset<Row> table = planned(dataset, throughHadoop);
        AdiosIO io = Adios.create().declareIO("more");
        try (WriteEngine out = io.openAppender(dataset)) {
            out.beginStep();
            out.put(io.defineVariable("x", DataType.FLOAT64, Shape.joinedRows()), new double[] {7});
            out.endStep();
        }

        assertThat(rows(table)).containsExactly("0.0", "1.0");
        assertThat(rows(table.where("x > 0"))).containsExactly("1.0", "7.0");
    }

    @Test
    void aTableRefusesADatasetWhoseVariablesAreOthersNow() {
        Path dataset = dir.resolve("a.bp");
        Adios.write(dataset, "x", DataType.INT32, new int[] {1, 2});
        Dataset<Row> table = jadios().load(dataset.toString());

        Adios.write(dataset, "x", DataType.UINT32, new int[] {1, 2});
        assertThatThrownBy(() -> table.select("x").collect())
                .hasMessageContainingAll("'x'", "uint32_t", "does not fit");
        Adios.write(dataset, "x", DataType.INT32, new int[] {1, 2}, 1, 2);
        assertThatThrownBy(() -> table.select("x").collect())
                .hasMessageContainingAll("'x'", "2 dimensions", "does not fit");
        assertThatThrownBy(() -> table.selectExpr("max(x)").collect())
                .hasMessageContainingAll("'x'", "2 dimensions", "does not fit");
        assertThatThrownBy(table::count).hasMessageContainingAll("'x'", "2 dimensions", "does not fit");
        Adios.write(dataset, "other", DataType.INT32, new int[] {1, 2});
        assertThatThrownBy(table::count).hasMessageContaining("no longer has the variable 'x'");
    }

    @Test
    void damageFailsTheQueryUnlessChecksumsAreSwitchedOff() throws IOException {
        Path dataset = dir.resolve("a.bp");
        Adios.write(dataset, "x", DataType.INT8, new byte[10_000]);
        try (RandomAccessFile data =
                new RandomAccessFile(dataset.resolve("data.0").toFile(), "rw")) {
            data.seek(5000);
            data.write(9);
        }

        assertThatThrownBy(() -> planned(dataset, false).collect()).hasMessageContainingAll("data.0", "checksum");
        assertThat(rows(jadios().option("parameters", "VerifyChecksums=Off")
                        .load(dataset.toString())
                        .selectExpr("sum(x)")))
                .containsExactly("9");
    }

    @ParameterizedTest
    @CsvSource({"a.bp", "a.h5", "a_%T.bp"})
    void noStreamOfHadoopsStaysOpen(String name) {
        Path dataset = dir.resolve(name);
        Datasets.ramp(dataset, 3, 4, 40_000);
        int before = OtherFileSystem.openStreams();
        Dataset<Row> table = jadios().load(OtherFileSystem.url(dataset));

        assertThat(rows(table.selectExpr("sum(y)"))).containsExactly("-115199760000");
        assertThat(rows(table.select("x").limit(1))).containsExactly("0.0");
        assertThat(OtherFileSystem.openStreams()).isEqualTo(before);
    }
}
