package org.jadios.benchmarks.comparison;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The scores of a row's entrants. */
record RowResult(BenchmarkRow row, List<ContestantResult> scores) {
    /** Returns the score with the lowest median among a side's entrants. */
    Optional<ContestantResult> best(Implementation implementation) {
        return scores.stream()
                .filter(score -> score.contestant().implementation() == implementation)
                .min(Comparator.comparingDouble(score -> score.seconds().median()));
    }

    /** Returns the best score of the library that jadios is compared with. */
    Optional<ContestantResult> peer() {
        return best(Implementation.ADIOS2).or(() -> best(Implementation.JHDF));
    }
}
