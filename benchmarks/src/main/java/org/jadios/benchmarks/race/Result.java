package org.jadios.benchmarks.race;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The scores of a row's entrants. */
record Result(Row row, List<Score> scores) {
    /** Returns the score with the lowest median among a side's entrants. */
    Optional<Score> best(Side side) {
        return scores.stream()
                .filter(score -> score.entrant().side() == side)
                .min(Comparator.comparingDouble(score -> score.seconds().median()));
    }

    /** Returns the best score of the library that jadios is compared with. */
    Optional<Score> peer() {
        return best(Side.ADIOS2).or(() -> best(Side.JHDF));
    }
}
