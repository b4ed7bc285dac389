import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.DataType;
import org.jadios.Shape;
import org.jadios.Variable;
import org.jadios.WriteEngine;

/** What {@code bin/bench spark} runs: queries on BP5 beside the same on Spark's own Parquet, and the growth of planning. */
@SuppressWarnings("DefaultPackage")
public final class SparkBench {
    private static final String USAGE = """
            Usage: bench spark [--quick] [--rounds N] [--dir FOLDER] [plain] [zstd] [planning]
            Measures jadios beside Parquet in one local Spark, and prints Markdown. By default it runs plain and planning.
            The exit status is 1 if answers differ.""";

    private static final List<String> DOUBLES = List.of("x", "y", "z", "vx", "vy", "vz");
    private static final String SUMS = "sum(id), sum(x), sum(y), sum(z), sum(vx), sum(vy), sum(vz)";
    private static final int BLOCKS = 100;

    /**
     * @param goal how many times as fast as Parquet jadios should be, or 0
     * @param repeats how many times the usual rounds it gets, because it is short
     */
    private record Workload(String title, String sql, double goal, int warmUps, int repeats) {}

    private static final List<Workload> WORKLOADS = List.of(
            new Workload("Sum all columns", "SELECT " + SUMS + " FROM %s", 1.3, 4, 1),
            new Workload(
                    "The same where `x` is in a range of 1%",
                    "SELECT " + SUMS + " FROM %s WHERE x >= 0.425 AND x < 0.435", 1.5, 25, 4),
            new Workload(
                    "The same where `vx > 4`, which nearly every block has",
                    "SELECT " + SUMS + " FROM %s WHERE vx > 4",
                    0,
                    2,
                    1));

    private final SparkSession spark;
    private final Path folder;
    private final boolean quick;
    private final int rounds;

    private SparkBench(SparkSession spark, Path folder, boolean quick, int rounds) {
        this.spark = spark;
        this.folder = folder;
        this.quick = quick;
        this.rounds = rounds;
    }

