package org.jadios.cli.jadios.convert;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.ReadEngine;
import org.jadios.UnsupportedException;
import org.jadios.Variable;
import org.jadios.cli.data.Elements;
import org.jadios.cli.data.Part;
import org.jadios.cli.jadios.common.Names;

/** What a conversion will copy, checked against the metadata before a byte is written. */
final class Plan {
    private static final long VARYING = -1;

    private final Path input;
    private final List<Long> steps;
    private final Names.Chosen chosen;
    private final Set<String> finerThanDouble = new TreeSet<>();
    private final Map<String, Variable<?>> variables = new TreeMap<>();

    /** For each local value, how many values it has in every step, or {@link #VARYING}. */
    private final Map<String, Long> writers = new HashMap<>();

    private long leastRanks = 1;
    private String needsRanks = "";

    private Plan(ReadEngine in, long[] steps, Names.Chosen chosen) {
        this.input = in.info().path();
        boolean attributesOnly = in.stepCount() == 0 && !in.attributes().isEmpty();
        this.steps = attributesOnly
                ? List.of(Orders.NO_STEP)
                : Arrays.stream(steps).boxed().toList();
        this.chosen = chosen;
    }

    static Plan of(ReadEngine in, long[] steps, Names.Chosen chosen) {
        Plan plan = new Plan(in, steps, chosen);
        for (long step : steps) {
            chosen.at(in, step).forEach(variable -> plan.add(in, variable, step));
        }
        return plan;
    }

    private void add(ReadEngine in, Variable<?> variable, long step) {
        String name = variable.name();
        variable.unreadableReason().ifPresent(reason -> {
            throw refusal(name, reason);
        });
        if (variable.type() == DataType.STRUCT) {
            throw refusal(name, "structs can be read, but not written");
        }
        if (variable.type() == DataType.STRING && !variable.kind().isValue()) {
            throw refusal(name, "arrays of strings can be read, but not written");
        }
        Variable<?> first = variables.computeIfAbsent(name, key -> variable);
        if (first.type() != variable.type() || first.kind() != variable.kind()) {
            throw refusal(name, "its type or kind changes at step " + step);
        }
        if (variable.kind().isValue() && variable.type() == DataType.LONG_DOUBLE) {
            Elements values = new Elements().read(Part.all(in, variable, step).get(0));
            if (IntStream.range(0, values.size()).anyMatch(i -> isRounded(values, i))) {
                finerThanDouble.add(name);
            }
        }
        if (variable.kind() == Kind.LOCAL_VALUE) {
            long count = in.shape(variable, step)[0];
            writers.merge(name, count, (before, now) -> before.equals(now) ? before : VARYING);
            if (variable.type() == DataType.STRING && count > leastRanks) {
                leastRanks = count;
                needsRanks = name;
            }
        }
    }

    private static boolean isRounded(Elements values, int index) {
        double near = values.real(index);
        return values.exceedsDouble(index)
                && (Double.isInfinite(near) || values.exact(index).compareTo(new BigDecimal(near)) != 0);
    }

    private UnsupportedException refusal(String name, String reason) {
        return new UnsupportedException(
                "Cannot convert '" + name + "' of " + input + ": " + reason + ". --exclude leaves it out");
    }

    /** Returns the ranks that it takes to put the local values that are strings, which cannot become arrays. */
    int leastRanks() {
        return (int) Math.min(leastRanks, Integer.MAX_VALUE);
    }

    /** Returns the orders for some ranks. A local value stays one only if each of its elements gets a rank. */
    Orders orders(int size) {
        if (size < leastRanks) {
            throw refusal(needsRanks, "it holds a string for each of " + leastRanks + " ranks, so it needs as many");
        }
        Set<String> arrays = new HashSet<>();
        Set<String> values = new HashSet<>();
        variables.forEach((name, variable) -> {
            boolean staysValue = variable.kind() == Kind.GLOBAL_VALUE
                    || variable.type() == DataType.STRING
                    || writers.getOrDefault(name, VARYING) == size;
            (staysValue ? values : arrays).add(name);
        });
        return new Orders(steps, arrays, values, chosen::hasAttribute);
    }

    /** Returns how the output will differ from the input, where that is a surprise. */
    List<String> warnings(Orders orders) {
        List<String> warnings = new ArrayList<>();
        if (steps.contains(Orders.NO_STEP)) {
            warnings.add(input + " has no steps, so its attributes went into one empty step");
        }
        finerThanDouble.stream()
                .filter(orders.values()::contains)
                .forEach(name -> warnings.add("The long double value '" + name + "' was rounded to double precision"));
        return warnings;
    }
}
