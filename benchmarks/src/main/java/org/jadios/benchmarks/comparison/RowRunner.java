package org.jadios.benchmarks.comparison;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jadios.benchmarks.driver.DriverCommand;
import org.jadios.benchmarks.workload.BenchmarkJob;

/** Runs one benchmark row: prepares its data, starts its contestants and collects their results. */
final class RowRunner {
    /** A prime, so that the steps fall evenly over a reader's polling interval. */
    private static final long MILLIS_BETWEEN_STEPS = 73;

    private static final int HARMLESS_STOLEN_TICKS = 2;
    private static final int MOST_ATTEMPTS = 3;

    private record FirstCall(double seconds, double setupSeconds, long stolenTicks) {}

    private final BenchmarkRow row;
    private final BenchmarkSettings setup;
    private final RowWorkspace workspace;
    private final ValueCheck check;

    private RowRunner(BenchmarkRow row, BenchmarkSettings setup, RowWorkspace workspace) {
        this.row = row;
        this.setup = setup;
        this.workspace = workspace;
        this.check = new ValueCheck(row.job());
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
        for (Contestant contestant : contestants) {
            if (reading() && workspace.writesItsOwn(contestant.implementation())) {
                workspace.prepare(contestant);
            }
        }
        LinuxCalls.syncFileSystem(setup.folder());
        List<ContestantResult> scores = new ArrayList<>();
        if (setup.warmUp() >= 0) {
            scores.addAll(warmRounds(contestants));
        } else {
            contestants.forEach(
                    each -> scores.add(new ContestantResult(each, Measurements.NONE, ResourceUsage.UNKNOWN)));
        }
        return row.timesFirstCalls() ? withFirstCalls(scores) : scores;
    }

    private List<ContestantResult> warmRounds(List<Contestant> contestants) throws IOException, InterruptedException {
        List<RoundRunner> runners = new ArrayList<>();
        for (Contestant contestant : contestants) {
            Path dataset = dataset(contestant);
            runners.add(
                    row.timed() == BenchmarkRow.Timed.LISTING || row.timed() == BenchmarkRow.Timed.DUMP
                            ? new BplsRoundRunner(contestant, row, dataset)
                            : new IoRoundRunner(
                                    contestant,
                                    workspace.start(contestant, row.job(), dataset),
                                    row.timed(),
                                    dataset,
                                    check));
        }
        List<ContestantResult> scores = RoundScheduler.measure(runners, setup);
        workspace.stopProcesses();
        return scores;
    }

    /** Times the first call of new processes, with the contestants taking turns. */
    private List<ContestantResult> withFirstCalls(List<ContestantResult> scores)
            throws IOException, InterruptedException {
        List<List<FirstCall>> times =
                scores.stream().<List<FirstCall>>map(score -> new ArrayList<>()).toList();
        Contestant loop = null;
        for (ContestantResult score : scores) {
            loop = score.contestant().implementation().isLoop() && !isOutrun(score, scores) ? score.contestant() : loop;
        }
        List<String> loadsClasses = loop == null || setup.firstCalls() == 0
                ? List.of()
                : List.of(classesOf(scores.get(0).contestant()).loadingOption());
        List<Double> loading = new ArrayList<>();
        for (int round = 0; round < setup.firstCalls(); round++) {
            for (int i = 0; i < scores.size(); i++) {
                if (!isOutrun(scores.get(i), scores)) {
                    times.get(i).add(firstCall(scores.get(i).contestant(), List.of(), round == 0));
                }
            }
            if (loop != null) {
                loading.add(firstCall(loop, loadsClasses, false).seconds());
            }
        }
        List<ContestantResult> results = IntStream.range(0, scores.size())
                .mapToObj(i -> scores.get(i)
                        .withFirstCalls(
                                times.get(i).stream().map(FirstCall::seconds).toList(),
                                times.get(i).stream()
                                        .map(FirstCall::setupSeconds)
                                        .toList()))
                .collect(Collectors.toCollection(ArrayList::new));
        if (loop != null) {
            Contestant loader = new Contestant(Implementation.CLASS_LOADING, Map.of(), loop.threads());
            results.add(new ContestantResult(loader, Measurements.NONE, ResourceUsage.UNKNOWN)
                    .withFirstCalls(loading, List.of()));
        }
        return results;
    }

