package org.jadios.spark.read;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jadios.DataType;
import org.jadios.NotFoundException;
import org.jadios.ReadEngine;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.Variable;
import org.jspecify.annotations.Nullable;

/** Finds the variables that the option {@code variables} names, or else all, and checks that they have one shape. */
final class VariableChooser {
    /** Unasked, [n, 3] joins [n] as an array column, but a field of [n, m] does not join its axis of [n]. */
    private static final int WIDEST_UNASKED_ROW = 16;

    private static final int LISTED = 12;

    private final ReadEngine in;
    private final Map<String, Found> found = new TreeMap<>();

    /** The names of the variables at each step where one was found. */
    private final Map<Long, Set<String>> namesByStep = new HashMap<>();

    /**
     * A variable at the last step that has it.
     *
     * @param indexDimensions how many index columns it would have by itself. A field has those of its struct.
     */
    record Found(Variable<?> variable, long step, VariableExtents extents, int indexDimensions) {}

    private VariableChooser(ReadEngine in) {
        this.in = in;
    }

    /** Returns the variables in the order of the option, and those of a pattern by name. There is one at least. */
    static List<Found> choose(ReadEngine in, @Nullable String option) {
        VariableChooser chooser = new VariableChooser(in);
        List<Found> chosen = option == null ? chooser.all() : chooser.named(option);
        chooser.checkOneShape(chosen, option != null);
        return chosen;
    }

    /** Returns the variables of a step that can be columns, by name. A struct gives its fields. */
    static Map<String, Variable<?>> columnsAt(ReadEngine in, long step) {
        Map<String, Variable<?>> byName = new LinkedHashMap<>();
        in.variables(step).forEach(variable -> addFields(variable, byName));
        return byName;
    }

    private static void addFields(Variable<?> variable, Map<String, Variable<?>> byName) {
        if (variable.type() != DataType.STRUCT) {
            byName.put(variable.name(), variable);
        }
        variable.fields().forEach(field -> addFields(field, byName));
    }

    private List<Found> all() {
        search(name -> true, Integer.MAX_VALUE);
        if (found.isEmpty()) {
            throw new NotFoundException(in.info().path() + " has no variable that can be a column");
        }
        return List.copyOf(found.values());
    }

    private List<Found> named(String option) {
        boolean isOneName = option.contains(",") && in.findVariable(option).isPresent();
        Map<String, Predicate<String>> terms = new LinkedHashMap<>();
        Map<String, Variable<?>> named = new HashMap<>();
        boolean anyPattern = false;
        for (String word : isOneName ? new String[] {option} : option.split(",", -1)) {
            String term = word.strip();
            Variable<?> variable = in.findVariable(term).orElse(null);
            if (variable != null) {
                checkReadable(variable);
                Map<String, Variable<?>> fields = new HashMap<>();
                addFields(variable, fields);
                named.putAll(fields);
                terms.put(term, fields::containsKey);
            } else {
                anyPattern = true;
                terms.put(term, matcher(term));
            }
        }
        search(
                name -> terms.values().stream().anyMatch(term -> term.test(name)),
                anyPattern ? Integer.MAX_VALUE : named.size());
        Map<String, Found> chosen = new LinkedHashMap<>();
        terms.forEach((term, matches) -> {
            List<String> names = found.keySet().stream().filter(matches).toList();
            if (names.isEmpty()) {
                throw new NotFoundException("%s has no variable '%s'. It has %s"
                        .formatted(
                                in.info().path(),
                                term,
                                some(in.variables().stream().map(Variable::name).toList(), ", ")));
            }
            names.forEach(name -> chosen.putIfAbsent(name, Objects.requireNonNull(found.get(name))));
        });
        return List.copyOf(chosen.values());
    }

    private void checkReadable(Variable<?> variable) {
        if (variable.unreadableReason().isPresent()) {
            throw new UnsupportedException("Cannot read '%s' of %s: %s"
                    .formatted(
                            variable.name(),
                            in.info().path(),
                            variable.unreadableReason().get()));
        }
    }

