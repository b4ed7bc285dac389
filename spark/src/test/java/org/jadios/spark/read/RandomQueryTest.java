package org.jadios.spark.read;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jadios.Kind;
import org.jadios.spark.support.OtherFileSystem;
import org.jadios.spark.support.SparkTestBase;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Seeded random queries give the same rows as on a Parquet copy. {@code -Dseed=N} takes other datasets and queries. */
class RandomQueryTest extends SparkTestBase {
    @ParameterizedTest(name = "{1}: {2} of {3} dimensions {4}")
    @CsvSource({
        "1, a.bp, GLOBAL_ARRAY, 1, compiled",
        "2, a.bp, GLOBAL_ARRAY, 2, ''",
        "3, a.bp, JOINED_ARRAY, 1, zstd",
        "4, a.bp, LOCAL_ARRAY, 2, hadoop",
        "5, a.h5, GLOBAL_ARRAY, 2, hadoop zstd",
        "6, a.h5, LOCAL_ARRAY, 1, ''",
        "7, a_%T.bp, GLOBAL_ARRAY, 3, hadoop",
        "8, a_%T.h5, JOINED_ARRAY, 1, ''"
    })
    @Timeout(value = 20, unit = TimeUnit.MINUTES)
    void asOnParquet(int number, String name, Kind kind, int ndim, String flags) {
        long seed = 100 * Long.getLong("seed", 0) + number;
        RandomTable table = new RandomTable(seed, kind, ndim);
        Path dataset = dir.resolve(name);
        table.write(dataset, flags.contains("zstd"));

        SparkSession session = spark().newSession();
        session.conf().set("spark.sql.files.openCostInBytes", 1);
        session.conf().set("spark.sql.shuffle.partitions", 1);
        // The copy is the judge, so Spark itself tests each of its rows.
        session.conf().set("spark.sql.parquet.filterPushdown", false);
        if (!flags.contains("compiled")) {
            session.conf().set("spark.sql.codegen.wholeStage", false);
            session.conf().set("spark.sql.codegen.factoryMode", "NO_CODEGEN");
        }
        String copy = dir.resolve("copy").toString();
        session.createDataFrame(table.rows, table.schema()).coalesce(1).write().parquet(copy);
        session.read().parquet(copy).createOrReplaceTempView("copy");
        session.read()
                .format("jadios")
                .option("variables", "d,f,n,b,u,s,w")
                .load(flags.contains("hadoop") ? OtherFileSystem.url(dataset) : dataset.toString())
                .createOrReplaceTempView("dataset");

        assertThat(rowsOf(session.table("dataset"))).hasSameSizeAs(table.rows).isEqualTo(rowsOf(session.table("copy")));
        RandomSql queries = new RandomSql(seed, table);
        for (int left = Integer.getInteger("queries", Tools.repeats(18, 400)); left > 0; left--) {
            String sql = queries.next();
            assertThat(rowsOf(session.sql(sql.formatted("dataset"))))
                    .as("seed %s: %s", seed, sql)
                    .isEqualTo(rowsOf(session.sql(sql.formatted("copy"))));
        }
    }

    /** Which of the two zeros a minimum is depends on the order of the rows, also in Parquet. */
    private static List<String> rowsOf(Dataset<Row> result) {
        boolean aggregated = String.join("", result.columns()).contains("(");
        return result.collectAsList().stream()
                .map(row -> aggregated ? row.toString().replace("-0.0", "0.0") : row.toString())
                .sorted()
                .toList();
    }
}
