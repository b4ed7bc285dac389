package org.jadios.benchmarks.comparison;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The results of all contestants in one benchmark row. */
record RowResult(BenchmarkRow row, List<ContestantResult> scores) {
    /** Returns the result with the lowest median among an implementation's contestants. */
    Optional<ContestantResult> best(Implementation implementation) {
        return scores.stream()
                .filter(score -> score.contestant().implementation() == implementation)
                .min(Comparator.comparingDouble(score -> score.seconds().median()));
    }

    /** Returns the best result of the library that jadios is compared with. */
    Optional<ContestantResult> peer() {
        return best(Implementation.ADIOS2).or(() -> best(Implementation.JHDF));
    }
}
