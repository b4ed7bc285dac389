package org.jadios.benchmarks.comparison;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Warms up the contestants of a benchmark row, then times them in alternating rounds until it has enough. */
final class RoundScheduler {
    private static final double SLICE_SECONDS = 0.4;

    /** The plain loop has little code to compile. */
    private static final double LOOP_WARM_UP_SECONDS = 1;

    /** Warm-up ends when the JIT compiler worked for less than this fraction of a time slice. */
    private static final double QUIET_JIT = 0.03;

    /** In short rounds much code runs only once, and the JIT pauses between its tiers. So they warm up for longer. */
    private static final double SHORT_ROUND_SECONDS = 0.03;

    private static final double SHORT_ROUNDS_WARM_UP_SECONDS = 2.5;

    /** Rounds longer than this are repeated less often, and without a JIT the first one is the only warm-up. */
    private static final double LONG_ROUND_SECONDS = 1;

    /** After the minimum number of rounds, more are run until this time has passed. */
    private static final double MEASURING_SECONDS = 2;

    /** Enough for the median to pass over the rounds in which a virtual machine takes memory back from its host. */
    private static final int FEWEST_SHORT_ROUNDS = 9;

    private static final int MOST_ROUNDS = 101;
    private static final double FAR_BEHIND = 1.2;

    private RoundScheduler() {}

    static List<ContestantResult> measure(List<RoundRunner> runners, BenchmarkSettings setup)
            throws IOException, InterruptedException {
        double[] first = new double[runners.size()];
        List<List<Double>> seconds = new ArrayList<>();
        for (int i = 0; i < first.length; i++) {
            first[i] = runners.get(i).round();
            if (!setup.quick()) {
                boolean isLoop = runners.get(i).contestant().implementation() == Implementation.PLAIN_LOOP;
                warmUp(
                        runners.get(i),
                        first[i],
                        isLoop ? Math.min(setup.warmUp(), LOOP_WARM_UP_SECONDS) : setup.warmUp());
            }
            seconds.add(new ArrayList<>());
        }
        long start = System.nanoTime();
        for (int round = 0; round < Math.max(MOST_ROUNDS, setup.rounds()); round++) {
            double elapsed = since(start);
            for (int turn = 0; turn < first.length; turn++) {
                // The order alternates, so that no contestant always runs after the same other one.
                int i = round % 2 == 0 ? turn : first.length - 1 - turn;
                if (needsMore(seconds.get(i), elapsed, setup) && !isFarBehind(i, runners, seconds)) {
                    seconds.get(i).add(runners.get(i).round());
                }
            }
        }
        List<ContestantResult> scores = new ArrayList<>();
        for (int i = 0; i < first.length; i++) {
            ResourceUsage usage = runners.get(i).finish(seconds.get(i).size());
            scores.add(new ContestantResult(runners.get(i).contestant(), new Measurements(seconds.get(i)), usage));
        }
        return scores;
    }

    private static boolean needsMore(List<Double> done, double elapsed, BenchmarkSettings setup) {
        if (setup.rounds() > 0 || setup.quick()) {
            return done.size() < (setup.rounds() > 0 ? setup.rounds() : 2);
        }
        return done.size() < 3
                || elapsed < MEASURING_SECONDS
                || (done.size() < FEWEST_SHORT_ROUNDS && new Measurements(done).median() < LONG_ROUND_SECONDS);
    }

    /** Returns whether a peer or loop is so much faster with other settings that these cannot count. */
    private static boolean isFarBehind(int index, List<RoundRunner> runners, List<List<Double>> seconds) {
        Implementation implementation = runners.get(index).contestant().implementation();
        if (implementation == Implementation.JADIOS || seconds.get(index).size() < 3) {
            return false;
        }
        double fastestRound = Collections.min(seconds.get(index));
        return IntStream.range(0, runners.size())
                .filter(other -> runners.get(other).contestant().implementation() == implementation)
                .anyMatch(other -> FAR_BEHIND * new Measurements(seconds.get(other)).median() < fastestRound);
    }

    private static void warmUp(RoundRunner runner, double firstSeconds, double longest)
            throws IOException, InterruptedException {
        double compiled = runner.compiledSeconds();
        boolean hasJit = compiled > 0;
        boolean warm = !hasJit && firstSeconds > LONG_ROUND_SECONDS;
        long start = System.nanoTime();
        while (!warm && since(start) < longest) {
            long slice = System.nanoTime();
            double seconds;
            do {
                seconds = runner.round();
            } while (since(slice) < SLICE_SECONDS);
            double before = compiled;
            compiled = runner.compiledSeconds();
            boolean little = hasJit && seconds < SHORT_ROUND_SECONDS && since(start) < SHORT_ROUNDS_WARM_UP_SECONDS;
            warm = !little && compiled - before < QUIET_JIT * since(slice);
        }
    }

    private static double since(long start) {
        return (double) (System.nanoTime() - start) / 1e9;
    }
}
