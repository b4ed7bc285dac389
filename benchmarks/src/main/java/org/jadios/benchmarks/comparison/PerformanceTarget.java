package org.jadios.benchmarks.comparison;

import static org.jadios.benchmarks.comparison.RowResult.OURS;
import static org.jadios.benchmarks.comparison.RowResult.PEER;
import static org.jadios.benchmarks.comparison.RowResult.PLAIN_LOOP;

import java.util.Optional;
import org.jadios.Box;
import org.jadios.benchmarks.workload.DatasetSpec;

/** A goal for jadios in a benchmark row, such as twice the speed of ADIOS2, and the check of whether it is met. */
public record PerformanceTarget(Figure figure, double bound) {
    /** What a target applies to. Speeds have a lower bound, and the others have an upper bound. */
    public enum Figure {
        SPEED("Speed"),
        FIRST_SPEED("First speed"),
        OVER_LOOP("Time over loop"),
        OVER_READING("Time over that of reading"),
        SIZE("Size over the peer's"),
        CALLS_PER_RUN("Calls per row of the array"),
        MEDIAN("Milliseconds"),
        PER_STEP("Microseconds per step"),
        SLOWEST("Slowest, in milliseconds");

        private final String label;

        Figure(String label) {
            this.label = label;
        }

        /** Returns a bound on this figure. */
        PerformanceTarget bounded(double bound) {
            return new PerformanceTarget(this, bound);
        }

        /** Returns the figure, unless it needs a contestant that was left out. */
        Optional<Double> of(RowResult result) {
            Optional<ContestantResult> ours = result.best(OURS);
            DatasetSpec dataset = result.row().job().dataset();
            return switch (this) {
                case SPEED -> ratio(result.warm(PEER), result.warm(OURS));
                case FIRST_SPEED -> ratio(result.first(PEER), result.first(OURS));
                case OVER_LOOP -> ratio(result.warm(OURS), result.warm(PLAIN_LOOP));
                case OVER_READING -> ratio(result.warm(OURS), result.warm(RowResult.OUR_GET));
                case SIZE -> ratio(ours.map(Figure::size), result.best(PEER).map(Figure::size));
                case CALLS_PER_RUN -> ours.map(score -> score.usage().calls() / runs(dataset));
                case MEDIAN -> result.warm(OURS).map(seconds -> seconds * 1000);
                case PER_STEP -> result.warm(OURS).map(seconds -> seconds * 1e6 / dataset.steps());
                case SLOWEST -> ours.map(score -> score.seconds().quantile(1) * 1000);
            };
        }

        private static Optional<Double> ratio(Optional<Double> above, Optional<Double> below) {
            return above.flatMap(numerator -> below.map(denominator -> numerator / denominator));
        }

        private static double size(ContestantResult score) {
            return score.usage().storedBytes();
        }

        private static double runs(DatasetSpec dataset) {
            Box block = dataset.block(0);
            return (double) block.elementCount()
                    / (double) block.count(block.ndim() - 1)
                    * dataset.writers()
                    * dataset.steps();
        }
    }

    /** Returns a value of the figure, in bold if it misses the bound, and then the bound in brackets. */
    String besideBound(double value) {
        boolean atLeast = figure == Figure.SPEED || figure == Figure.FIRST_SPEED;
        String bold = (atLeast ? value >= bound : value <= bound) ? "" : "**";
        return bold + MarkdownTable.number(value) + bold + " (" + MarkdownTable.number(bound) + ")";
    }

    /** Returns the name of the figure, and its value beside the bound. */
    String verdict(RowResult result) {
        return figure.label + ": " + figure.of(result).map(this::besideBound).orElse("not measured");
    }
}
