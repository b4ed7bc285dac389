package org.jadios.benchmarks.race;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jadios.benchmarks.player.Order;
import org.jadios.benchmarks.workload.Digest;
import org.jadios.benchmarks.workload.Job;

/** Runs one row. */
final class Race {
    /** Shares no factor with a polling interval, so that steps fall evenly within it. */
    private static final long MILLIS_BETWEEN_STEPS = 73;

    private final Row row;
    private final Setup setup;
    private final Arena arena;
    private final long[] digests;

    private Race(Row row, Setup setup, Arena arena) {
        this.row = row;
        this.setup = setup;
        this.arena = arena;
        this.digests = IntStream.range(0, row.job().ranks())
                .parallel()
                .mapToLong(rank -> Digest.expected(row.job().transfers(rank)))
                .toArray();
    }

    static Result run(Row row, List<Entrant> entrants, Setup setup) throws IOException, InterruptedException {
        try (Arena arena = new Arena(setup, row.job().dataset())) {
            return new Result(row, new Race(row, setup, arena).scores(entrants));
        }
    }

    private List<Score> scores(List<Entrant> entrants) throws IOException, InterruptedException {
        if (row.timed() == Row.Timed.LATENCY) {
            List<Score> scores = new ArrayList<>();
            for (Entrant entrant : entrants) {
                scores.add(latency(entrant));
            }
            return scores;
        }
        boolean reading = row.timed() != Row.Timed.WRITE;
        List<Runner> runners = new ArrayList<>();
        for (Entrant entrant : entrants) {
            if (reading && (entrant.side() == Side.JADIOS || entrant.side() == Side.ADIOS2)) {
                arena.prepare(entrant);
            }
            Path dataset = reading && entrant.side() == Side.BARE ? arena.raw() : arena.dataset(entrant.side());
            runners.add(
                    row.timed() == Row.Timed.LISTING || row.timed() == Row.Timed.DUMP
                            ? new BplsRunner(entrant, row, dataset)
                            : new TeamRunner(
                                    entrant, arena.start(entrant, row.job(), dataset), row.timed(), dataset, digests));
        }
        if (!reading || !row.rivals().contains(Side.BARE)) {
            Disk.delete(arena.raw());
        }
        Linux.settle(setup.folder());
        return Rounds.measure(runners, setup);
    }

    /** The first step's figure includes starting to follow. */
    private Score latency(Entrant entrant) throws IOException, InterruptedException {
        Job job = row.job();
        Team writer = arena.start(entrant, job, arena.dataset(entrant.side()));
        Team reader = arena.start(entrant, job, arena.dataset(entrant.side()));
        writer.ask(Order.LOAD);
        long firstSent = writer.ask(Order.EMIT)[0];
        reader.tell(Order.FOLLOW);
        double first = (double) (reader.answers()[0] - firstSent) / 1e9;
        long[] sent = new long[job.dataset().steps() - 1];
        for (int i = 0; i < sent.length; i++) {
            Thread.sleep(MILLIS_BETWEEN_STEPS);
            sent[i] = writer.ask(Order.EMIT)[0];
        }
        List<Double> seconds = new ArrayList<>();
        for (long clock : sent) {
            seconds.add((double) (reader.answers()[0] - clock) / 1e9);
        }
        reader.check(digests);
        return new Score(entrant, first, new Samples(seconds), Usage.UNKNOWN);
    }
}
