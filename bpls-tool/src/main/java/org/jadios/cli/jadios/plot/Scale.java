package org.jadios.cli.jadios.plot;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;

/**
 * Maps numbers to positions on a plot's axis or colour bar, and chooses round numbers for its ticks.
 *
 * @param low the number at 0
 * @param high the number at 1, which is greater
 * @param spacing how numbers are spread
 */
record Scale(double low, double high, Spacing spacing) {
    enum Spacing {
        LINEAR,
        /** Linear, and marked at integers only. */
        WHOLE,
        LOGARITHMIC
    }

    record Tick(double fraction, String label) {}

    private static final int[] ROUND_FACTORS = {1, 2, 5, 10};

    /** Returns where a number lies: from 0 to 1 if it is on the scale. */
    double fraction(double value) {
        if (spacing == Spacing.LOGARITHMIC && high / low > 2) {
            return (Math.log(value) - Math.log(low)) / (Math.log(high) - Math.log(low));
        } else if (spacing == Spacing.LOGARITHMIC) {
            return Math.log1p((value - low) / low) / Math.log1p((high - low) / low);
        }
        return Double.isFinite(high - low)
                ? (value - low) / (high - low)
                : (value / 2 - low / 2) / (high / 2 - low / 2);
    }

    /** Returns ticks at round numbers, which divide the scale into at most {@code max(3, most)} intervals. */
    List<Tick> ticks(int most) {
        int parts = Math.max(3, most);
        return spacing == Spacing.LOGARITHMIC && high / low >= 10 ? decades(parts) : evenTicks(parts);
    }

    private List<Tick> evenTicks(int parts) {
        BigDecimal first = BigDecimal.valueOf(low);
        BigDecimal last = BigDecimal.valueOf(high);
        BigDecimal step = roundUp(last.subtract(first).divide(BigDecimal.valueOf(parts), MathContext.DECIMAL64));
        if (spacing == Spacing.WHOLE) {
            step = step.max(BigDecimal.ONE);
        }
        boolean plain = spacing == Spacing.WHOLE || isModerate(Math.max(Math.abs(low), Math.abs(high)));
        List<Tick> ticks = new ArrayList<>();
        BigDecimal value = first.divide(step, 0, RoundingMode.CEILING).multiply(step);
        for (; value.compareTo(last) <= 0; value = value.add(step)) {
            ticks.add(new Tick(fraction(value.doubleValue()), plain ? value.toPlainString() : scientific(value)));
        }
        return ticks;
    }

    private List<Tick> decades(int parts) {
        int first = (int) Math.floor(Math.log10(low));
        int last = (int) Math.ceil(Math.log10(high));
        int every = roundUp(BigDecimal.valueOf(Math.max(1, (last - first) / (double) parts)))
                .intValue();
        int factors = 3 * Math.log10(high / low) <= Math.max(parts, 6) ? 3 : 1;
        boolean plain = isModerate(low) && isModerate(high);
        List<Tick> ticks = new ArrayList<>();
        for (int power = Math.floorDiv(first, every) * every; power <= last; power += every) {
            for (int i = 0; i < factors; i++) {
                BigDecimal value = BigDecimal.valueOf(ROUND_FACTORS[i], -power);
                if (value.doubleValue() >= low && value.doubleValue() <= high) {
                    ticks.add(
                            new Tick(fraction(value.doubleValue()), plain ? value.toPlainString() : scientific(value)));
                }
            }
        }
        return ticks;
    }

    /** Returns the least of 1, 2 or 5 times a power of ten that is at least the given number. */
    private static BigDecimal roundUp(BigDecimal number) {
        for (int i = 0; ; i++) {
            BigDecimal round = BigDecimal.valueOf(ROUND_FACTORS[i], -leadingPower(number));
            if (round.compareTo(number) >= 0) {
                return round.stripTrailingZeros();
            }
        }
    }

    /** Returns a finite number in at most six digits. */
    static String brief(double value) {
        BigDecimal rounded = BigDecimal.valueOf(value).round(new MathContext(6)).stripTrailingZeros();
        return isModerate(Math.abs(value)) ? rounded.toPlainString() : scientific(rounded);
    }

    private static boolean isModerate(double magnitude) {
        return magnitude >= 1e-3 && magnitude < 1e6;
    }

    private static String scientific(BigDecimal value) {
        if (value.signum() == 0) {
            return "0";
        }
        int power = leadingPower(value);
        return value.scaleByPowerOfTen(-power).stripTrailingZeros().toPlainString() + (power == 0 ? "" : "e" + power);
    }

    private static int leadingPower(BigDecimal value) {
        return value.precision() - value.scale() - 1;
    }
}
