package org.jadios.spark.read;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jadios.Condition;
import org.jadios.Kind;
import org.jadios.NotFoundException;
import org.jadios.Query;
import org.jadios.ReadEngine;
import org.jadios.UsageException;
import org.jadios.Variable;
import org.jadios.core.query.CoreQuery;
import org.jadios.core.query.PlannedCells;
import org.jspecify.annotations.Nullable;

/**
 * Opens a dataset on the driver, and plans one step after another as a query of the core. A table has rows at each step that has
 * any of its variables. Used by one thread.
 */
final class TablePlanner implements AutoCloseable {
    private final TableLayout layout;
    private final RowFilter filter;
    private final List<TableColumn> wanted;
    private final ReadEngine in;
    private long nextStep;

    /** @param variables those of the wanted variables that the step has */
    record PlannedStep(PlannedCells plan, long fileNumber, Set<String> variables) {}

    TablePlanner(TableLayout layout, RowFilter filter, List<TableColumn> columns) {
        this.layout = layout;
        this.filter = filter;
        wanted = columns.stream().filter(TableColumn::isVariable).distinct().toList();
        in = layout.address().newIO(Map.of()).openReader(layout.address().path());
        try {
            // What has replaced the dataset since the table was loaded must not pass for one without rows.
            (wanted.isEmpty() ? layout.variables().subList(0, 1) : wanted)
                    .forEach(column -> checkExists(column.variable()));
            filter.leaves().forEach(leaf -> {
                if (leaf instanceof RowFilter.Satisfies test) {
                    checkExists(test.variable());
                }
            });
        } catch (RuntimeException | Error e) {
            in.close();
            throw e;
        }
    }

    private void checkExists(String variable) {
        if (in.findVariable(variable).isEmpty()) {
            throw new NotFoundException(
                    "%s no longer has the variable '%s': load the table again".formatted(layout.address(), variable));
        }
    }

    /** Returns the next step in which a row may pass the filter, or null if there is none. */
    @Nullable
    PlannedStep next() {
        while (nextStep < in.stepCount()) {
            PlannedStep planned = plan(nextStep++);
            if (planned != null && !planned.plan.cells().isEmpty()) {
                return planned;
            }
        }
        return null;
    }

    private @Nullable PlannedStep plan(long step) {
        long fileNumber = in.fileNumber(step);
        if (filter.restrict(new RowFilter.StepFacts(layout.ndim(), step, fileNumber, null))
                .isEmpty()) {
            return null;
        }
        Map<String, Variable<?>> all = VariableChooser.columnsAt(in, step);
        List<TableColumn> present = layout.variables().stream()
                .filter(column -> all.containsKey(column.variable()))
                .toList();
        Restriction left = filter.restrict(new RowFilter.StepFacts(layout.ndim(), step, fileNumber, all.keySet()));
        if (present.isEmpty() || left.isEmpty()) {
            return null;
        }
        String[] delivered = wanted.stream()
                .map(TableColumn::variable)
                .filter(all::containsKey)
                .toArray(String[]::new);
        Query query = in.query(delivered);
        Set<String> named = new HashSet<>(List.of(delivered));
        Condition condition = left.condition();
        if (condition != null) {
            query = query.where(condition);
            named.addAll(condition.variables());
        }
        // If the query names no variable that the step has, all of them have a say in which rows there are.
        List<Variable<?>> used = present.stream()
                .filter(column -> named.isEmpty() || named.contains(column.variable()))
                .sorted(Comparator.comparingInt(TableColumn::dimensions))
                .<Variable<?>>map(column -> checked(column, Objects.requireNonNull(all.get(column.variable())), step))
                .toList();
        if (named.isEmpty()) {
            checkOneShape(used, step);
        }
        return new PlannedStep(
                ((CoreQuery) query).plan(step, used.get(0).name(), left.rows()), fileNumber, Set.of(delivered));
    }

    private Variable<?> checked(TableColumn column, Variable<?> variable, long step) {
        boolean isLocal = variable.kind() == Kind.LOCAL_ARRAY;
        int expected = layout.ndim() + column.dimensions();
        int ndim = isLocal
                ? in.blocks(variable, step).stream()
                        .findFirst()
                        .map(block -> block.box().ndim())
                        .orElse(expected)
                : in.shape(variable, step).length;
        if (!column.element().holds(variable.type()) || isLocal != layout.isLocal() || ndim != expected) {
            throw new UsageException(
                    "At step %s of %s, '%s' is a %s of %s with %s dimensions, which does not fit the table's column `%s` %s"
                            .formatted(
                                    step,
                                    layout.address(),
                                    variable.name(),
                                    variable.kind(),
                                    variable.type(),
                                    ndim,
                                    column.name(),
                                    column.sparkType().sql()));
        }
        return variable;
    }

    /** The core checks this for the variables that a query names. */
    private void checkOneShape(List<Variable<?>> variables, long step) {
        Variable<?> first = variables.get(0);
        VariableExtents rows = VariableExtents.of(in, first, step);
        for (Variable<?> other : variables.subList(1, variables.size())) {
            VariableExtents extents = VariableExtents.of(in, other, step);
            if (!extents.sharesRows(rows, layout.ndim())) {
                throw new UsageException(
                        "A table has variables of one shape, but at step %s of %s, '%s' has %s and '%s' has %s"
                                .formatted(step, layout.address(), first.name(), rows, other.name(), extents));
            }
        }
    }

    @Override
    public void close() {
        in.close();
    }
}
