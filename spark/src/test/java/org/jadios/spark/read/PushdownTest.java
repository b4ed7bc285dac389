package org.jadios.spark.read;

import static java.lang.management.ManagementFactory.getThreadMXBean;
import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.spark.read.Datasets.rows;

import com.sun.management.ThreadMXBean;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.jadios.DataType;
import org.jadios.QueryPart;
import org.jadios.spark.support.SparkTestBase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How much work a plan leaves to the tasks, and what planning itself costs. */
class PushdownTest extends SparkTestBase {
    /** Returns the tasks of a query, which has none if the metadata answers it. */
    private static List<ReadTask> tasksOf(Dataset<Row> query) {
        SparkPlan leaf = query.queryExecution().sparkPlan().collectLeaves().head();
        return leaf instanceof BatchScanExec scan
                ? Arrays.stream(scan.batch().planInputPartitions())
                        .map(ReadTask.class::cast)
                        .toList()
                : List.of();
    }

    private static long bytesOf(List<ReadTask> tasks) {
        return tasks.stream()
                .flatMap(task -> task.parts().stream())
                .mapToLong(QueryPart::bytes)
                .sum();
    }

    /** The table has 3 steps of 10 blocks of 100 rows. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            SELECT sum(x), sum(y) FROM t                                     | 6000 | 4498500.0 -4498500
            SELECT sum(y) FROM t                                             | 3000 | -4498500
            SELECT sum(y) FROM t WHERE step = 1 AND i0 BETWEEN 5 AND 7       |    3 | -3018
            SELECT sum(y) FROM t WHERE step IN (0, 2) AND i0 IN (1, 999)     |    4 | -6000
            SELECT sum(y) FROM t WHERE step = 0 AND i0 < 2 OR step = 2 AND i0 > 997 | 4 | -5998
            SELECT sum(y) FROM t WHERE x > 2997                              |  200 | -5997
            SELECT sum(y) FROM t WHERE x = 5 OR y = -2995                    |  400 | -3000
            SELECT sum(y) FROM t WHERE y IN (0,-1,-2,-3,-4,-5,-6,-7,-8,-9,-20) | 100 | -65
            SELECT sum(y) FROM t WHERE x IS NULL OR x = double('NaN')        |    0 | null
            SELECT sum(y) FROM (SELECT * FROM t LIMIT 2)                     | 1000 | -1
            SELECT count(*), count(x), min(x), max(x), min(y), max(i0) FROM t |   0 | 3000 3000 0.0 2999.0 -2999 999
            SELECT count(*), max(x) FROM t WHERE step = 1 AND i0 < 200       |    0 | 200 1199.0
            SELECT count(*), max(x) FROM t WHERE step = 7                    |    0 | 0 null
            SELECT max(x) FROM t GROUP BY step ORDER BY 1 LIMIT 1            |    0 | 999.0
            SELECT count(*) FROM t WHERE x >= 2800                           |    0 | 200
            SELECT count(*) FROM t WHERE x >= 2850                           |  200 | 150
            SELECT max(x) FROM t WHERE step = 0 AND i0 < 150                 |  150 | 149.0
            """)
    void onlyTheElementsThatMatterAreRead(String sql, long elements, String answer) {
        jadios().load(Datasets.ramp(dir.resolve("a.bp"), 3, 10, 100)).createOrReplaceTempView("t");
        Dataset<Row> query = spark().sql(sql);

        assertThat(bytesOf(tasksOf(query)) / 8).isEqualTo(elements);
        assertThat(rows(query)).containsExactly(answer);
    }

    @Test
    void withoutSureStatisticsTheElementsAreRead() {
        Dataset<Row> plain = jadios().load(Datasets.ramp(dir.resolve("a.bp"), 1, 10, 100, "StatsLevel", "0"));
        Dataset<Row> withNaN = jadios().load(Datasets.write(
                dir.resolve("b.bp"),
                (io, out) -> Datasets.put(io, out, "x", DataType.FLOAT64, new double[] {1, Double.NaN, 2, 3}, 4)));

        assertThat(bytesOf(tasksOf(plain.where("x < 5").select("x")))).isEqualTo(8000);
        assertThat(rows(plain.selectExpr("max(x)", "min(y)"))).containsExactly("999.0 -999");
        assertThat(withNaN.where("x > 100").count()).isEqualTo(1);
        assertThat(rows(withNaN.selectExpr("max(x)"))).containsExactly("NaN");
        assertThat(tasksOf(withNaN.selectExpr("min(x)"))).isEmpty();
    }

    @ParameterizedTest(name = "{0} steps of {1} blocks of {2}")
    @CsvSource({"1, 1, 1000000", "1, 7, 150000", "250, 2, 2000"})
    void tasksAreBalancedAndReadEveryRowOnce(int steps, int blocks, int perBlock) {
        SparkSession session = spark().newSession();
        session.conf().set("spark.sql.files.maxPartitionBytes", 3 << 20);
        session.conf().set("spark.sql.files.openCostInBytes", 100_000);
        Dataset<Row> table =
                session.read().format("jadios").load(Datasets.ramp(dir.resolve("a.bp"), steps, blocks, perBlock));
        long rows = (long) steps * blocks * perBlock;

        LongSummaryStatistics bytes = tasksOf(table).stream()
                .mapToLong(task -> bytesOf(List.of(task)))
                .summaryStatistics();
        assertThat(bytes.getSum()).isEqualTo(16 * rows);
        assertThat(bytes.getCount() % 2).as("tasks for two cores").isZero();
        assertThat(bytes.getMax()).isLessThan(bytes.getMin() * 4 / 3).isLessThan((3 << 20) * 9 / 8);
        assertThat(rows(table.selectExpr("sum(y)", "count_if(x != step * " + blocks * perBlock + " + i0 or x != -y)")))
                .containsExactly(-rows * (rows - 1) / 2 + " 0");
    }

    /** Time is not repeatable, so this counts the bytes that planning allocates, and those that it sends to the tasks. */
    @ParameterizedTest
    @ValueSource(strings = {"a.bp", "a.h5"})
    void planningGrowsLinearlyToAHundredThousandBlocks(String name) {
        long[] few = planningWork(name, 10_000);
        long[] many = planningWork(name, 100_000);

        assertThat(many[0]).as("allocated").isLessThan(12 * few[0]);
        assertThat(many[1]).as("sent").isLessThan(11 * few[1]).isLessThan(100_000 * 200);
    }

    private long[] planningWork(String name, int blocks) {
        String path = Datasets.ramp(dir.resolve(blocks + name), 1, blocks, 2);
        SparkSession session = spark().newSession();
        // As many tasks as a larger dataset would have: their number too grows with the blocks.
        session.conf().set("spark.sql.files.minPartitionNum", blocks / 1000);
        session.conf().set("spark.sql.files.openCostInBytes", 1);
        UnaryOperator<Dataset<Row>> query = table -> table.where("x >= 11 and y > " + -blocks);
        // The first query of a session also sets that up.
        assertThat(tasksOf(
                        query.apply(session.read().format("jadios").load(Datasets.ramp(dir.resolve(name), 1, 10, 2)))))
                .isNotEmpty();

        ThreadMXBean threads = (ThreadMXBean) getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        List<ReadTask> tasks =
                tasksOf(query.apply(session.read().format("jadios").load(path)));
        long allocated = threads.getCurrentThreadAllocatedBytes() - before;
        assertThat(tasks).hasSize(blocks / 1000);
        return new long[] {
            allocated,
            tasks.stream()
                    .mapToLong(task -> SerializationUtils.serialize(task).length)
                    .sum()
        };
    }
}
