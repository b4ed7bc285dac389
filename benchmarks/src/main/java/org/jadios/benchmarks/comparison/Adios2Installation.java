package org.jadios.benchmarks.comparison;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import org.jadios.benchmarks.workload.DatasetSpec;

/** Finds a release of ADIOS2 that {@code .ci/install} installed, and builds the C++ benchmark driver against it. */
record Adios2Installation(String release) {
    static final Adios2Installation LATEST = new Adios2Installation("2.12.1");
    static final Adios2Installation WITH_BLOSC = new Adios2Installation("2.11.0");

    static Adios2Installation writing(DatasetSpec dataset) {
        return dataset.format().operation().equals("blosc") ? WITH_BLOSC : LATEST;
    }

    /** Returns the launcher for all contestants: that of ADIOS2's MPI, or else the system's MPICH. */
    static Optional<Path> mpiexec() {
        return Optional.of(LATEST.program("mpiexec"))
                .filter(Files::isExecutable)
                .or(() -> onPath("mpiexec.hydra"));
    }

    /** Returns why this release cannot be benchmarked, or nothing if it can. */
    Optional<String> whyUnavailable() {
        if (!Files.isExecutable(program("bpls"))) {
            return Optional.of("ADIOS2 " + release + ", which is not in " + prefix() + " (.ci/install puts it there)");
        }
        return onPath("g++").isPresent() ? Optional.empty() : Optional.of("ADIOS2, whose driver needs g++");
    }

    Path program(String name) {
        return prefix().resolve("bin").resolve(name);
    }

    /** Returns the C++ driver's executable, which is built once for each source and installation. */
    Path driver() throws IOException, InterruptedException {
        return driver("adios2_driver.cpp");
    }

    /** Like {@link #driver()}, for the source of the given name. */
    Path driver(String resource) throws IOException, InterruptedException {
        byte[] source;
        try (InputStream in = Objects.requireNonNull(Adios2Installation.class.getResourceAsStream(resource))) {
            source = in.readAllBytes();
        }
        Path folder = Files.createDirectories(
                BenchmarkSettings.checkout().resolve("target").resolve("bench"));
        Path driver = folder.resolve(
                "adios2-" + release + "-" + Integer.toHexString(Objects.hash(Arrays.hashCode(source), prefix())));
        if (!Files.exists(driver)) {
            System.err.println("Compiling the driver of ADIOS2 " + release);
            Path file = Files.write(Files.createTempFile(folder, "player", ".cpp"), source);
            Path built = Path.of(file + ".out");
            Path lib = prefix().resolve("lib");
            ChildProcesses.run(new ProcessBuilder(
                    "g++",
                    "-O3",
                    "-std=c++17",
                    "-DADIOS2_USE_MPI",
                    "-o",
                    built.toString(),
                    file.toString(),
                    "-isystem",
                    prefix().resolve("include").toString(),
                    "-L" + lib,
                    "-Wl,-rpath," + lib,
                    "-ladios2_cxx_mpi",
                    "-ladios2_cxx",
                    "-lmpi"));
            Files.delete(file);
            Files.move(built, driver, StandardCopyOption.ATOMIC_MOVE);
        }
        return driver;
    }

    /** Returns the folder in which {@code .ci/install} puts its tools. */
    static Path tools() {
        return Path.of(Objects.requireNonNullElse(
                        System.getenv("JADIOS_TOOLS"), System.getProperty("user.home") + "/.cache/jadios-tools"))
                .toAbsolutePath();
    }

    private Path prefix() {
        return tools().resolve("adios2-" + release);
    }

    private static Optional<Path> onPath(String program) {
        return Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> Path.of(folder, program))
                .filter(Files::isExecutable)
                .findFirst();
    }
}
