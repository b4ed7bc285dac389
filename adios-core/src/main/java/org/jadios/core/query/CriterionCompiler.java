package org.jadios.core.query;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import org.jadios.Condition;
import org.jadios.Condition.Comparison;
import org.jadios.Condition.Internal;
import org.jadios.DataType;

/** Turns a {@link Condition} into a {@link Criterion}. A comparison with a number becomes the range of values that satisfy it. */
record CriterionCompiler(Question question) {
    /** Beyond every integer of 64 bits. */
    private static final BigDecimal HUGE = new BigDecimal(BigInteger.ONE.shiftLeft(65));

    Criterion compile(Condition condition) {
        return compile(Internal.tree(condition), true);
    }

    /** Returns a criterion that is true where the node has the wanted truth value. */
    private Criterion compile(Internal.Node node, boolean wanted) {
        if (node instanceof Internal.Not not) {
            return compile(not.term(), !wanted);
        } else if (node instanceof Internal.Junction junction) {
            return new Criterion.Junction(
                    junction.all() == wanted,
                    junction.terms().stream().map(term -> compile(term, wanted)).toList());
        } else if (node instanceof Internal.IsHole hole) {
            return new Criterion.Hole(question.number(hole.variable()), wanted);
        }
        int column = question.realNumber(((Internal.Test) node).variable());
        DataType<?, ?> type = question.columns.get(column).type();
        if (node instanceof Internal.WithVariable pair) {
            int outcomes = outcomes(pair.comparison());
            return new Criterion.Pair(column, question.realNumber(pair.other()), wanted ? outcomes : ~outcomes);
        } else if (node instanceof Internal.WithNumber test) {
            boolean inside = wanted != (test.comparison() == Comparison.NOT_EQUAL);
            return Numbers.isFloating(type)
                    ? floating(column, type, test.comparison(), test.number(), inside)
                    : integer(column, type, test.comparison(), test.number(), inside);
        }
        // Only NaN lies outside the range of all numbers.
        return Numbers.isFloating(type)
                ? new Criterion.FloatingRange(column, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, !wanted)
                : new Criterion.IntegerRange(column, Long.MIN_VALUE, Long.MAX_VALUE, !wanted);
    }

    private static int outcomes(Comparison comparison) {
        return switch (comparison) {
            case LESS -> Criterion.Pair.LESS;
            case LESS_OR_EQUAL -> Criterion.Pair.LESS | Criterion.Pair.EQUAL;
            case EQUAL -> Criterion.Pair.EQUAL;
            case NOT_EQUAL -> Criterion.Pair.LESS | Criterion.Pair.GREATER | Criterion.Pair.UNORDERED;
            case GREATER_OR_EQUAL -> Criterion.Pair.GREATER | Criterion.Pair.EQUAL;
            case GREATER -> Criterion.Pair.GREATER;
        };
    }

    private static Criterion floating(
            int column, DataType<?, ?> type, Comparison comparison, Number number, boolean inside) {
        double rounded = Double.parseDouble(number.toString());
        if (type == DataType.FLOAT32) {
            float single = Float.parseFloat(number.toString());
            rounded = single == 0 || Float.isInfinite(single) ? rounded : single;
        }
        // The doubles next to a number that would round to zero or infinity, and otherwise twice the rounded one.
        double below = rounded;
        double above = rounded;
        if (number instanceof BigDecimal exact && exact.signum() != 0 && (rounded == 0 || Double.isInfinite(rounded))) {
            if ((rounded == 0) == (exact.signum() > 0)) {
                above = Math.nextUp(rounded);
            } else {
                below = Math.nextDown(rounded);
            }
        }
        double infinity = Double.POSITIVE_INFINITY;
        if ((comparison == Comparison.LESS && above == -infinity)
                || (comparison == Comparison.GREATER && below == infinity)) {
            return new Criterion.FloatingRange(column, infinity, -infinity, inside);
        }
        return switch (comparison) {
            case LESS -> new Criterion.FloatingRange(column, -infinity, Math.nextDown(above), inside);
            case LESS_OR_EQUAL -> new Criterion.FloatingRange(column, -infinity, below, inside);
            case EQUAL, NOT_EQUAL -> new Criterion.FloatingRange(column, above, below, inside);
            case GREATER_OR_EQUAL -> new Criterion.FloatingRange(column, above, infinity, inside);
            case GREATER -> new Criterion.FloatingRange(column, Math.nextUp(below), infinity, inside);
        };
    }

    private static Criterion integer(
            int column, DataType<?, ?> type, Comparison comparison, Number number, boolean inside) {
        BigDecimal value = tamed(number);
        BigInteger below = value.setScale(0, RoundingMode.FLOOR).toBigInteger();
        BigInteger above = value.setScale(0, RoundingMode.CEILING).toBigInteger();
        BigInteger least = Numbers.integer(type, Long.MIN_VALUE);
        BigInteger greatest = Numbers.integer(type, Long.MAX_VALUE);
        BigInteger low = switch (comparison) {
            case LESS, LESS_OR_EQUAL -> least;
            case EQUAL, NOT_EQUAL, GREATER_OR_EQUAL -> above.max(least);
            case GREATER -> below.add(BigInteger.ONE).max(least);
        };
        BigInteger high = switch (comparison) {
            case LESS -> above.subtract(BigInteger.ONE).min(greatest);
            case LESS_OR_EQUAL, EQUAL, NOT_EQUAL -> below.min(greatest);
            case GREATER_OR_EQUAL, GREATER -> greatest;
        };
        return low.compareTo(high) > 0
                ? new Criterion.IntegerRange(column, Long.MIN_VALUE, Long.MAX_VALUE, !inside)
                : new Criterion.IntegerRange(column, Numbers.key(type, low), Numbers.key(type, high), inside);
    }

    /** Returns a number that compares like the given one with every integer, and has no exponent that is costly to round. */
    private static BigDecimal tamed(Number number) {
        if (!(number instanceof BigDecimal exact)) {
            return number.doubleValue() > 0 ? HUGE : HUGE.negate();
        }
        return exact.abs().compareTo(BigDecimal.ONE) < 0
                ? BigDecimal.valueOf(exact.signum(), 1)
                : exact.min(HUGE).max(HUGE.negate());
    }
}
