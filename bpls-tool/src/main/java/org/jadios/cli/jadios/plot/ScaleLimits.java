package org.jadios.cli.jadios.plot;

import org.jadios.UsageException;

/**
 * The {@code --min}, {@code --max} and {@code --log} options of {@code jadios plot}, which set the value scale.
 *
 * @param min its low end, or NaN to follow the data
 * @param max its high end, or NaN to follow the data
 * @param log whether it is logarithmic
 */
record ScaleLimits(double min, double max, boolean log) {
    ScaleLimits {
        if (Double.isInfinite(min) || Double.isInfinite(max) || min >= max) {
            throw new UsageException("--min and --max must be finite, and --min must be below --max");
        }
        if (log && (min <= 0 || max <= 0)) {
            throw new UsageException("With --log, --min and --max must be above 0");
        }
    }

    /** Returns whether a value can be plotted: it is finite, and on a logarithmic scale also positive. */
    boolean admits(double value) {
        return Double.isFinite(value) && (!log || value > 0);
    }

    /** Returns the scale for data with the given range. If all values are equal, it adds a margin on both sides. */
    Scale scale(double least, double greatest) {
        double low = Double.isNaN(min) ? least : min;
        double high = Double.isNaN(max) ? greatest : max;
        if (low >= high) {
            double middle = Double.isNaN(min) ? high : low;
            double room = middle == 0 ? 1 : Math.max(Math.abs(middle) / 10, Double.MIN_VALUE);
            low = Double.isNaN(min) ? Math.max(log ? Double.MIN_VALUE : -Double.MAX_VALUE, middle - room) : min;
            high = Double.isNaN(max) ? Math.min(Double.MAX_VALUE, middle + room) : max;
        }
        return new Scale(low, high, log ? Scale.Spacing.LOGARITHMIC : Scale.Spacing.LINEAR);
    }
}
