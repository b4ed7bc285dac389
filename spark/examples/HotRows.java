import static org.apache.spark.sql.functions.avg;
import static org.apache.spark.sql.functions.count;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Finds the hot rows of the plate that {@code bin/example heat} simulates, with Spark on this machine.
 *
 * <pre>
 * java -cp "$SPARK_HOME/jars/*:$(bin/classpath spark)" spark/examples/HotRows.java heat.bp
 * </pre>
 */
@SuppressWarnings("DefaultPackage")
public final class HotRows {
    private HotRows() {}

    public static void main(String[] args) {
        if (args.length != 1) {
            System.err.println("Usage: HotRows DATASET");
            System.exit(2);
        }
        SparkSession spark = SparkSession.builder()
                .master("local[*]")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.ui.enabled", false)
                .config("spark.log.level", "WARN")
                .getOrCreate();
        try {
            Dataset<Row> plate =
                    spark.read().format("jadios").option("variables", "T").load(args[0]);
            plate.createOrReplaceTempView("plate");

            // The metadata answers this, so no temperature is read.
            Dataset<Row> ranges =
                    spark.sql("SELECT step, min(T) AS low, max(T) AS high FROM plate GROUP BY step ORDER BY step DESC");
            ranges.show(5);

            // This reads one step, and of that only the blocks that are hot enough.
            Row last = ranges.first();
            double middle = (last.getDouble(1) + last.getDouble(2)) / 2;
            plate.where(plate.col("step").equalTo(last.getLong(0)))
                    .where(plate.col("T").gt(middle))
                    .groupBy("i0")
                    .agg(count("T").as("hot"), avg("T").as("mean"))
                    .orderBy("i0")
                    .show(5);
        } finally {
            spark.stop();
        }
    }
}
