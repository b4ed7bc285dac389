package org.jadios.tests.support;

import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Finds the outside programs and data that tests need. Such a test must be tagged "slow", so that a plain {@code mvn
 * verify} needs only a JDK. A test whose tool is missing skips with the reason, and fails in CI.
 */
public final class Tools {
    /** The ADIOS2 release that has h5py beside it, and no Blosc. */
    public static final String ADIOS2 = "2.12.1";

    /** The ADIOS2 release that has Blosc. */
    public static final String ADIOS2_BLOSC = "2.11.0";

    /** The option for a JVM that moves gigabytes, and so gains from the optimising compiler. */
    public static final String OPTIMISING = "-XX:TieredStopAtLevel=4";

    /** The two MPIs, by the suffix of Debian's launcher. */
    public static final List<String> MPIS = List.of("mpich", "openmpi");

    private Tools() {}

    /** Returns how often to repeat something: the second number with {@code -Dthorough}. */
    public static int repeats(int usual, int thorough) {
        return Boolean.getBoolean("thorough") ? thorough : usual;
    }

    /** Returns the root of the checkout. */
    public static Path root() {
        return Path.of(System.getProperty("jadios.root"));
    }

    /** Returns a program, such as {@code bpls} or {@code python}, of the installation of an ADIOS2 release. */
    public static Path adios2(String release, String program) {
        return installed("adios2-" + release, program);
    }

    /** Returns a program of the installation of HDF5 2, whose {@code python} has h5py and hdf5plugin. */
    public static Path hdf5(String program) {
        return installed("hdf5-2", program);
    }

    /** Returns a program of one of the environments that {@code .ci/install} creates. */
    public static Path installed(String environment, String program) {
        String tools = Objects.requireNonNullElse(
                System.getenv("JADIOS_TOOLS"), System.getProperty("user.home") + "/.cache/jadios-tools");
        Path path = Path.of(tools, environment, "bin", program);
        require(Files.isExecutable(path), environment + " is not installed (.ci/install does it): no " + path);
        return path;
    }

    /** Returns the folder of datasets that other people's codes wrote. */
    public static Path publicData() {
        Path path = root().resolveSibling("shared").resolve("public-data");
        require(Files.isDirectory(path), "the public datasets are not in " + path);
        return path;
    }

    /** Returns a program on the search path. */
    public static Path onPath(String program) {
        Optional<Path> found = Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> Path.of(folder, program))
                .filter(Files::isExecutable)
                .findFirst();
        require(found.isPresent(), program + " is not installed");
        return found.orElseThrow();
    }

    /** Returns the words that start a command on some ranks of one of {@link #MPIS}, on this machine alone. */
    public static List<String> mpiexec(String mpi, int ranks) {
        List<String> words = new ArrayList<>(List.of("env"));
        if (mpi.equals("mpich")) {
            words.addAll(List.of("UCX_TLS=self,sm", "HYDRA_IFACE=lo"));
            words.add(onPath("mpiexec.mpich").toString());
        } else {
            words.addAll(List.of("OMPI_MCA_pml=ob1", "OMPI_MCA_btl=self,vader", "OMPI_MCA_oob_tcp_if_include=lo"));
            words.add(onPath("mpiexec.openmpi").toString());
            words.addAll(List.of("--allow-run-as-root", "--oversubscribe", "--bind-to", "none"));
        }
        // Open MPI rewrites the arguments of a program named java.
        words.addAll(List.of("-n", Integer.toString(ranks), "env"));
        return words;
    }

    /** Returns the words that run a main class of the tests' class path in a new JVM. */
    public static List<String> java(Class<?> main, String... jvmOptions) {
        List<String> words = new ArrayList<>();
        words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        words.addAll(List.of("-cp", System.getProperty("java.class.path"), "--enable-native-access=ALL-UNNAMED"));
        words.addAll(List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
        words.addAll(List.of(jvmOptions));
        words.add(main.getName());
        return words;
    }

    /** Skips the test unless the condition holds, or fails it in CI. */
    public static void require(boolean present, String reason) {
        if ("slow".equals(System.getProperty("jadios.excludedTags"))) {
            fail("This test needs something from outside the checkout, so it must have @Tag(\"slow\")");
        }
        if (!present && "true".equals(System.getenv("CI"))) {
            fail(reason);
        }
        assumeTrue(present, reason);
    }
}
