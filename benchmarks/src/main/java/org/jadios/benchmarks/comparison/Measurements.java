package org.jadios.benchmarks.comparison;

import java.util.List;

/** Repeated measurements of the same quantity, sorted, with their median and quantiles. */
public record Measurements(List<Double> values) {
    /** Stands for what was not measured. Its quantiles are NaN. */
    static final Measurements NONE = new Measurements(List.of());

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
        if (values.isEmpty()) {
            return Double.NaN;
        }
        double place = fraction * (values.size() - 1);
        int below = (int) place;
        return values.get(below) + (place - below) * (values.get((int) Math.ceil(place)) - values.get(below));
    }
}