    private FirstCallClasses classesOf(Contestant jadios) throws IOException, InterruptedException {
        List<DriverCommand> commands =
                reading() ? List.of(DriverCommand.READ) : List.of(DriverCommand.LOAD, DriverCommand.WRITE);
        FirstCallClasses classes = workspace.traceClasses(jadios, row.job(), dataset(jadios), commands);
        if (!reading()) {
            BenchmarkFiles.delete(dataset(jadios));
        }
        return classes;
    }

    /** Returns whether a plain loop with another number of threads was faster when warm. */
    private static boolean isOutrun(ContestantResult loop, List<ContestantResult> scores) {
        return scores.stream()
                .anyMatch(other -> loop.contestant().implementation() == Implementation.PLAIN_LOOP
                        && other.contestant().implementation() == Implementation.PLAIN_LOOP
                        && other.seconds().median() < loop.seconds().median());
    }

    /** Tries again if the host of a virtual machine took its cores away meanwhile. */
    private FirstCall firstCall(Contestant contestant, List<String> options, boolean readsBack)
            throws IOException, InterruptedException {
        for (int attempt = 1; ; attempt++) {
            FirstCall call = tryFirstCall(contestant, options, readsBack);
            if (call.stolenTicks() <= HARMLESS_STOLEN_TICKS || attempt == MOST_ATTEMPTS) {
                return call;
            }
        }
    }

    /** Every read is checked. */
    private FirstCall tryFirstCall(Contestant contestant, List<String> options, boolean readsBack)
            throws IOException, InterruptedException {
        Path dataset = dataset(contestant);
        List<DriverCommand> commands = new ArrayList<>(List.of(
                reading() ? DriverCommand.CLEAR : DriverCommand.LOAD,
                DriverCommand.FREE_MEMORY,
                reading() ? DriverCommand.READ : DriverCommand.WRITE,
                DriverCommand.SETUP_TIME));
        if (reading()) {
            commands.add(check.command());
        } else if (readsBack) {
            commands.addAll(List.of(DriverCommand.CLEAR, DriverCommand.READ, check.command()));
        }
        if (row.timed() == BenchmarkRow.Timed.COLD_READ) {
            BenchmarkFiles.evict(dataset);
        }
        // Enough for the call's buffers and the file that it writes.
        BenchmarkFiles.holdMemory(
                Path.of(workspace.raw() + ".memory"), (200 << 20) + 2 * BenchmarkFiles.size(workspace.raw()));
        long stolenBefore = LinuxCalls.stolenTicks();
        long[][] answers = workspace.runOnce(contestant, options, row.job(), dataset, commands);
        long stolen = LinuxCalls.stolenTicks() - stolenBefore;
        if (commands.contains(check.command())) {
            check.verify(contestant, answers[answers.length - 1]);
        }
        if (!reading()) {
            BenchmarkFiles.delete(dataset);
        }
        return new FirstCall(slowest(answers[2]), slowest(answers[3]), stolen);
    }

    private static double slowest(long[] nanos) {
        return (double) Arrays.stream(nanos).max().orElseThrow() / 1e9;
    }

    private boolean reading() {
        return row.timed() != BenchmarkRow.Timed.WRITE;
    }

    private Path dataset(Contestant contestant) {
        return reading() && workspace.readsRawFiles(contestant.implementation())
                ? workspace.raw()
                : workspace.dataset(contestant.implementation());
    }

    /** Measures the time from endStep to a reader. The first step, which includes opening the stream, is left out. */
    private ContestantResult latency(Contestant contestant) throws IOException, InterruptedException {
        BenchmarkJob job = row.job();
        RankProcesses writer = workspace.start(contestant, job, workspace.dataset(contestant.implementation()));
        RankProcesses reader = workspace.start(contestant, job, workspace.dataset(contestant.implementation()));
        writer.ask(DriverCommand.LOAD);
        writer.ask(DriverCommand.EMIT);
        reader.send(DriverCommand.FOLLOW);
        reader.answers();
        long[] sent = new long[job.dataset().steps() - 1];
        for (int i = 0; i < sent.length; i++) {
            Thread.sleep(MILLIS_BETWEEN_STEPS);
            sent[i] = writer.ask(DriverCommand.EMIT)[0];
        }
        List<Double> seconds = new ArrayList<>();
        for (long clock : sent) {
            seconds.add((double) (reader.answers()[0] - clock) / 1e9);
        }
        check.verify(contestant, reader.ask(check.command()));
        return new ContestantResult(contestant, new Measurements(seconds), ResourceUsage.UNKNOWN);
    }
}
