package org.jadios.tests.cluster;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;

/**
 * A cluster of three hosts inside this machine, made of network namespaces, with shared file systems and MPI launchers.
 * A test class gets it as a parameter by {@code @ExtendWith(ClusterExtension.class)}.
 *
 * <p>{@link #on} and {@link #launch} return the words of a command, for {@link Command#run} or {@link Command#start}. To
 * run a main class, give them {@link Tools#java}. The shared file systems are mounted on the hosts only, so a test reads
 * its files through such a command.
 */
public final class Cluster implements AutoCloseable {
    /** The hosts on which ranks run. A fourth, {@code server}, has the disks and the network switch. */
    public static final List<String> HOSTS = List.of("h1", "h2", "h3");

    /** A file system that every host mounts by itself. */
    public enum FileSystem {
        /** GlusterFS with its default settings. */
        GLUSTER,
        /** MooseFS with its default settings. */
        MOOSE,
        /** A model of NFS: attributes are cached for three seconds, and locks hold within one host only. */
        CACHED,
        /** Like {@link #CACHED}, and a host keeps what it writes until it closes, syncs, stats or reads the file. */
        HELD,
        /** The same path on every host, but not shared. */
        LOCAL
    }

    /** A way to start an MPI job. None gets a setting that chooses a transport. */
    public enum Launcher {
        /** The {@code mpiexec} of MPICH 5. */
        MPICH,
        /** The {@code mpiexec} of Debian's Open MPI. */
        OPEN_MPI,
        /** Slurm's {@code srun} over PMIx, which leads to Open MPI. Only with {@code -Dthorough}. */
        SRUN_PMIX,
        /** Slurm's {@code srun} over PMI-2, with the library of MPICH 5. Only with {@code -Dthorough}. */
        SRUN_PMI2
    }

    private static final boolean WITH_SLURM = Boolean.getBoolean("thorough");
    private static final String SLURM_PACKAGES = "slurmctld slurmd slurm-client munge libpmix-dev";

    private final Path scripts = Tools.root().resolveSibling("shared").resolve("cluster");
    private final Path home;
    private final Path mpich;

    /** Takes the cluster down when its standard input closes, which also happens if this JVM is killed. */
    private final Process cleaner;

    private boolean slurmRunning;
    private int folders;

    /** Brings the cluster up, or skips the test if this machine cannot have one. */
    Cluster() throws IOException, InterruptedException {
        Tools.require(
                Files.isRegularFile(scripts.resolve("cluster")), "the test cluster's scripts are not in " + scripts);
        Tools.require("root".equals(System.getProperty("user.name")), "the test cluster needs root");
        Tools.require(Files.exists(Path.of("/dev/fuse")), "the test cluster needs FUSE, and there is no /dev/fuse");
        Tools.onPath("apt-get");
        mpich = Tools.adios2(Tools.ADIOS2, "mpiexec").getParent().getParent();
        home = Files.createTempDirectory("jadios-cluster").toRealPath().resolve("up");
        cleaner = new ProcessBuilder(
                        "bash",
                        "-c",
                        "trap '' INT HUP; read -r; bash \"$1\" -d \"$2\" down; rmdir \"${2%/*}\"",
                        "-",
                        scripts.resolve("cluster").toString(),
                        home.toString())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        // Every host has a /tmp of its own, and sees only those folders of this machine's that are named here.
        List<Object> visible =
                List.of(Tools.root(), mpich, System.getProperty("java.home"), System.getProperty("jadios.repository"));
        String packages = "PACKAGES=" + (WITH_SLURM ? SLURM_PACKAGES : "");
        Command.Result up = Command.run("env", packages, script(), "up", visible);
        if (up.exitCode() != 0) {
            Path log = home.resolve("log");
            String reason = up.out() + up.err() + (Files.exists(log) ? Files.readString(log) : "");
            close();
            throw new AssertionError("The test cluster did not come up (has .ci/install run?):\n" + reason);
        }
    }

    private List<String> script() {
        return List.of("bash", scripts.resolve("cluster").toString(), "-d", home.toString());
    }

    /** Creates an empty folder on a file system, and returns its path on the hosts. */
    public synchronized Path newFolder(FileSystem fileSystem) {
        Path folder = home.resolve(fileSystem.name().toLowerCase(Locale.ROOT)).resolve("test-" + ++folders);
        for (String host : HOSTS) {
            Command.run(on(host, "mkdir", "-p", folder)).checkedOut();
        }
        return folder;
    }

    /** Returns the words that run a command on one host. Each part is a word, or a collection of words. */
    public List<String> on(String host, Object... parts) {
        List<String> words = new ArrayList<>(script());
        words.addAll(List.of("on", host));
        // Like ssh, the script hands its arguments to a shell.
        words.add(flatten(parts)
                .map(word -> "'" + word.replace("'", "'\\''") + "'")
                .collect(joining(" ")));
        return words;
    }

    private static Stream<String> flatten(Object... parts) {
        return Stream.of(parts)
                .flatMap(part ->
                        part instanceof Collection<?> many ? flatten(many.toArray()) : Stream.of(part.toString()));
    }

    /**
     * Returns the words that run a command as an MPI job of up to six ranks, which go to the hosts in turn: rank 3 is on
     * the first host again.
     */
    public List<String> launch(Launcher launcher, int ranks, Object... parts) {
        List<?> start = switch (launcher) {
            case MPICH ->
                List.of(
                        mpich.resolve("bin/mpiexec"),
                        List.of("-launcher", "rsh", "-launcher-exec", home.resolve("rsh")),
                        List.of("-hosts", String.join(",", HOSTS)));
            case OPEN_MPI ->
                List.of(
                        Tools.onPath("mpiexec.openmpi"),
                        List.of("--allow-run-as-root", "--oversubscribe", "--bind-to", "none"),
                        List.of("--mca", "plm_rsh_agent", home.resolve("rsh")),
                        List.of("--mca", "plm_rsh_no_tree_spawn", 1),
                        List.of("--host", String.join(":2,", HOSTS) + ":2", "--map-by", "node"));
            case SRUN_PMIX -> List.of("env", srun("pmix", ranks));
            case SRUN_PMI2 ->
                List.of("env", "JADIOS_MPI_LIBRARY=" + mpich.resolve("lib/libmpi.so.12"), srun("pmi2", ranks));
        };
        // Open MPI rewrites the arguments of a program named java.
        return on(HOSTS.get(0), start, "-n", ranks, "env", List.of(parts));
    }

    private synchronized List<String> srun(String protocol, int ranks) {
        assumeTrue(WITH_SLURM, "Slurm runs only with -Dthorough");
        if (!slurmRunning) {
            String path = "PATH=" + home + ":" + System.getenv("PATH");
            Command.run("env", "CLUSTER=" + home, path, "bash", "-e", scripts.resolve("slurm.sh"))
                    .checkedOut();
            slurmRunning = true;
        }
        return List.of(
                "SLURM_CONF=" + home.resolve("slurm/slurm.conf"),
                "srun",
                "--mpi=" + protocol,
                "--nodes=" + Math.min(ranks, HOSTS.size()),
                "--distribution=cyclic");
    }

    /** Ends all processes of the cluster, and removes its files. */
    @Override
    public void close() throws IOException, InterruptedException {
        cleaner.getOutputStream().close();
        assertThat(cleaner.waitFor(60, TimeUnit.SECONDS))
                .as("the cluster went down in time")
                .isTrue();
        assertThat(home).doesNotExist();
    }
}
