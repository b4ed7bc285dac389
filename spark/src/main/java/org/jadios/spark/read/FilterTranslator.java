package org.jadios.spark.read;

import static org.jadios.spark.read.RowFilter.constant;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.types.Decimal;
import org.jadios.Condition;
import org.jadios.Condition.Comparison;
import org.jspecify.annotations.Nullable;

/** Turns Spark's predicates into {@link RowFilter}s. For Spark, unlike for a {@link Condition}, NaN equals NaN and exceeds every number. */
record FilterTranslator(TableLayout layout) {
    private static final RowFilter OPAQUE = new RowFilter.Opaque();

    /** Each test of a variable is a pass over its elements, so a filter with more is left to Spark. */
    private static final int MOST_TESTS = 64;

    /** Spark looks up the values of a longer list in a hash table, which beats a pass for each. */
    private static final int LONGEST_LIST = 10;

    RowFilter translate(Predicate predicate) {
        RowFilter filter = translate(predicate, true);
        return filter.leaves().filter(RowFilter.Satisfies.class::isInstance).count() > MOST_TESTS ? OPAQUE : filter;
    }

    /** Returns the column that an expression is, if it is a whole one. */
    @Nullable
    TableColumn columnOf(Expression expression) {
        return expression instanceof NamedReference reference && reference.fieldNames().length == 1
                ? layout.find(reference.fieldNames()[0])
                : null;
    }

    /** Returns a filter that is true where the expression has the wanted value, and so is not NULL. */
    private RowFilter translate(Expression expression, boolean wanted) {
        if (!(expression instanceof Predicate predicate)) {
            return OPAQUE;
        }
        Expression[] operands = predicate.children();
        return switch (predicate.name()) {
            case "ALWAYS_TRUE" -> constant(wanted);
            case "ALWAYS_FALSE" -> constant(!wanted);
            case "NOT" -> translate(operands[0], !wanted);
            case "AND", "OR" -> junction(predicate, wanted);
            case "IS_NULL" -> isNull(columnOf(operands[0]), wanted);
            case "IS_NOT_NULL" -> isNull(columnOf(operands[0]), !wanted);
            case "IN" -> in(operands, wanted);
            case "<=>" -> nullSafeEqual(operands, wanted);
            case "=" -> compare(operands, wanted ? Comparison.EQUAL : Comparison.NOT_EQUAL);
            case "<>" -> compare(operands, wanted ? Comparison.NOT_EQUAL : Comparison.EQUAL);
            case "<" -> compare(operands, wanted ? Comparison.LESS : Comparison.GREATER_OR_EQUAL);
            case "<=" -> compare(operands, wanted ? Comparison.LESS_OR_EQUAL : Comparison.GREATER);
            case ">" -> compare(operands, wanted ? Comparison.GREATER : Comparison.LESS_OR_EQUAL);
            case ">=" -> compare(operands, wanted ? Comparison.GREATER_OR_EQUAL : Comparison.LESS);
            default -> OPAQUE;
        };
    }

    /** Takes a chain of one operator as one list, so that its length is no depth. */
    private RowFilter junction(Predicate chain, boolean wanted) {
        List<RowFilter> terms = new ArrayList<>();
        List<Expression> pending = new ArrayList<>(List.of(chain));
        while (!pending.isEmpty()) {
            Expression next = pending.remove(pending.size() - 1);
            if (next instanceof Predicate link && link.name().equals(chain.name())) {
                pending.addAll(List.of(link.children()));
            } else {
                terms.add(translate(next, wanted));
            }
        }
        return chain.name().equals("AND") == wanted ? new RowFilter.Every(terms) : new RowFilter.Either(terms);
    }

    private static RowFilter isNull(@Nullable TableColumn column, boolean wanted) {
        if (column == null) {
            return OPAQUE;
        } else if (!column.isVariable()) {
            return constant(!wanted);
        }
        Condition hole = Condition.isHole(column.variable());
        return new RowFilter.Satisfies(column.variable(), wanted ? hole : hole.not(), wanted);
    }

    private RowFilter nullSafeEqual(Expression[] operands, boolean wanted) {
        int literal = operands[0] instanceof Literal ? 0 : 1;
        TableColumn column = columnOf(operands[1 - literal]);
        if (!(operands[literal] instanceof Literal<?> given)) {
            return OPAQUE;
        } else if (given.value() == null) {
            return isNull(column, wanted);
        }
        return wanted
                ? compare(operands, Comparison.EQUAL)
                : new RowFilter.Either(List.of(isNull(column, true), compare(operands, Comparison.NOT_EQUAL)));
    }

    private static boolean fits(Expression operand, TableColumn column) {
        return column.isNumber()
                && operand instanceof Literal<?> literal
                && literal.dataType().equals(column.sparkType());
    }

