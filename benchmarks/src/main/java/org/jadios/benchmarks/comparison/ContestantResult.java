package org.jadios.benchmarks.comparison;

import java.util.List;

/**
 * One contestant's times and resource usage in a benchmark row. What was not measured has no values.
 *
 * @param seconds the rounds after warm-up
 * @param firstSeconds the first open-to-close of each new process
 * @param setupSeconds what each new process spent in the library before that open
 */
record ContestantResult(
        Contestant contestant,
        Measurements seconds,
        ResourceUsage usage,
        Measurements firstSeconds,
        Measurements setupSeconds) {
    ContestantResult(Contestant contestant, Measurements seconds, ResourceUsage usage) {
        this(contestant, seconds, usage, Measurements.NONE, Measurements.NONE);
    }

    ContestantResult withFirstCalls(List<Double> first, List<Double> setup) {
        return new ContestantResult(contestant, seconds, usage, new Measurements(first), new Measurements(setup));
    }
}
