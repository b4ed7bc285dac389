package org.jadios.benchmarks.comparison;

import java.util.List;

/** One or more repeated measurements of the same quantity, sorted, with their median and quantiles. */
public record Measurements(List<Double> values) {
    /** Sorts the values. */
    public Measurements {
        values = values.stream().sorted().toList();
    }

    /** Returns the median. */
    public double median() {
        return quantile(0.5);
    }

    /** Returns the distance between the quartiles, as a fraction of the median. */
    double spread() {
        return (quantile(0.75) - quantile(0.25)) / median();
    }

    /** Returns a quantile from 0 to 1, interpolated between the two nearest values. */
    double quantile(double fraction) {
        double place = fraction * (values.size() - 1);
        int below = (int) place;
        return values.get(below) + (place - below) * (values.get((int) Math.ceil(place)) - values.get(below));
    }
}
