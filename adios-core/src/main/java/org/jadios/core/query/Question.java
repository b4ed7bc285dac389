package org.jadios.core.query;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jadios.Box;
import org.jadios.Condition;
import org.jadios.DataType;
import org.jadios.NotFoundException;
import org.jadios.ReadBatch;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.Variable;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.kernel.Sampling;
import org.jspecify.annotations.Nullable;

/**
 * A query with its names looked up in a reader. Its variables are called columns and are numbered, first those that are
 * delivered and then those that only the condition has. Immutable.
 */
final class Question {
    final QuerySource source;
    final List<Variable<?>> columns = new ArrayList<>();

    /** The number of columns that are delivered. */
    final int delivered;

    /** Null if there is no condition. */
    final @Nullable Criterion criterion;

    /** The columns whose values the condition looks at, rising. */
    final int[] tested;

    /** Makes the batches that read the pieces. */
    final Supplier<ReadBatch> batches;

    private final List<String> names;
    private final List<String> further;
    private final @Nullable Condition condition;
    private final Map<String, Integer> numbers = new HashMap<>();

    /** Holds the strides, if there are any. */
    private final Selection strided;

    /** The further variables become columns too, which are neither delivered nor tested. */
    Question(
            QuerySource source,
            List<String> names,
            @Nullable Condition condition,
            Selection strided,
            List<String> further) {
        this.further = further;
        this.source = source;
        this.names = names;
        this.condition = condition;
        this.strided = strided;
        names.forEach(this::add);
        delivered = columns.size();
        if (condition != null) {
            condition.variables().forEach(this::add);
        }
        further.forEach(this::add);
        if (columns.isEmpty()) {
            throw new UsageException("it names no variable");
        }
        batches = source.batches(columns.size());
        criterion = condition == null ? null : new CriterionCompiler(this).compile(condition);
        tested = criterion == null
                ? new int[0]
                : criterion.columns().distinct().sorted().toArray();
    }

    private void add(String name) {
        ReadEngine reader = source.reader();
        Variable<?> variable = reader.findVariable(name)
                .orElseThrow(() -> new NotFoundException("there is no variable '" + name + "'"));
        if (variable.unreadableReason().isPresent()) {
            throw new UnsupportedException("'" + name + "' cannot be read: "
                    + variable.unreadableReason().get());
        }
        if (!numbers.containsKey(variable.name())) {
            numbers.put(variable.name(), columns.size());
            columns.add(variable);
        }
        numbers.put(name, Objects.requireNonNull(numbers.get(variable.name())));
    }

    /** Returns the number of a column. */
    int number(String name) {
        Integer number = numbers.get(name);
        if (number == null) {
            throw new UsageException("'%s' is not among the variables of the query, %s".formatted(name, names));
        }
        return number;
    }

    boolean delivers(String name) {
        return numbers.getOrDefault(name, delivered) < delivered;
    }

    /** Returns the number of a column, which must hold integers or floating-point numbers. */
    int realNumber(String name) {
        int number = number(name);
        DataType<?, ?> type = columns.get(number).type();
        // ADIOS2 stores NumPy's int8 as char.
        if (!type.isReal() && type != DataType.CHAR) {
            throw new UsageException("'%s' is of type %s, and only integers and floating-point numbers have an order"
                    .formatted(name, type));
        }
        return number;
    }

    /** Returns the elements that the strides take of a box, beginning with its first. */
    Sampling sampling(Box box) {
        return Sampling.of(box, strided);
    }

    /** Returns the extents of a column's array or block that a cell lies in. */
    long[] extents(int column, Cell cell) {
        Variable<?> variable = columns.get(column);
        return cell.block() == Cell.WHOLE
                ? source.reader().shape(variable, cell.step())
                : source.reader()
                        .resolve(
                                variable,
                                Selection.block(source.blockNumber(variable, cell.block()))
                                        .atStep(cell.step()))
                        .count();
    }

    /** Returns how many elements a column has for each index of a cell: more than one if it has further dimensions. */
    static long width(long[] extents, Cell cell) {
        return Box.ofCount(Arrays.copyOfRange(extents, cell.box().ndim(), extents.length))
                .elementCount();
    }

    /** Returns the selection of a column's elements in a cell. */
    Selection selection(int column, Cell cell, long[] extents) {
        Box box = cell.boxIn(extents);
        Selection selection = cell.block() == Cell.WHOLE
                ? Selection.box(box)
                : Selection.block(source.blockNumber(columns.get(column), cell.block()), box);
        long[] given = strided.strides().orElse(null);
        if (given != null) {
            long[] strides = Arrays.copyOf(given, extents.length);
            Arrays.fill(strides, given.length, strides.length, 1);
            selection = selection.strided(strides);
        }
        return selection.atStep(cell.step());
    }

    void writeTo(RankMessage.Out out) {
        out.putStrings(names).putString(condition == null ? "" : condition.toString());
        out.putLongs(strided.strides().orElse(new long[0])).putStrings(further);
    }

    static Question readFrom(RankMessage.In in, QuerySource source) {
        List<String> names = in.getStrings();
        String condition = in.getString();
        long[] strides = in.getLongs();
        return new Question(
                source,
                names,
                condition.isEmpty() ? null : Condition.parse(condition),
                strides.length == 0 ? Selection.all() : Selection.all().strided(strides),
                in.getStrings());
    }
}
