package org.jadios.tests.query;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A random condition as text, and its truth for one index, worked out with exact arithmetic and three truth values.
 *
 * @param truth takes the true values by name, in which a hole is missing, and returns null for unknown
 */
record RandomCondition(String text, Function<Map<String, Number>, @Nullable Boolean> truth) {
    private static final List<String> SYMBOLS = List.of("<", "<=", "==", "!=", ">=", ">");
    private static final List<String> ODD_NUMBERS = List.of(
            "0",
            "-0.0",
            "0.5",
            "-0.5",
            "inf",
            "-inf",
            "1e-50",
            "-1e-400",
            "1e-400",
            "1e39",
            "-1e400",
            "1e400",
            "255",
            "9007199254740993",
            "9223372036854775807",
            "9223372036854775808",
            "-9223372036854775809",
            "18446744073709551615",
            "18446744073709551616");

    /** Makes a condition on variables, given some values of each. */
    static RandomCondition of(Random random, Map<String, List<Number>> samples, int depth) {
        List<String> names = samples.keySet().stream().sorted().toList();
        String name = names.get(random.nextInt(names.size()));
        String symbol = SYMBOLS.get(random.nextInt(SYMBOLS.size()));
        int form = random.nextInt(depth == 0 ? 9 : 18);
        if (form == 0) {
            return new RandomCondition("ishole(\"" + name + "\")", row -> !row.containsKey(name));
        } else if (form == 1) {
            return new RandomCondition(
                    "isnan(\"" + name + "\")", row -> row.containsKey(name) ? isNaN(row.get(name)) : null);
        } else if (form == 2) {
            String other = names.get(random.nextInt(names.size()));
            return new RandomCondition(
                    '"' + name + "\" " + symbol + " \"" + other + '"',
                    row -> compare(row.get(name), symbol, row.get(other)));
        } else if (form < 9) {
            String literal = literal(random, samples.getOrDefault(name, List.of()));
            return new RandomCondition('"' + name + "\" " + symbol + " " + literal, row -> {
                Number value = row.get(name);
                return value == null ? null : compare(value, symbol, meaning(literal, value));
            });
        }
        RandomCondition first = of(random, samples, depth - 1);
        if (form < 12) {
            return new RandomCondition("not (" + first.text + ")", row -> {
                Boolean inner = first.truth.apply(row);
                return inner == null ? null : !inner;
            });
        }
        RandomCondition second = of(random, samples, depth - 1);
        Boolean deciding = form % 2 == 0;
        return new RandomCondition("(" + first.text + (deciding ? ") or (" : ") and (") + second.text + ")", row -> {
            Boolean a = first.truth.apply(row);
            Boolean b = second.truth.apply(row);
            if (deciding.equals(a) || deciding.equals(b)) {
                return deciding;
            }
            return (a == null || b == null) ? null : a;
        });
    }

    private static String literal(Random random, List<Number> values) {
        Number value = values.isEmpty() ? Double.NaN : values.get(random.nextInt(values.size()));
        if (random.nextInt(4) == 0 || !Double.isFinite(value.doubleValue())) {
            return ODD_NUMBERS.get(random.nextInt(ODD_NUMBERS.size()));
        }
        return new BigDecimal(value.toString())
                .add(BigDecimal.valueOf(random.nextInt(3) == 0 ? 5L * (random.nextInt(5) - 2) : 0, 1))
                .toString();
    }

    /** Returns what a literal means beside a value: itself, or rounded to a floating-point type unless that loses it. */
    private static Number meaning(String literal, Number value) {
        if (literal.endsWith("inf")) {
            return literal.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
        }
        double rounded = value instanceof Float
                ? Float.parseFloat(literal)
                : value instanceof Double ? Double.parseDouble(literal) : 0;
        return rounded == 0 || Double.isInfinite(rounded) ? new BigDecimal(literal) : Double.valueOf(rounded);
    }

    private static boolean isNaN(Number value) {
        return Double.isNaN(value.doubleValue());
    }

    private static @Nullable Boolean compare(@Nullable Number a, String symbol, @Nullable Number b) {
        if (a == null || b == null) {
            return null;
        } else if (isNaN(a) || isNaN(b)) {
            return symbol.equals("!=");
        }
        int order = exact(a).compareTo(exact(b));
        return symbol.equals("!=") ? order != 0 : symbol.contains(order < 0 ? "<" : order > 0 ? ">" : "=");
    }

    /** Returns a number exactly, and an infinity as one beyond all others. */
    static BigDecimal exact(Number value) {
        if (!(value instanceof Double || value instanceof Float)) {
            return value instanceof BigDecimal same ? same : new BigDecimal(value.toString());
        }
        double floating = value.doubleValue();
        return Double.isInfinite(floating) ? BigDecimal.valueOf(floating > 0 ? 1 : -1, -999) : new BigDecimal(floating);
    }
}
