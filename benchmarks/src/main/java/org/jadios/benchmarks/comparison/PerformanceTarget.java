package org.jadios.benchmarks.comparison;

import java.util.Optional;
import org.jadios.Box;
import org.jadios.benchmarks.workload.DatasetSpec;

/** A goal for jadios in a benchmark row, such as twice the speed of ADIOS2, and the check of whether it is met. */
public record PerformanceTarget(Figure figure, double bound) {
    /** What a target applies to. Speed has a lower bound, and the others have an upper bound. */
    public enum Figure {
        SPEED("speed", "x"),
        OVER_BARE("time over bare", "x"),
        SIZE("size over ADIOS2's", "x"),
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
            ContestantResult ours = result.best(Implementation.JADIOS).orElseThrow();
            double median = ours.seconds().median();
            return switch (this) {
                case SPEED -> result.peer().map(peer -> peer.seconds().median() / median);
                case OVER_BARE ->
                    result.best(Implementation.BARE)
                            .map(bare -> median / bare.seconds().median());
                case SIZE ->
                    result.peer()
                            .map(peer -> peer.usage().storedBytes())
                            .map(size -> ours.usage().storedBytes() / size);
                case CALLS_PER_RUN ->
                    Optional.of(ours.usage().calls() / runs(result.row().job().dataset()));
                case MEDIAN -> Optional.of(median * 1000);
                case PER_STEP ->
                    Optional.of(median * 1e6 / result.row().job().dataset().steps());
                case SLOWEST -> Optional.of(ours.seconds().quantile(1) * 1000);
            };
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
        boolean atLeast = figure == Figure.SPEED;
        String target =
                figure.label + (atLeast ? " at least " : " at most ") + MarkdownTable.number(bound) + figure.unit;
        return figure.of(result)
                .map(value -> target + ": " + ((atLeast ? value >= bound : value <= bound) ? "met" : "**missed**")
                        + " (" + MarkdownTable.number(value) + figure.unit + ")")
                .orElse(target + ": not measured");
    }
}
