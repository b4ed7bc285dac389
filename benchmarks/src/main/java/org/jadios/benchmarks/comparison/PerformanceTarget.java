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
        SPEED("speed", "x"),
        FIRST_SPEED("first speed", "x"),
        OVER_LOOP("time over loop", "x"),
        FIRST_OVER_LOOP("first time over loop", "x"),
        SIZE("size over the peer's", "x"),
        CALLS_PER_RUN("calls per row of the array", ""),
        MEDIAN("median", " ms"),
        PER_STEP("time per step", " microseconds"),
        SLOWEST("slowest", " ms");

        private final String label;
        private final String unit;

        Figure(String label, String unit) {
            this.label = label;
            this.unit = unit;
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
                case FIRST_OVER_LOOP -> ratio(result.first(OURS), result.first(PLAIN_LOOP));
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

    /** Returns the target, the figure, and whether it is met. */
    String verdict(RowResult result) {
        boolean atLeast = figure == Figure.SPEED || figure == Figure.FIRST_SPEED;
        String target =
                figure.label + (atLeast ? " at least " : " at most ") + MarkdownTable.number(bound) + figure.unit;
        return figure.of(result)
                .map(value -> target + ": " + ((atLeast ? value >= bound : value <= bound) ? "met" : "**missed**")
                        + " (" + MarkdownTable.number(value) + figure.unit + ")")
                .orElse(target + ": not measured");
    }
}
