package org.jadios.benchmarks.comparison;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jadios.benchmarks.driver.DriverProcess;
import org.jadios.benchmarks.workload.DatasetSpec;

/**
 * The I/O implementations that the benchmarks compare, and how each one's driver is started. To add one, write a
 * driver that reads a {@link PlanFile} and runs the commands of {@code DriverCommand}, and name it here.
 */
public enum Implementation {
    JADIOS("jadios"),
    /** Reads with plain gets what a question is about, and does not answer it. */
    JADIOS_GET("jadios, only reading"),
    ADIOS2("ADIOS2"),
    H5PY("h5py"),
    PLAIN_LOOP("plain loop"),

    /** The plain loop with a copy for each block, min/max, a checksum for each page, and the row's zstd. */
    FULL_LOOP("full loop"),

    /** Stands in results for a row's last loop, when that first loads the classes of a first call of jadios. */
    CLASS_LOADING("loop that loads the classes");

    /** The jars that only the benchmarks need. A search for services would open them. */
    private static final List<String> HARNESS_JARS = List.of("jmh-", "jopt-simple-", "commons-math3-", "picocli-");

    /** What only S3 needs, which a program on files does not have on its class path. */
    private static final List<String> S3_JARS =
            List.of("storage-s3", "/software/amazon/", "/io/netty/", "/httpcomponents/", "reactive-streams", "slf4j");

    private final String label;

    Implementation(String label) {
        this.label = label;
    }

    String label() {
        return label;
    }

    /** Returns whether this is one of the loops that use no library. */
    boolean isLoop() {
        return this == PLAIN_LOOP || this == FULL_LOOP;
    }

    /** Returns why this implementation cannot be benchmarked on a dataset, or nothing if it can. */
    Optional<String> whyUnavailable(DatasetSpec dataset) {
        if (this == H5PY && !Files.isExecutable(python())) {
            return Optional.of("h5py, which needs " + python() + " (.ci/install puts it there)");
        }
        return this == ADIOS2 ? Adios2Installation.writing(dataset).whyUnavailable() : Optional.empty();
    }

    /** Returns the command line of the driver, up to the arguments that all drivers take. */
    List<String> driver(DatasetSpec dataset, int threads, List<String> jvmOptions)
            throws IOException, InterruptedException {
        return switch (this) {
            case JADIOS, JADIOS_GET -> java(JADIOS.label, jvmOptions);
            case PLAIN_LOOP -> java(Integer.toString(threads), jvmOptions);
            case FULL_LOOP -> java("full:" + threads, jvmOptions);
            case CLASS_LOADING -> throw new IllegalStateException("Another loop is run for this");
            case ADIOS2 -> List.of(Adios2Installation.writing(dataset).driver().toString());
            case H5PY -> {
                try (InputStream in =
                        Objects.requireNonNull(Implementation.class.getResourceAsStream("h5py_driver.py"))) {
                    yield List.of(python().toString(), "-c", new String(in.readAllBytes(), StandardCharsets.UTF_8));
                }
            }
        };
    }

    private static Path python() {
        return Adios2Installation.tools().resolve("hdf5-2/bin/python");
    }

    /**
     * The JVM has no flags but those that the user of {@code bin/bench} asked for. The jars of jadios come first on its class path, as
     * Maven orders them for a program with one engine.
     */
    private static List<String> java(String driver, List<String> options) {
        String root = BenchmarkSettings.checkout().toString();
        String classPath = Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> HARNESS_JARS.stream().noneMatch(new File(entry).getName()::startsWith))
                .filter(entry -> S3_JARS.stream().noneMatch(entry::contains))
                .sorted(Comparator.comparing(entry -> !entry.startsWith(root)))
                .collect(Collectors.joining(File.pathSeparator));
        List<String> words = new ArrayList<>();
        words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        words.addAll(options);
        words.addAll(List.of("-cp", classPath, DriverProcess.class.getName(), driver));
        return words;
    }
}
