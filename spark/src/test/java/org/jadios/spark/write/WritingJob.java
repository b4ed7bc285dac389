package org.jadios.spark.write;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.jadios.UsageException;

/** An application that writes in every mode to the folder that it is given. On a cluster, an executor dies on the way. */
public final class WritingJob {
    static final long ROWS = 400_000;
    private static final long FATAL_ROW = 170_000;

    private WritingJob() {}

    public static void main(String[] args) {
        String folder = args[0];
        SparkSession spark = SparkSession.builder().getOrCreate();
        try {
            boolean cluster = !spark.sparkContext().isLocal();
            UDF1<Long, Long> dying = id -> {
                if (cluster && id == FATAL_ROW && TaskContext.get().attemptNumber() == 0) {
                    try (Stream<Path> files = Files.walk(Path.of(folder, "big.bp"))) {
                        Files.write(
                                Path.of(folder, "at-death.txt"),
                                files.map(Path::toString).toList());
                    } finally {
                        Runtime.getRuntime().halt(9);
                    }
                }
                return id;
            };
            spark.range(0, ROWS, 1, 4)
                    .select(udf(dying, DataTypes.LongType).apply(col("id")).as("id"))
                    .write()
                    .format("jadios")
                    .option("blockRows", 10_000)
                    .save(folder + "/big.bp");
            writeInEveryMode(spark, folder);
        } finally {
            spark.stop();
        }
    }

    private static void writeInEveryMode(SparkSession spark, String folder) {
        for (String mode : new String[] {"errorifexists", "ignore", "overwrite", "append"}) {
            pair(spark, 0).mode(mode).save(folder + "/" + mode + ".bp");
            try {
                pair(spark, 2).mode(mode).save(folder + "/" + mode + ".bp");
            } catch (UsageException e) {
                System.out.println(mode + ": " + e.getMessage());
            }
        }
    }

    private static DataFrameWriter<Long> pair(SparkSession spark, long first) {
        return spark.range(first, first + 2, 1, 2).write().format("jadios");
    }
}
