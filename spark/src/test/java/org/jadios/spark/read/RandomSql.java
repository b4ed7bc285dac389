package org.jadios.spark.read;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes random queries of a {@link RandomTable}, whose name in them is {@code %s}. */
final class RandomSql {
    private static final List<String> NUMBERS = List.of("d", "d", "f", "n", "b", "u");

    private final SplittableRandom random;
    private final List<String> positions = new ArrayList<>(List.of("step"));
    private final List<String> all = new ArrayList<>(List.of("d", "f", "n", "b", "u", "s", "w"));

    RandomSql(long seed, RandomTable table) {
        random = new SplittableRandom(seed);
        positions.addAll(table.indexColumns());
        all.addAll(positions);
    }

    String next() {
        String from = " FROM %s";
        if (random.nextInt(5) > 1) {
            String columns = random.nextInt(3) == 0 ? "*" : some(3, ", ", () -> pick(all));
            return "SELECT " + columns + from + " WHERE " + some(2, " AND ", () -> filter(2));
        }
        // Mostly with filters that leave the answer to the metadata.
        String where = switch (random.nextInt(5)) {
            case 0 -> "";
            case 1, 2 -> " WHERE " + comparison(pick(positions));
            default -> " WHERE " + filter(1);
        };
        String aggregates = some(2, ", ", () -> switch (random.nextInt(5)) {
            case 0 -> "count(*)";
            case 1 -> "count(" + pick(all) + ")";
            default -> pick(List.of("min(", "max(")) + pick(random.nextInt(4) == 0 ? positions : NUMBERS) + ")";
        });
        return random.nextBoolean()
                ? "SELECT " + aggregates + from + where
                : "SELECT step, " + aggregates + from + where + " GROUP BY step";
    }

    private String filter(int depth) {
        String column = pick(random.nextInt(5) < 2 ? positions : NUMBERS);
        return switch (random.nextInt(depth == 0 ? 9 : 17)) {
            case 0, 1, 2, 3, 4 -> comparison(column);
            case 5 -> pick(all) + pick(List.of(" IS NULL", " IS NOT NULL"));
            case 6 ->
                column + pick(List.of(" IN (", " IN (", " NOT IN ("))
                        + some(pick(List.of(3, 30)), ", ", () -> literal(column)) + ")";
            case 7 -> column + " BETWEEN " + literal(column) + " AND " + literal(column);
            case 8 ->
                pick(List.of(
                        "isnan(d)",
                        "d < f",
                        "n + 1 > i0",
                        "s > 'µ2'",
                        "w[0] > 0",
                        "pmod(i0, 2) = 0",
                        "n < 2.5",
                        "f = 0.1D"));
            case 9, 10 -> "NOT (" + filter(depth - 1) + ")";
            case 11, 12 -> "(" + filter(depth - 1) + " AND " + filter(depth - 1) + ")";
            default -> "(" + filter(depth - 1) + " OR " + filter(depth - 1) + ")";
        };
    }

    private String comparison(String column) {
        String operator = pick(List.of(" < ", " <= ", " = ", " != ", " >= ", " > ", " <=> "));
        return random.nextInt(5) == 0 ? literal(column) + operator + column : column + operator + literal(column);
    }

    private String literal(String column) {
        int small = random.nextInt(-6, 8);
        if (random.nextInt(40) == 0) {
            return "NULL";
        }
        return switch (column) {
            case "d", "f" ->
                "CAST('"
                        + (random.nextInt(3) == 0
                                ? pick(List.of("NaN", "NaN", "Infinity", "-Infinity", "-0.0", "0.1"))
                                : small)
                        + "' AS " + (column.equals("d") ? "DOUBLE)" : "FLOAT)");
            case "n" -> Integer.toString(small);
            case "b" -> (small & 0xff) + "S";
            case "u" -> "CAST(" + Long.toUnsignedString(small) + " AS DECIMAL(20,0))";
            case "step", "block" -> Integer.toString(random.nextInt(-1, RandomTable.STEPS + 1));
            default ->
                random.nextInt(20) == 0
                        ? pick(List.of("9223372036854775807", "-9223372036854775808"))
                        : Integer.toString(random.nextInt(-1, pick(List.of(5, 12, 40))));
        };
    }

    private String some(int most, String separator, Supplier<String> item) {
        return Stream.generate(item).limit(random.nextInt(1, most + 1)).collect(Collectors.joining(separator));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
