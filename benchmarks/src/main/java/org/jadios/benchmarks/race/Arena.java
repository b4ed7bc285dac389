package org.jadios.benchmarks.race;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jadios.benchmarks.player.Order;
import org.jadios.benchmarks.player.Player;
import org.jadios.benchmarks.workload.Dataset;
import org.jadios.benchmarks.workload.Field;
import org.jadios.benchmarks.workload.Job;

/** The files and processes of one row. Closing ends the processes and deletes the files. */
final class Arena implements AutoCloseable {
    private final Setup setup;
    private final Path folder;
    private final Dataset dataset;
    private final List<Team> teams = new ArrayList<>();

    /** Generates the raw files, from which all sides load the same values. */
    Arena(Setup setup, Dataset dataset) throws IOException {
        this.setup = setup;
        this.dataset = dataset;
        this.folder = Files.createTempDirectory(setup.folder(), "row");
        Files.createDirectory(raw());
        for (int writer = 0; writer < dataset.writers(); writer++) {
            Field.save(dataset.puts(writer), Dataset.rawFile(raw(), writer));
        }
    }

    /** Returns the folder of raw files, which is also the dataset that bare calls read. */
    Path raw() {
        return folder.resolve("raw");
    }

    /** Returns where a side writes. jhdf reads the file of jadios. */
    Path dataset(Side side) {
        String name = (side == Side.JHDF ? Side.JADIOS : side).name().toLowerCase(Locale.ROOT);
        return folder.resolve(name + (dataset.format() == Dataset.Format.HDF5 ? ".h5" : ".bp"));
    }

    /** Has an entrant write the dataset from processes that end at once, so that its readers start cold. */
    void prepare(Entrant entrant) throws IOException, InterruptedException {
        Job job = Job.writing(dataset, Job.Put.DEFERRED);
        try (Team writers = launch(entrant, job, dataset(entrant.side()), List.of())) {
            writers.ask(Order.LOAD);
            writers.ask(Order.WRITE);
        }
    }

    /** Starts an entrant's ranks. */
    Team start(Entrant entrant, Job job, Path path) throws IOException, InterruptedException {
        Team team = launch(entrant, job, path, entrant.side() == Side.JADIOS ? setup.jvmOptions() : List.of());
        teams.add(team);
        return team;
    }

    @Override
    public void close() throws IOException {
        for (Team team : teams) {
            team.close();
        }
        Disk.delete(folder);
    }

    private Team launch(Entrant entrant, Job job, Path path, List<String> jvmOptions)
            throws IOException, InterruptedException {
        List<String> words = new ArrayList<>();
        if (job.ranks() > 1) {
            words.addAll(List.of("env", "UCX_TLS=self,sm", "HYDRA_IFACE=lo"));
            words.addAll(List.of(Adios2.mpiexec().orElseThrow().toString(), "-n", Integer.toString(job.ranks())));
        }
        words.addAll(player(entrant, job.with(entrant.parameters()), jvmOptions));
        return new Team(entrant.label(), job.ranks(), socket -> {
            words.addAll(List.of(socket.toString(), raw().toString(), path.toString()));
            return new ProcessBuilder(words);
        });
    }

    private List<String> player(Entrant entrant, Job job, List<String> jvmOptions)
            throws IOException, InterruptedException {
        Path plan = Files.createTempFile(folder, "plan", ".");
        if (entrant.side() == Side.ADIOS2) {
            for (int rank = 0; rank < job.ranks(); rank++) {
                Adios2.writePlan(job, rank, Path.of(plan.toString() + rank));
            }
            return List.of(Adios2.writing(dataset).player().toString(), Integer.toString(job.ranks()), plan.toString());
        }
        try (ObjectOutputStream out = new ObjectOutputStream(Files.newOutputStream(plan))) {
            out.writeObject(job);
        }
        List<String> words = Setup.java(Player.class, jvmOptions);
        words.add(
                entrant.side() == Side.BARE
                        ? Integer.toString(entrant.threads())
                        : entrant.side().label());
        words.add(plan.toString());
        return words;
    }
}
