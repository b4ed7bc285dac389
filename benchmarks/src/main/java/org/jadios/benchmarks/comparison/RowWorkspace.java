package org.jadios.benchmarks.comparison;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jadios.benchmarks.driver.DriverCommand;
import org.jadios.benchmarks.driver.DriverProcess;
import org.jadios.benchmarks.workload.BenchmarkJob;
import org.jadios.benchmarks.workload.DatasetSpec;
import org.jadios.benchmarks.workload.SyntheticField;

/** Owns the temporary files and child processes of one benchmark row. Closing it ends and deletes them. */
final class RowWorkspace implements AutoCloseable {
    private final BenchmarkSettings setup;
    private final Path folder;
    private final DatasetSpec dataset;
    private final List<RankProcesses> started = new ArrayList<>();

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

    /** Returns the folder of raw files, which is also the dataset that bare calls read. */
    Path raw() {
        return folder.resolve("raw");
    }

    /** Returns the path of an implementation's dataset. jhdf reads the file that jadios wrote. */
    Path dataset(Implementation implementation) {
        String name = (implementation == Implementation.JHDF ? Implementation.JADIOS : implementation)
                .name()
                .toLowerCase(Locale.ROOT);
        return folder.resolve(name + (dataset.format() == DatasetSpec.Format.HDF5 ? ".h5" : ".bp"));
    }

    /** Has a contestant write the dataset in separate processes, so that its readers start with no warm-up. */
    void prepare(Contestant contestant) throws IOException, InterruptedException {
        BenchmarkJob job = BenchmarkJob.writing(dataset, BenchmarkJob.Put.DEFERRED);
        try (RankProcesses writers = launch(contestant, job, dataset(contestant.implementation()), List.of())) {
            writers.ask(DriverCommand.LOAD);
            writers.ask(DriverCommand.WRITE);
        }
    }

    /** Starts a contestant's ranks. */
    RankProcesses start(Contestant contestant, BenchmarkJob job, Path path) throws IOException, InterruptedException {
        RankProcesses processes = launch(
                contestant,
                job,
                path,
                contestant.implementation() == Implementation.JADIOS ? setup.jvmOptions() : List.of());
        started.add(processes);
        return processes;
    }

    @Override
    public void close() throws IOException {
        for (RankProcesses processes : started) {
            processes.close();
        }
        BenchmarkFiles.delete(folder);
    }

    private RankProcesses launch(Contestant contestant, BenchmarkJob job, Path path, List<String> jvmOptions)
            throws IOException, InterruptedException {
        List<String> words = new ArrayList<>();
        if (job.ranks() > 1) {
            words.addAll(List.of("env", "UCX_TLS=self,sm", "HYDRA_IFACE=lo"));
            words.addAll(List.of(
                    Adios2Installation.mpiexec().orElseThrow().toString(), "-n", Integer.toString(job.ranks())));
        }
        words.addAll(driver(contestant, job.with(contestant.parameters()), jvmOptions));
        return new RankProcesses(contestant.label(), job.ranks(), socket -> {
            words.addAll(List.of(socket.toString(), raw().toString(), path.toString()));
            return new ProcessBuilder(words);
        });
    }

    private List<String> driver(Contestant contestant, BenchmarkJob job, List<String> jvmOptions)
            throws IOException, InterruptedException {
        Path plan = Files.createTempFile(folder, "plan", ".");
        if (contestant.implementation() == Implementation.ADIOS2) {
            for (int rank = 0; rank < job.ranks(); rank++) {
                Adios2Installation.writePlan(job, rank, Path.of(plan.toString() + rank));
            }
            return List.of(
                    Adios2Installation.writing(dataset).driver().toString(),
                    Integer.toString(job.ranks()),
                    plan.toString());
        }
        try (ObjectOutputStream out = new ObjectOutputStream(Files.newOutputStream(plan))) {
            out.writeObject(job);
        }
        List<String> words = BenchmarkSettings.java(DriverProcess.class, jvmOptions);
        words.add(
                contestant.implementation() == Implementation.BARE
                        ? Integer.toString(contestant.threads())
                        : contestant.implementation().label());
        words.add(plan.toString());
        return words;
    }
}
