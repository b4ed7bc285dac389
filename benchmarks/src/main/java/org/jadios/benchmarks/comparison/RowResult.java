package org.jadios.benchmarks.comparison;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** The results of all contestants in one benchmark row. Of several that fit a question, the fastest counts. */
record RowResult(BenchmarkRow row, List<ContestantResult> scores) {
    static final Predicate<Implementation> OURS = Implementation.JADIOS::equals;
    static final Predicate<Implementation> PLAIN_LOOP = Implementation.PLAIN_LOOP::equals;
    static final Predicate<Implementation> OUR_GET = Implementation.JADIOS_GET::equals;
    static final Predicate<Implementation> FULL_LOOP = Implementation.FULL_LOOP::equals;
    static final Predicate<Implementation> CLASS_LOADING = Implementation.CLASS_LOADING::equals;
    static final Predicate<Implementation> PEER = Set.of(Implementation.ADIOS2, Implementation.H5PY)::contains;

    /** Returns the result with the lowest median after warm-up. */
    Optional<ContestantResult> best(Predicate<Implementation> side) {
        return best(side, ContestantResult::seconds);
    }

    /** Returns the lowest median after warm-up, in seconds. */
    Optional<Double> warm(Predicate<Implementation> side) {
        return best(side).map(score -> score.seconds().median());
    }

    /** Returns the lowest median of first calls, in seconds. */
    Optional<Double> first(Predicate<Implementation> side) {
        return best(side, ContestantResult::firstSeconds)
                .map(score -> score.firstSeconds().median());
    }

    /** Returns the median time that the processes of those first calls spent before the open, in seconds. */
    Optional<Double> setup(Predicate<Implementation> side) {
        return best(side, ContestantResult::firstSeconds)
                .map(score -> score.setupSeconds().median());
    }

    private Optional<ContestantResult> best(
            Predicate<Implementation> side, Function<ContestantResult, Measurements> times) {
        return scores.stream()
                .filter(score -> side.test(score.contestant().implementation()))
                .filter(score -> !times.apply(score).values().isEmpty())
                .min(Comparator.comparingDouble(score -> times.apply(score).median()));
    }
}
