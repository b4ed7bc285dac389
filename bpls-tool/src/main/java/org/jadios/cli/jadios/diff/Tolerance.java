package org.jadios.cli.jadios.diff;

import java.math.BigDecimal;
import java.util.Arrays;
import org.jadios.UsageException;
import org.jadios.cli.data.ElementBuffer;

/**
 * The {@code --abs} and {@code --rel} tolerances of {@code jadios diff}. Decides whether two elements are equal.
 *
 * @param absolute the distance that is always accepted
 * @param relative the accepted distance as a fraction of the larger magnitude
 */
record Tolerance(double absolute, double relative) {
    Tolerance {
        if (!(absolute >= 0 && relative >= 0 && Double.isFinite(absolute) && Double.isFinite(relative))) {
            throw new UsageException("--abs and --rel must be finite and not negative");
        }
    }

    /**
     * Returns 0 if the elements at an index count as equal, and otherwise their distance. The distance is infinite
     * between different strings, and between a NaN or an infinity and any different value.
     */
    double gap(ElementBuffer a, ElementBuffer b, int index) {
        if (!a.category().isNumeric()) {
            return Arrays.equals(a.stringBytes(index), b.stringBytes(index)) ? 0 : Double.POSITIVE_INFINITY;
        }
        double x = a.real(index);
        double y = b.real(index);
        double imaginaryGap = distance(a.imaginary(index), b.imaginary(index));
        if (a.exceedsDouble(index) || b.exceedsDouble(index)) {
            if (!(a.exceedsDouble(index) || Double.isFinite(x)) || !(b.exceedsDouble(index) || Double.isFinite(y))) {
                return Double.POSITIVE_INFINITY;
            }
            if (imaginaryGap == 0) {
                return exactDifference(a.exact(index), b.exact(index));
            }
        }
        double gap = magnitude(distance(x, y), imaginaryGap);
        if (gap <= absolute) {
            return 0;
        }
        double scale = Math.max(finiteMagnitude(x, a.imaginary(index)), finiteMagnitude(y, b.imaginary(index)));
        return Double.isFinite(gap) && gap <= relative * scale ? 0 : gap;
    }

    private double exactDifference(BigDecimal x, BigDecimal y) {
        BigDecimal gap = x.subtract(y).abs();
        BigDecimal allowed = new BigDecimal(relative).multiply(x.abs().max(y.abs()));
        boolean same = gap.compareTo(allowed.max(new BigDecimal(absolute))) <= 0;
        return same ? 0 : Math.max(Double.MIN_VALUE, gap.doubleValue());
    }

    private static double distance(double x, double y) {
        if (x == y || (Double.isNaN(x) && Double.isNaN(y))) {
            return 0;
        }
        return Double.isNaN(x - y) ? Double.POSITIVE_INFINITY : Math.abs(x - y);
    }

    /** An infinite part that both numbers share must not make the relative tolerance infinite. */
    private static double finiteMagnitude(double real, double imaginary) {
        return magnitude(Double.isFinite(real) ? real : 0, Double.isFinite(imaginary) ? imaginary : 0);
    }

    private static double magnitude(double real, double imaginary) {
        return imaginary == 0 ? Math.abs(real) : Math.hypot(real, imaginary);
    }
}
