package org.jadios.spark.support;

import java.nio.file.Path;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.SparkSession;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.io.TempDir;

/** Gives tests a folder, and a local Spark on loopback that all of them share. */
public abstract class SparkTestBase {
    private static SparkSession shared;

    @TempDir
    protected Path dir;

    /** Returns the session, and makes it this thread's active one. {@code newSession()} gives one with settings of its own. */
    protected static synchronized SparkSession spark() {
        if (shared == null) {
            shared = SparkSession.builder()
                    .master("local[2]")
                    .config("spark.driver.host", "127.0.0.1")
                    .config("spark.driver.bindAddress", "127.0.0.1")
                    .config("spark.ui.enabled", false)
                    .config("spark.sql.shuffle.partitions", 2)
                    .config("spark.sql.adaptive.enabled", false)
                    .config(
                            "spark.sql.warehouse.dir",
                            Tools.root().resolve("spark/target/warehouse").toString())
                    .config("spark.hadoop.fs." + OtherFileSystem.SCHEME + ".impl", OtherFileSystem.class.getName())
                    .getOrCreate();
        }
        SparkSession.setActiveSession(shared);
        return shared;
    }

    protected static DataFrameReader jadios() {
        return spark().read().format("jadios");
    }
}
