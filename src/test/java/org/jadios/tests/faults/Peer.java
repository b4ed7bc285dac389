package org.jadios.tests.faults;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;

/** Jobs for real ADIOS2 on the content of {@link Workload}, which run in one process. {@code peer.py} has the options. */
public final class Peer {
    private static final Duration LIMIT = Duration.ofSeconds(150);

    private final List<Object> words = new ArrayList<>();

    public Peer(String release) {
        this(release, 1);
    }

    public Peer(String release, int ranks) {
        Path script = Tools.root().resolve("src/test/resources/faults/peer.py");
        Path python = Tools.adios2(release, "python");
        if (ranks == 1) {
            words.addAll(List.of(python, script));
        } else {
            words.addAll(List.of("env", "UCX_TLS=self,sm", "HYDRA_IFACE=lo", Tools.adios2(release, "mpiexec")));
            words.addAll(List.of("-n", ranks, python, script, "--mpi"));
        }
    }

    public Peer write(Path dataset, long run, long steps, String... options) {
        return job(List.of("write", dataset, run, 0, steps), options);
    }

    public Peer append(Path dataset, long run, long first, long end, String... options) {
        return job(List.of("append", dataset, run, first, end), options);
    }

    /** Checks every step, and prints a line such as {@code [1, 1, 2]}: the run that wrote each. */
    public Peer read(Path dataset, String... options) {
        return job(List.of("read", dataset), options);
    }

    private Peer job(List<?> job, String... options) {
        words.addAll(job);
        words.addAll(List.of(options));
        words.add("+");
        return this;
    }

    public Command start() {
        return Command.start(words);
    }

    /** Runs the jobs, and returns the line of each read. */
    public List<String> run() {
        try (Command command = start()) {
            return finish(command);
        }
    }

    /** Waits for started jobs to succeed, and returns the line of each read. */
    public static List<String> finish(Command command) {
        return command.await(LIMIT)
                .checkedOut()
                .lines()
                .filter(line -> line.matches("\\[[\\d, ]*]"))
                .toList();
    }
}