    /** A pattern, like a name, matches with or without the leading slash. */
    private static Predicate<String> matcher(String pattern) {
        StringBuilder regex = new StringBuilder("/?");
        pattern.replaceFirst("^/", "")
                .replaceAll("\\*+", "*")
                .codePoints()
                .forEach(c -> regex.append(c == '*' ? ".*" : c == '?' ? "." : Pattern.quote(Character.toString(c))));
        return Pattern.compile(regex.toString(), Pattern.DOTALL).asMatchPredicate();
    }

    /** Goes back from the last step, until it has found the given number of variables. */
    private void search(Predicate<String> wanted, int most) {
        for (long step = in.stepCount() - 1; step >= 0 && found.size() < most; step--) {
            Map<String, Variable<?>> present = columnsAt(in, step);
            List<Variable<?>> structs = in.variables(step).stream()
                    .filter(variable -> variable.type() == DataType.STRUCT)
                    .toList();
            for (Variable<?> variable : present.values()) {
                String name = variable.name();
                if (!found.containsKey(name)
                        && wanted.test(name)
                        && variable.unreadableReason().isEmpty()) {
                    VariableExtents extents = VariableExtents.of(in, variable, step);
                    if (!extents.boxes().isEmpty()) {
                        found.put(
                                name,
                                new Found(variable, step, extents, indexDimensions(name, step, extents, structs)));
                        namesByStep.put(step, present.keySet());
                    }
                }
            }
        }
    }

    /** The items of a struct's sequences are a field of another shape. */
    private int indexDimensions(String name, long step, VariableExtents extents, List<Variable<?>> structs) {
        return structs.stream()
                .filter(struct -> name.startsWith(struct.name() + "/"))
                .map(struct -> VariableExtents.of(in, struct, step))
                .filter(rows -> !rows.boxes().isEmpty() && extents.sharesRows(rows, rows.ndim()))
                .mapToInt(VariableExtents::ndim)
                .findFirst()
                .orElse(extents.ndim());
    }

    private void checkOneShape(List<Found> chosen, boolean asked) {
        List<Found> narrowestFirst = new ArrayList<>(chosen);
        narrowestFirst.sort(Comparator.comparingInt(Found::indexDimensions));
        List<List<Found>> tables = new ArrayList<>();
        for (Found variable : narrowestFirst) {
            tables.stream()
                    .filter(table -> joins(variable, table, asked))
                    .findFirst()
                    .ifPresentOrElse(
                            table -> table.add(variable), () -> tables.add(new ArrayList<>(List.of(variable))));
        }
        if (tables.size() > 1) {
            List<String> choices = tables.stream()
                    .map(table -> table.get(0).extents + ": "
                            + some(
                                    table.stream()
                                            .map(member -> member.variable.name())
                                            .toList(),
                                    ","))
                    .toList();
            throw new UsageException(
                    "A table has variables of one shape, and these of %s have %s. Set the option 'variables' to one of:\n  %s"
                            .formatted(in.info().path(), tables.size(), some(choices, "\n  ")));
        }
    }

    /** Shapes change, so two variables are compared at a step that has both. */
    private boolean joins(Found variable, List<Found> table, boolean asked) {
        VariableExtents first = table.get(0).extents;
        int ndim = table.get(0).indexDimensions;
        if (!asked && variable.indexDimensions > ndim && variable.extents.widestRow(ndim) > WIDEST_UNASKED_ROW) {
            return false;
        }
        for (Found member : table) {
            long step = Math.min(variable.step, member.step);
            Set<String> present = Objects.requireNonNull(namesByStep.get(step));
            if (present.contains(variable.variable.name()) && present.contains(member.variable.name())) {
                return extentsAt(variable, step).sharesRows(extentsAt(member, step), ndim);
            }
        }
        // Without such a step the user's word counts. A query checks each step that it reads.
        return asked
                ? variable.extents.isLocal() == first.isLocal() && (variable.extents.ndim() == 0) == (ndim == 0)
                : variable.extents.sharesRows(first, ndim);
    }

    private VariableExtents extentsAt(Found variable, long step) {
        return variable.step == step ? variable.extents : VariableExtents.of(in, variable.variable, step);
    }

    private static String some(List<String> items, String separator) {
        return items.stream().limit(LISTED).collect(Collectors.joining(separator))
                + (items.size() > LISTED ? separator + "... (" + items.size() + " in all)" : "");
    }
}
