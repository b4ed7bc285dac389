package org.jadios.spark.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.apache.spark.launcher.JavaModuleOptions;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;

/** An installation of one release of Spark, made of its jars from Maven. It runs programs with the built jar, on loopback. */
public record StockSpark(Path home) {
    public static final String NEWEST = "4.3.0";
    public static final String OLDEST = "4.0.5";

    /** Two executor processes with a core each. A worker replaces an executor that dies. */
    public static final String CLUSTER = "local-cluster[2,1,700]";

    private static final String QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

    /** Returns a release, which is kept in the build's folder after its first use. */
    public static synchronized StockSpark of(String release) {
        Path home = Tools.root().resolve("spark/target/spark-" + release);
        try {
            if (!Files.exists(home.resolve("RELEASE"))) {
                Command.run(
                                Tools.onPath("mvn"),
                                List.of("-B", "-q", "-Dmaven.repo.local=" + System.getProperty("jadios.repository")),
                                List.of("-f", Tools.root().resolve("spark/src/test/resources/stock-spark")),
                                "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy-dependencies",
                                List.of("-Drelease=" + release, "-DoutputDirectory=" + home.resolve("jars")))
                        .checkedOut();
                Files.createFile(home.resolve("RELEASE"));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new StockSpark(home);
    }

    /** Returns the one jar that users add to Spark. */
    public static Path builtJar() {
        return Path.of(System.getProperty("jadios.spark.jar"));
    }

    public List<Path> jars() throws IOException {
        try (Stream<Path> jars = Files.list(home.resolve("jars"))) {
            return jars.sorted().toList();
        }
    }

    /** Returns the words that start a JVM with Spark's jars and the given ones, up to its main class. */
    public List<String> java(Path work, Path... moreJars) {
        List<String> words = new ArrayList<>(List.of("env", "-C", work.toString(), "SPARK_HOME=" + home));
        words.addAll(List.of("SPARK_SCALA_VERSION=2.13", "SPARK_LOCAL_IP=127.0.0.1", "SPARK_LOCAL_DIRS=" + work));
        words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        words.addAll(List.of((QUICK_JVM + " " + JavaModuleOptions.defaultModuleOptions()).split(" ", -1)));
        StringBuilder classPath = new StringBuilder(home + "/jars/*");
        for (Path jar : moreJars) {
            classPath.append(':').append(jar);
        }
        words.addAll(
                List.of("-Xmx1g", "-Djava.io.tmpdir=" + work, "-Dspark.ui.enabled=false", "-cp", classPath.toString()));
        return words;
    }

    /** Returns the words of {@code spark-submit --jars jadios-spark.jar}, up to the program. */
    public List<String> submit(Path work, String master) {
        List<String> words = java(work);
        words.addAll(List.of(
                "org.apache.spark.deploy.SparkSubmit",
                "--master",
                master,
                "--jars",
                builtJar().toString()));
        for (String setting : List.of(
                "spark.executor.memory=700m",
                "spark.executor.extraJavaOptions=" + QUICK_JVM,
                "spark.sql.shuffle.partitions=2",
                "spark.hadoop.fs." + OtherFileSystem.SCHEME + ".impl=" + OtherFileSystem.class.getName())) {
            words.addAll(List.of("--conf", setting));
        }
        return words;
    }

    /**
     * Runs a class of these tests as an application, and returns its standard output. It can use Spark, jadios and the tests'
     * classes, but neither JUnit nor AssertJ. The executors' logs are in the folder {@code work} of {@link #home}.
     */
    public String run(Path work, String master, Class<?> main, Object... arguments) {
        Path application = work.resolve("application.jar");
        Path classes = Tools.root().resolve("spark/target/test-classes");
        ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(System.out, System.err, "cf", application.toString(), "-C", classes.toString(), "org");
        return Command.run(submit(work, master), "--class", main.getName(), application, List.of(arguments))
                .checkedOut();
    }
}