    public static void main(String[] args) throws IOException {
        List<String> words = new ArrayList<>(List.of(args));
        boolean quick = words.remove("--quick");
        String rounds = take(words, "--rounds", quick ? "1" : "5");
        Path parent = Path.of(take(words, "--dir", System.getProperty("java.io.tmpdir")));
        if (!List.of("plain", "zstd", "planning").containsAll(words) || !rounds.matches("[1-9][0-9]{0,3}")) {
            System.err.println(USAGE);
            System.exit(words.contains("--help") || words.contains("-h") ? 0 : 2);
        }
        Path folder = Files.createTempDirectory(parent.toAbsolutePath(), "jadios-bench");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(folder)));
        SparkSession spark = SparkSession.builder()
                .master("local[*]")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.ui.enabled", false)
                .config("spark.sql.warehouse.dir", folder.resolve("warehouse").toString())
                .getOrCreate();
        try {
            System.out.printf(
                    "Spark %s on %s cores, Java %s. Times are medians of %s rounds or more, in milliseconds.%n%n",
                    spark.version(), Runtime.getRuntime().availableProcessors(), Runtime.version(), rounds);
            SparkBench bench = new SparkBench(spark, folder, quick, Integer.parseInt(rounds));
            if (words.isEmpty() || words.contains("plain")) {
                bench.queries("plain", List.of("snappy", "uncompressed"));
            }
            if (words.contains("zstd")) {
                bench.queries("zstd", List.of("zstd"));
            }
            if (words.isEmpty() || words.contains("planning")) {
                bench.planning();
            }
        } finally {
            spark.stop();
        }
    }

    private static String take(List<String> words, String option, String otherwise) {
        int at = words.indexOf(option);
        if (at < 0 || at + 1 == words.size()) {
            return otherwise;
        }
        words.remove(at);
        return words.remove(at);
    }

    /** Compares BP5 with Parquet under some codecs. All other settings are the defaults of both, so jadios verifies checksums. */
    private void queries(String operator, List<String> codecs) throws IOException {
        int perBlock = quick ? 500 : 100_000;
        Path dataset = folder.resolve(operator + ".bp");
        writeParticles(dataset, BLOCKS, perBlock, operator);
        spark.read().format("jadios").load(dataset.toString()).createOrReplaceTempView("bp");
        List<String> tables = new ArrayList<>(List.of("bp"));
        System.out.printf(
                Locale.ROOT, "| %,d particles | BP5, %s, %d MB |", BLOCKS * perBlock, operator, megabytes(dataset));
        for (String codec : codecs) {
            Path copy = folder.resolve(codec + ".parquet");
            spark.table("bp")
                    .drop("step", "i0")
                    .write()
                    .option("compression", codec)
                    .parquet(copy.toString());
            spark.read().parquet(copy.toString()).createOrReplaceTempView(codec);
            tables.add(codec);
            System.out.printf(Locale.ROOT, " Parquet, %s, %d MB | Speed (goal) |", codec, megabytes(copy));
        }
        System.out.printf("%n|---|--:|%s%n", "--:|--:|".repeat(codecs.size()));
        for (Workload workload : WORKLOADS) {
            double[] times = measure(workload, tables);
            System.out.printf(Locale.ROOT, "| %s | %.0f |", workload.title, times[0]);
            for (int peer = 1; peer < times.length; peer++) {
                double speed = times[peer] / times[0];
                System.out.printf(
                        Locale.ROOT,
                        speed < workload.goal ? " %.0f | **%.2f**%s |" : " %.0f | %.2f%s |",
                        times[peer],
                        speed,
                        workload.goal > 0 ? " (" + workload.goal + ")" : "");
            }
            System.out.println();
        }
        System.out.println();
    }

    /** The tables take turns, so that a slow spell of the machine meets them all. A time runs from the SQL text to its answer. */
    private double[] measure(Workload workload, List<String> tables) {
        int measured = quick ? rounds : rounds * workload.repeats;
        double[][] times = new double[tables.size()][measured];
        Row expected = null;
        for (int round = quick ? 0 : -workload.warmUps; round < measured; round++) {
            for (int turn = 0; turn < tables.size(); turn++) {
                int table = Math.floorMod(turn + round, tables.size());
                long start = System.nanoTime();
                Row answer = spark.sql(workload.sql.formatted(tables.get(table)))
                        .collectAsList()
                        .get(0);
                times[table][Math.max(0, round)] = (System.nanoTime() - start) / 1e6;
                expected = expected == null ? answer : expected;
                checkSame(answer, expected, tables.get(table));
            }
        }
        return Arrays.stream(times).mapToDouble(SparkBench::median).toArray();
    }

    private static void checkSame(Row answer, Row expected, String table) {
        boolean same = answer.getLong(0) == expected.getLong(0);
        for (int i = 1; i < answer.size(); i++) {
            same &= Math.abs(answer.getDouble(i) - expected.getDouble(i))
                    <= 1e-6 + 1e-9 * Math.abs(expected.getDouble(i));
        }
        if (!same) {
            throw new IllegalStateException(table + " gives " + answer + ", and another table " + expected);
        }
    }

    /** From the path to the tasks, with the open and the schema, for a filter that keeps half of the blocks. */
    private void planning() {
        System.out.println("| Blocks of each of 7 variables | Planning | Microseconds per block |");
        System.out.println("|--:|--:|--:|");
        List<Integer> sizes = quick ? List.of(10, 100) : List.of(1_000, 10_000, 30_000, 100_000);
        sizes.forEach(blocks -> writeParticles(folder.resolve(blocks + ".bp"), blocks, 16, "plain"));
        double[][] times = new double[sizes.size()][rounds];
        for (int round = quick ? 0 : -2; round < rounds; round++) {
            for (int i = 0; i < sizes.size(); i++) {
                long start = System.nanoTime();
                Dataset<Row> half = spark.read()
                        .format("jadios")
                        .load(folder.resolve(sizes.get(i) + ".bp").toString())
                        .where("x < 0.5");
                if (half.queryExecution().toRdd().getNumPartitions() == 0) {
                    throw new IllegalStateException("The plan has no tasks");
                }
                times[i][Math.max(0, round)] = (System.nanoTime() - start) / 1e6;
            }
        }
        for (int i = 0; i < sizes.size(); i++) {
            double time = median(times[i]);
            System.out.printf(Locale.ROOT, "| %,d | %.0f | %.1f |%n", sizes.get(i), time, 1000 * time / sizes.get(i));
        }
    }

    /** An id and six doubles. They are sorted by x, which is uniform from 0 to 1, and otherwise random. */
    private static void writeParticles(Path dataset, int blocks, int perBlock, String operator) {
        AdiosIO io = Adios.create().declareIO("particles");
        io.setParameter("Durability", "None");
        Variable<long[]> id = io.defineVariable("id", DataType.INT64, Shape.joinedRows());
        List<Variable<double[]>> columns = DOUBLES.stream()
                .map(name -> io.defineVariable(name, DataType.FLOAT64, Shape.joinedRows()))
                .toList();
        if (!operator.equals("plain")) {
            Stream.concat(Stream.of("id"), DOUBLES.stream()).forEach(name -> io.addOperation(name, operator, Map.of()));
        }
        SplittableRandom random = new SplittableRandom(1);
        double total = (double) blocks * perBlock;
        long[] ids = new long[perBlock];
        double[] values = new double[perBlock];
        try (WriteEngine out = io.openWriter(dataset)) {
            out.beginStep();
            for (long first = 0; first < (long) blocks * perBlock; first += perBlock) {
                long offset = first;
                Arrays.setAll(ids, i -> random.nextLong(1L << 36));
                out.put(id, ids);
                for (Variable<double[]> column : columns) {
                    if (column.name().equals("x")) {
                        Arrays.setAll(values, i -> ((double) (offset + i) + random.nextDouble()) / total);
                    } else if (column.name().startsWith("v")) {
                        // A small dataset needs a wider spread for any vx to exceed 4.
                        Arrays.setAll(values, i -> random.nextGaussian(0, total < 1e6 ? 2 : 1));
                    } else {
                        Arrays.setAll(values, i -> random.nextDouble());
                    }
                    out.put(column, values);
                }
            }
            out.endStep();
        }
    }

    private static double median(double[] values) {
        double[] sorted = values.clone();
        Arrays.sort(sorted);
        return sorted[sorted.length / 2];
    }

    private static long megabytes(Path dataset) throws IOException {
        try (Stream<Path> files = Files.walk(dataset)) {
            return files.filter(Files::isRegularFile)
                            .mapToLong(file -> file.toFile().length())
                            .sum()
                    / 1_000_000;
        }
    }

    private static void delete(Path scratch) {
        try (Stream<Path> files = Files.walk(scratch)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        } catch (IOException e) {
            System.err.println("bench: cannot delete " + scratch + ": " + e);
        }
    }
}
