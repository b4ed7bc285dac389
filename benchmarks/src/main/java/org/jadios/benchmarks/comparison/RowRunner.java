package org.jadios.benchmarks.comparison;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jadios.benchmarks.driver.DriverCommand;
import org.jadios.benchmarks.workload.BenchmarkJob;
import org.jadios.benchmarks.workload.ValueDigest;

/** Runs one benchmark row: prepares its data, starts its contestants and collects their results. */
final class RowRunner {
    /** A prime, so that the steps fall evenly over a reader's polling interval. */
    private static final long MILLIS_BETWEEN_STEPS = 73;

    private final BenchmarkRow row;
    private final BenchmarkSettings setup;
    private final RowWorkspace workspace;
    private final long[] digests;

    private RowRunner(BenchmarkRow row, BenchmarkSettings setup, RowWorkspace workspace) {
        this.row = row;
        this.setup = setup;
        this.workspace = workspace;
        this.digests = IntStream.range(0, row.job().ranks())
                .parallel()
                .mapToLong(rank -> ValueDigest.expected(row.job().transfers(rank)))
                .toArray();
    }

    static RowResult run(BenchmarkRow row, List<Contestant> contestants, BenchmarkSettings setup)
            throws IOException, InterruptedException {
        try (RowWorkspace workspace = new RowWorkspace(setup, row.job().dataset())) {
            return new RowResult(row, new RowRunner(row, setup, workspace).scores(contestants));
        }
    }

    private List<ContestantResult> scores(List<Contestant> contestants) throws IOException, InterruptedException {
        if (row.timed() == BenchmarkRow.Timed.LATENCY) {
            List<ContestantResult> scores = new ArrayList<>();
            for (Contestant contestant : contestants) {
                scores.add(latency(contestant));
            }
            return scores;
        }
        boolean reading = row.timed() != BenchmarkRow.Timed.WRITE;
        List<RoundRunner> runners = new ArrayList<>();
        for (Contestant contestant : contestants) {
            if (reading
                    && (contestant.implementation() == Implementation.JADIOS
                            || contestant.implementation() == Implementation.ADIOS2)) {
                workspace.prepare(contestant);
            }
            Path dataset = reading && contestant.implementation() == Implementation.BARE
                    ? workspace.raw()
                    : workspace.dataset(contestant.implementation());
            runners.add(
                    row.timed() == BenchmarkRow.Timed.LISTING || row.timed() == BenchmarkRow.Timed.DUMP
                            ? new BplsRoundRunner(contestant, row, dataset)
                            : new IoRoundRunner(
                                    contestant,
                                    workspace.start(contestant, row.job(), dataset),
                                    row.timed(),
                                    dataset,
                                    digests));
        }
        if (!reading || !row.peers().contains(Implementation.BARE)) {
            BenchmarkFiles.delete(workspace.raw());
        }
        LinuxCalls.syncFileSystem(setup.folder());
        return RoundScheduler.measure(runners, setup);
    }

    /** Measures the time from endStep to a reader. The first step's time includes opening the stream. */
    private ContestantResult latency(Contestant contestant) throws IOException, InterruptedException {
        BenchmarkJob job = row.job();
        RankProcesses writer = workspace.start(contestant, job, workspace.dataset(contestant.implementation()));
        RankProcesses reader = workspace.start(contestant, job, workspace.dataset(contestant.implementation()));
        writer.ask(DriverCommand.LOAD);
        long firstSent = writer.ask(DriverCommand.EMIT)[0];
        reader.send(DriverCommand.FOLLOW);
        double first = (double) (reader.answers()[0] - firstSent) / 1e9;
        long[] sent = new long[job.dataset().steps() - 1];
        for (int i = 0; i < sent.length; i++) {
            Thread.sleep(MILLIS_BETWEEN_STEPS);
            sent[i] = writer.ask(DriverCommand.EMIT)[0];
        }
        List<Double> seconds = new ArrayList<>();
        for (long clock : sent) {
            seconds.add((double) (reader.answers()[0] - clock) / 1e9);
        }
        reader.check(digests);
        return new ContestantResult(contestant, first, new Measurements(seconds), ResourceUsage.UNKNOWN);
    }
}
