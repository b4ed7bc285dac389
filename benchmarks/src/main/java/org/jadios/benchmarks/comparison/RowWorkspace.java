package org.jadios.benchmarks.comparison;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jadios.benchmarks.driver.DriverCommand;
import org.jadios.benchmarks.workload.BenchmarkJob;
import org.jadios.benchmarks.workload.DatasetSpec;
import org.jadios.benchmarks.workload.SyntheticField;

/** Owns the temporary files and child processes of one benchmark row. Closing it ends and deletes them. */
final class RowWorkspace implements AutoCloseable {
    private final BenchmarkSettings setup;
    private final Path folder;
    private final DatasetSpec dataset;
    private final List<RankProcesses> started = new ArrayList<>();
    private final Map<List<Object>, Path> plans = new HashMap<>();

    /** Generates the raw files, from which all contestants load the same values. */
    RowWorkspace(BenchmarkSettings setup, DatasetSpec dataset) throws IOException {
        this.setup = setup;
        this.dataset = dataset;
        this.folder = Files.createTempDirectory(setup.folder(), "row");
        Files.createDirectory(raw());
        for (int writer = 0; writer < dataset.writers(); writer++) {
            SyntheticField.save(dataset.puts(writer), DatasetSpec.rawFile(raw(), writer));
        }
    }

    /** Returns the folder of raw files, which is also the dataset that the plain loop reads. */
    Path raw() {
        return folder.resolve("raw");
    }

    /** Returns the path of an implementation's dataset. */
    Path dataset(Implementation implementation) {
        String name = writerFor(implementation).name().toLowerCase(Locale.ROOT);
        return folder.resolve(name + (dataset.format().engine().equals("HDF5") ? ".h5" : ".bp"));
    }

    /** Returns whether an implementation reads a dataset that it wrote itself. */
    boolean writesItsOwn(Implementation implementation) {
        return writerFor(implementation) == implementation && !readsRawFiles(implementation);
    }

    /** Returns whether an implementation reads the raw files in place of a dataset. */
    boolean readsRawFiles(Implementation implementation) {
        return implementation == Implementation.PLAIN_LOOP
                || (implementation == Implementation.FULL_LOOP
                        && dataset.format().operation().equals("none"));
    }

    /** Runs commands of jadios in new processes, and returns the classes that these load. */
    FirstCallClasses traceClasses(Contestant contestant, BenchmarkJob job, Path path, List<DriverCommand> commands)
            throws IOException, InterruptedException {
        Path logs = Files.createTempDirectory(folder, "classes");
        runOnce(contestant, List.of(FirstCallClasses.loggingTo(logs)), job, path, commands);
        return FirstCallClasses.loggedIn(logs);
    }

    private Implementation writerFor(Implementation reader) {
        if (reader == Implementation.JADIOS_GET) {
            return Implementation.JADIOS;
        }
        return dataset.format().equals(DatasetSpec.Format.H5PY_CHUNKS) ? Implementation.H5PY : reader;
    }

    /** Has a contestant write the dataset in separate processes, so that its readers start with no warm-up. */
    void prepare(Contestant contestant) throws IOException, InterruptedException {
        BenchmarkJob job = BenchmarkJob.writing(dataset, BenchmarkJob.Put.DEFERRED);
        List<DriverCommand> commands = List.of(DriverCommand.LOAD, DriverCommand.WRITE);
        runOnce(command(contestant, job, List.of()), job, dataset(contestant.implementation()), commands);
    }

    /** Starts a contestant's ranks, which then wait for commands. */
    RankProcesses start(Contestant contestant, BenchmarkJob job, Path path) throws IOException, InterruptedException {
        List<String> words = command(contestant, job, jvmOptions(contestant));
        RankProcesses processes = new RankProcesses(contestant.label(), job.ranks(), socket -> {
            words.addAll(List.of(socket.toString(), raw().toString(), path.toString()));
            return new ProcessBuilder(words);
        });
        started.add(processes);
        return processes;
    }

    /** Runs commands in new processes, which get further JVM options, and returns the answers by command and rank. */
    long[][] runOnce(
            Contestant contestant, List<String> options, BenchmarkJob job, Path path, List<DriverCommand> commands)
            throws IOException, InterruptedException {
        List<String> all = new ArrayList<>(jvmOptions(contestant));
        all.addAll(options);
        return runOnce(command(contestant, job, all), job, path, commands);
    }

    void stopProcesses() throws IOException {
        for (RankProcesses processes : started) {
            processes.close();
        }
        started.clear();
    }

    @Override
    public void close() throws IOException {
        stopProcesses();
        BenchmarkFiles.delete(folder);
    }

    private long[][] runOnce(List<String> words, BenchmarkJob job, Path path, List<DriverCommand> commands)
            throws IOException, InterruptedException {
        String answerFiles = folder.resolve("answers.").toString();
        words.addAll(List.of(answerFiles, raw().toString(), path.toString()));
        commands.forEach(command -> words.add(command.name()));
        ChildProcesses.run(new ProcessBuilder(words));
        long[][] answers = new long[commands.size()][job.ranks()];
        for (int rank = 0; rank < job.ranks(); rank++) {
            List<String> lines = Files.readAllLines(Path.of(answerFiles + rank));
            for (int i = 0; i < answers.length; i++) {
                answers[i][rank] = Long.parseLong(lines.get(i));
            }
        }
        return answers;
    }

    private List<String> jvmOptions(Contestant contestant) {
        return contestant.implementation() == Implementation.JADIOS_GET
                        || contestant.implementation() == Implementation.JADIOS
                ? setup.jvmOptions()
                : List.of();
    }

    /** Returns the command line of a contestant's ranks, up to their plans. */
    private List<String> command(Contestant contestant, BenchmarkJob job, List<String> jvmOptions)
            throws IOException, InterruptedException {
        List<String> words = new ArrayList<>();
        if (job.ranks() > 1) {
            words.addAll(List.of("env", "UCX_TLS=self,sm", "HYDRA_IFACE=lo"));
            words.addAll(List.of(
                    Adios2Installation.mpiexec().orElseThrow().toString(), "-n", Integer.toString(job.ranks())));
        }
        words.addAll(contestant.implementation().driver(dataset, contestant.threads(), jvmOptions));
        words.add(Integer.toString(job.ranks()));
        words.add(plans(contestant.implementation(), job.with(contestant.parameters()))
                .toString());
        return words;
    }

    private Path plans(Implementation reader, BenchmarkJob job) throws IOException {
        Path plan = plans.get(List.of(reader, job));
        if (plan == null) {
            plan = Files.createTempFile(folder, "plan", ".");
            for (int rank = 0; rank < job.ranks(); rank++) {
                PlanFile.write(job, rank, reader, Path.of(plan.toString() + rank));
            }
            plans.put(List.of(reader, job), plan);
        }
        return plan;
    }
}
