package org.jadios.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.DataType;
import org.jadios.Shape;
import org.jadios.Value;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.spark.support.StockSpark;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's page, the example and the benchmark run on stock Spark, in a folder that has {@code heat.bp}. */
class SparkManualIT {
    /** The row of the manual's first query. */
    private static final String HOT_ROW = "| 99| 513.0|";

    @TempDir
    Path dir;

    /** The variables are those of the example {@code heat}. */
    @BeforeEach
    void writeHeat() {
        AdiosIO io = Adios.create().declareIO("heat");
        Variable<double[]> temperature = io.defineVariable("T", DataType.FLOAT64, Shape.global(120, 4));
        Value<Long> iteration = io.defineValue("iteration", DataType.INT64);
        io.defineAttribute("T/unit", "K");
        try (WriteEngine out = io.openWriter(dir.resolve("heat.bp"))) {
            for (long step = 0; step < 10; step++) {
                double warming = (double) step;
                double[] plate = new double[120 * 4];
                Arrays.setAll(plate, i -> 405 + warming + Math.floorDiv(i, 4));
                out.beginStep();
                out.put(temperature, plate);
                out.put(iteration, 10 * step);
                out.endStep();
            }
        }
    }

    private static List<String> blocks(String language) throws IOException {
        return Pattern.compile("^```" + language + "\n(.*?)^```$", Pattern.MULTILINE | Pattern.DOTALL)
                .matcher(Files.readString(Tools.root().resolve("docs/spark.md")))
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    /** The Java blocks run in order, each in its own scope and with the session {@code spark}. The SQL follows. */
    @Test
    void theJavaAndSqlOfThePageRun() throws IOException {
        StringBuilder source = new StringBuilder("""
                import static org.apache.spark.sql.functions.*;
                import java.nio.file.*; import java.util.*; import org.apache.spark.sql.*; import org.jadios.*;
                public class Page { public static void main(String[] statements) throws Exception {
                SparkSession spark = SparkSession.builder().master("local[2]").config("spark.sql.shuffle.partitions", 2).getOrCreate();
                """);
        blocks("java").forEach(block -> source.append("{\n").append(block).append("}\n"));
        source.append("for (String statement : statements) { spark.sql(statement).show(); } spark.stop(); }}");
        Path page = Files.writeString(dir.resolve("Page.java"), source);
        List<String> statements = List.of(
                String.join("", blocks("sql")).replaceAll("--.*", "").strip().split(";", 0));

        assertThat(Command.run(StockSpark.of(StockSpark.NEWEST).java(dir, StockSpark.builtJar()), page, statements)
                        .checkedOut())
                .contains("T: double (nullable = true)", HOT_ROW, "|   9| 414.0| 533.0|", "|       90| 473.5|");
    }

    @Test
    void theScalaOfThePageRunsInTheShell() throws IOException {
        Path script = Files.writeString(dir.resolve("page.scala"), String.join("", blocks("scala")));
        Path shell = Tools.installed("spark", "spark-shell");

        assertThat(Command.run(
                                List.of("env", "-C", dir, "-u", "SPARK_HOME", "SPARK_LOCAL_IP=127.0.0.1"),
                                List.of(
                                        "PYSPARK_PYTHON=" + shell.resolveSibling("python"),
                                        "SPARK_SUBMIT_OPTS=-XX:TieredStopAtLevel=1"),
                                List.of(shell, "--master", "local[2]", "--conf", "spark.ui.enabled=false"),
                                List.of(
                                        "--conf",
                                        "spark.driver.host=127.0.0.1",
                                        "--jars",
                                        StockSpark.builtJar(),
                                        "-I",
                                        script))
                        .checkedOut())
                .contains(HOT_ROW);
    }

    @Test
    void theExampleRuns() {
        Path example = Tools.root().resolve("spark/examples/HotRows.java");

        assertThat(Command.run(StockSpark.of(StockSpark.NEWEST).java(dir, StockSpark.builtJar()), example, "heat.bp")
                        .checkedOut())
                .contains("|   9|414.0|533.0|", "| 60|  4|474.0|");
    }

    @Test
    void theBenchmarkRuns() {
        assertThat(Command.run(
                                "env",
                                "JAVA_OPTS=-XX:TieredStopAtLevel=1",
                                Tools.root().resolve("bin/bench"),
                                "spark",
                                "--quick",
                                "plain",
                                "planning",
                                "--dir",
                                dir)
                        .checkedOut())
                .contains("| Sum all columns |", "range of 1% |", "| Planning |");
    }
}