    private static @Nullable Number numberOf(Expression literal) {
        Object value = ((Literal<?>) literal).value();
        return value instanceof Decimal decimal ? decimal.toJavaBigDecimal() : (Number) value;
    }

    private RowFilter compare(Expression[] operands, Comparison comparison) {
        int literal = operands[0] instanceof Literal ? 0 : 1;
        TableColumn column = columnOf(operands[1 - literal]);
        if (column == null || !fits(operands[literal], column)) {
            return OPAQUE;
        }
        Number number = numberOf(operands[literal]);
        return number == null
                ? constant(false)
                : compare(column, literal == 1 ? comparison : mirrored(comparison), number);
    }

    private static Comparison mirrored(Comparison comparison) {
        return switch (comparison) {
            case LESS -> Comparison.GREATER;
            case LESS_OR_EQUAL -> Comparison.GREATER_OR_EQUAL;
            case EQUAL, NOT_EQUAL -> comparison;
            case GREATER_OR_EQUAL -> Comparison.LESS_OR_EQUAL;
            case GREATER -> Comparison.LESS;
        };
    }

    private static RowFilter compare(TableColumn column, Comparison comparison, Number number) {
        if (!column.isVariable()) {
            return new RowFilter.Within(column, satisfying(comparison, number.longValue()));
        }
        String variable = column.variable();
        if (Double.isNaN(number.doubleValue())) {
            return switch (comparison) {
                case LESS, NOT_EQUAL ->
                    new RowFilter.Satisfies(variable, Condition.isNaN(variable).not(), false);
                case EQUAL, GREATER_OR_EQUAL -> new RowFilter.Satisfies(variable, Condition.isNaN(variable), false);
                case LESS_OR_EQUAL -> isNull(column, false);
                case GREATER -> constant(false);
            };
        }
        Condition condition = switch (comparison) {
            case LESS, LESS_OR_EQUAL, EQUAL, NOT_EQUAL -> Condition.compare(variable, comparison, number);
            case GREATER_OR_EQUAL ->
                Condition.compare(variable, Comparison.LESS, number).not();
            case GREATER ->
                Condition.compare(variable, Comparison.LESS_OR_EQUAL, number).not();
        };
        return new RowFilter.Satisfies(variable, condition, false);
    }

    private static Intervals satisfying(Comparison comparison, long number) {
        return switch (comparison) {
            case LESS -> Intervals.of(number, Long.MAX_VALUE).complement();
            case LESS_OR_EQUAL -> Intervals.of(0, number);
            case EQUAL -> Intervals.of(number, number);
            case NOT_EQUAL -> Intervals.of(number, number).complement();
            case GREATER_OR_EQUAL -> Intervals.of(number, Long.MAX_VALUE);
            case GREATER -> Intervals.of(0, number).complement();
        };
    }

    private RowFilter in(Expression[] operands, boolean wanted) {
        TableColumn column = columnOf(operands[0]);
        if (column == null || !Arrays.stream(operands).skip(1).allMatch(operand -> fits(operand, column))) {
            return OPAQUE;
        }
        List<Number> numbers = new ArrayList<>();
        for (Expression operand : Arrays.asList(operands).subList(1, operands.length)) {
            Number number = numberOf(operand);
            if (number != null) {
                numbers.add(number);
            } else if (!wanted) {
                return constant(false);
            }
        }
        if (numbers.isEmpty()) {
            return wanted ? constant(false) : OPAQUE;
        } else if (!column.isVariable()) {
            Intervals set = Intervals.union(numbers.stream()
                    .map(number -> satisfying(Comparison.EQUAL, number.longValue()))
                    .toList());
            return new RowFilter.Within(column, wanted ? set : set.complement());
        } else if (operands.length - 1 > LONGEST_LIST) {
            return wanted ? between(column, numbers) : OPAQUE;
        }
        List<RowFilter> terms = numbers.stream()
                .map(number -> compare(column, wanted ? Comparison.EQUAL : Comparison.NOT_EQUAL, number))
                .toList();
        return wanted ? new RowFilter.Either(terms) : new RowFilter.Every(terms);
    }

    /** Returns a filter that skips what lies outside the range of some numbers, and leaves the rest to Spark. */
    @SuppressWarnings("unchecked") // The numbers are of one class, whose order also puts NaN last.
    private static RowFilter between(TableColumn column, List<Number> numbers) {
        Comparator<Number> order = (one, other) -> ((Comparable<Number>) one).compareTo(other);
        return new RowFilter.Every(List.of(
                compare(
                        column,
                        Comparison.GREATER_OR_EQUAL,
                        numbers.stream().min(order).orElseThrow()),
                compare(
                        column,
                        Comparison.LESS_OR_EQUAL,
                        numbers.stream().max(order).orElseThrow()),
                OPAQUE));
    }
}
