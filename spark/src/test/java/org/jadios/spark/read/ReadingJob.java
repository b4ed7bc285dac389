package org.jadios.spark.read;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.jadios.DataType;
import org.jadios.spark.support.OtherFileSystem;

/** An application that writes datasets to the folder that it is given, and prints what queries make of them. An executor dies on the way. */
public final class ReadingJob {
    private static final long FATAL_ROW = -700_000;

    private ReadingJob() {}

    public static void main(String[] args) {
        String folder = args[0];
        SparkSession spark = SparkSession.builder()
                .config("spark.sql.files.maxPartitionBytes", 2 << 20)
                .config("spark.sql.adaptive.enabled", false)
                .config("spark.sql.catalog.jadios", "org.jadios.spark.JadiosCatalog")
                .getOrCreate();
        try {
            UDF1<Long, Long> dying = y -> {
                if (y == FATAL_ROW && TaskContext.get().attemptNumber() == 0) {
                    Files.writeString(
                            Path.of(folder, "killed.txt"),
                            Long.toString(ProcessHandle.current().pid()));
                    Runtime.getRuntime().halt(9);
                }
                return y;
            };
            String series = Datasets.ramp(Path.of(folder, "d_%T.h5"), 4, 5, 50_000);
            Dataset<Row> table = spark.read().format("jadios").load(OtherFileSystem.url(Path.of(series)));
            print(
                    "survived",
                    table.where("x >= 10")
                            .select(udf(dying, DataTypes.LongType)
                                    .apply(col("y"))
                                    .as("y"))
                            .selectExpr("count(y)", "sum(y)"));
            print("metadata", table.where("step = 1").selectExpr("count(*)", "max(x)"));

            // Spark's own, older libraries compress and decompress these.
            String packed = Datasets.write(
                    Path.of(folder, "packed.bp"),
                    (io, out) -> {
                        for (String name : List.of("zstd", "lz4")) {
                            Datasets.put(
                                    io,
                                    out,
                                    name,
                                    DataType.INT64,
                                    LongStream.range(0, 10_000).toArray(),
                                    10_000);
                        }
                    },
                    io -> {
                        io.addOperation("zstd", "zstd", Map.of());
                        io.addOperation("lz4", "blosc", Map.of("compressor", "lz4"));
                    });
            spark.sql("CREATE TABLE packed USING jadios OPTIONS (path '" + packed + "')");
            print("packed", spark.sql("SELECT sum(zstd), sum(lz4) FROM packed WHERE i0 >= 5000"));
            print("by path", spark.sql("SELECT * FROM jadios.`" + packed + "`.lz4 WHERE lz4 = 7"));
        } finally {
            spark.stop();
        }
    }

    private static void print(String title, Dataset<Row> result) {
        System.out.println(title + ": " + Datasets.rows(result));
    }
}
