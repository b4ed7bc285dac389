package org.jadios.benchmarks.race;

import java.util.Optional;
import org.jadios.Box;
import org.jadios.benchmarks.workload.Dataset;

/** A bound on one figure of a row. */
public record Target(Figure figure, double bound) {
    /** What is bounded: speed from below, all else from above. */
    public enum Figure {
        SPEED("speed", "x"),
        OVER_BARE("time over bare", "x"),
        SIZE("size over ADIOS2's", "x"),
        CALLS_PER_RUN("calls per row of the array", ""),
        MEDIAN("median", " ms"),
        SLOWEST("slowest", " ms");

        private final String label;
        private final String unit;

        Figure(String label, String unit) {
            this.label = label;
            this.unit = unit;
        }

        /** Returns a bound on this figure. */
        Target bounded(double bound) {
            return new Target(this, bound);
        }

        /** Returns the figure, unless it needs a contestant that was left out. */
        Optional<Double> of(Result result) {
            Score ours = result.best(Side.JADIOS).orElseThrow();
            double median = ours.seconds().median();
            return switch (this) {
                case SPEED -> result.peer().map(peer -> peer.seconds().median() / median);
                case OVER_BARE ->
                    result.best(Side.BARE).map(bare -> median / bare.seconds().median());
                case SIZE ->
                    result.peer()
                            .map(peer -> peer.usage().storedBytes())
                            .map(size -> ours.usage().storedBytes() / size);
                case CALLS_PER_RUN ->
                    Optional.of(ours.usage().calls() / runs(result.row().job().dataset()));
                case MEDIAN -> Optional.of(median * 1000);
                case SLOWEST -> Optional.of(ours.seconds().quantile(1) * 1000);
            };
        }

        private static double runs(Dataset dataset) {
            Box block = dataset.block(0);
            return (double) block.elementCount()
                    / (double) block.count(block.ndim() - 1)
                    * dataset.writers()
                    * dataset.steps();
        }
    }

    /** Returns the target, the figure, and whether it is met. */
    String verdict(Result result) {
        boolean atLeast = figure == Figure.SPEED;
        String target = figure.label + (atLeast ? " at least " : " at most ") + Markdown.number(bound) + figure.unit;
        return figure.of(result)
                .map(value -> target + ": " + ((atLeast ? value >= bound : value <= bound) ? "met" : "**missed**")
                        + " (" + Markdown.number(value) + figure.unit + ")")
                .orElse(target + ": not measured");
    }
}
