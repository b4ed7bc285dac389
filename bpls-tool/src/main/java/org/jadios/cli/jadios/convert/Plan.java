package org.jadios.cli.jadios.convert;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.ReadEngine;
import org.jadios.UnsupportedException;
import org.jadios.Variable;
import org.jadios.cli.jadios.common.Names;

/** What a conversion will copy, checked against the metadata before a byte is written. */
final class Plan {
    private static final long VARYING = -1;

    private final Path input;
    private final List<Long> steps;
    private final Names.Chosen chosen;
    private final boolean attributesOnly;
    private final Map<String, Variable<?>> variables = new TreeMap<>();

    /** For each local value, how many values it has in every step, or {@link #VARYING}. */
    private final Map<String, Long> writers = new HashMap<>();

    private long leastRanks = 1;
    private String needsRanks = "";

    private Plan(ReadEngine in, long[] steps, Names.Chosen chosen) {
        this.input = in.info().path();
        this.steps = Arrays.stream(steps).boxed().toList();
        this.chosen = chosen;
        this.attributesOnly = in.stepCount() == 0 && !in.attributes().isEmpty();
    }

    static Plan of(ReadEngine in, long[] steps, Names.Chosen chosen) {
        Plan plan = new Plan(in, steps, chosen);
        for (long step : steps) {
            plan.variablesAt(in, step).forEach(variable -> plan.add(in, variable, step));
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
        if (variable.kind() == Kind.LOCAL_VALUE) {
            long count = in.shape(variable, step)[0];
            writers.merge(name, count, (before, now) -> before.equals(now) ? before : VARYING);
            if (variable.type() == DataType.STRING && count > leastRanks) {
                leastRanks = count;
                needsRanks = name;
            }
        }
    }

    private UnsupportedException refusal(String name, String reason) {
        return new UnsupportedException(
                "Cannot convert '" + name + "' of " + input + ": " + reason + ". --exclude leaves it out");
    }

    /** Returns the ranks that it takes to put the local values that are strings, which cannot become arrays. */
    int leastRanks() {
        return (int) Math.min(leastRanks, Integer.MAX_VALUE);
    }

    void checkRanks(int size) {
        if (size < leastRanks) {
            throw refusal(needsRanks, "it holds a string for each of " + leastRanks + " ranks, so it needs as many");
        }
    }

    /** Returns whether a variable is written as a value. A local one needs a rank for each of its elements. */
    boolean staysValue(Variable<?> variable, int size) {
        return variable.kind() == Kind.GLOBAL_VALUE
                || variable.type() == DataType.STRING
                || writers.getOrDefault(variable.name(), VARYING) == size;
    }

    List<Long> steps() {
        return steps;
    }

    /** Returns whether the input has attributes but no step, without which they could not be committed. */
    boolean attributesOnly() {
        return attributesOnly;
    }

    Collection<Variable<?>> variables() {
        return variables.values();
    }

    List<Variable<?>> variablesAt(ReadEngine in, long step) {
        return chosen.at(in, step);
    }

    boolean hasAttribute(String name) {
        return chosen.hasAttribute(name);
    }
}
