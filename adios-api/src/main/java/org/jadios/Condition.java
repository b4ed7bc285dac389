package org.jadios;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What the elements at one index must satisfy to match a {@link Query}. Immutable.
 *
 * <ul>
 *   <li>An integer is compared with the exact number. For a floating-point variable the number is first rounded to its type,
 *       so {@code T == 0.1} finds {@code 0.1f}, but never to zero or infinity.
 *   <li>With NaN every comparison is false, except {@code !=}. So {@code not T > 5} matches NaN, and {@code T <= 5} does not.
 *   <li>A hole is like SQL's NULL: a comparison or {@code isnan} is unknown there, and so is its negation. Only what is true
 *       matches.
 * </ul>
 */
public final class Condition {
    /** Bounds the recursion of all that works on a condition. */
    static final int DEEPEST = 200;

    private final Internal.Node node;
    private final int depth;

    /** How two numbers are compared. */
    public enum Comparison {
        /** {@code <} */
        LESS("<"),
        /** {@code <=} */
        LESS_OR_EQUAL("<="),
        /** {@code ==} */
        EQUAL("=="),
        /** {@code !=} */
        NOT_EQUAL("!="),
        /** {@code >=} */
        GREATER_OR_EQUAL(">="),
        /** {@code >} */
        GREATER(">");

        final String symbol;

        Comparison(String symbol) {
            this.symbol = symbol;
        }
    }

    private Condition(Internal.Node node, int depth) {
        if (depth > DEEPEST) {
            throw new UsageException("A condition can be nested " + DEEPEST + " deep at most");
        }
        this.node = node;
        this.depth = depth;
    }

    /**
     * Parses text such as {@code 500 < T <= 800 and not (isnan("e/px") or ishole(rho))}. A name needs double quotes, in which
     * a quote is doubled, unless it is a word of letters, digits and {@code _ / . %} that begins unlike a number.
     */
    public static Condition parse(String text) {
        return new ConditionParser(text).parse();
    }

    /** Compares a variable with a number, which is not NaN. */
    public static Condition compare(String variable, Comparison comparison, Number number) {
        Number exact;
        if (number instanceof BigDecimal) {
            exact = number;
        } else if (number instanceof BigInteger integer) {
            exact = new BigDecimal(integer);
        } else if (Double.isNaN(number.doubleValue())) {
            throw new UsageException("Cannot compare '" + variable + "' with NaN, which equals nothing: use isNaN");
        } else if (number instanceof Double || number instanceof Float) {
            double value = number.doubleValue();
            exact = Double.isInfinite(value) ? Double.valueOf(value) : new BigDecimal(value);
        } else {
            exact = new BigDecimal(number.toString());
        }
        return new Condition(new Internal.WithNumber(variable, comparison, exact), 1);
    }

    /** Compares two variables, by their exact values. */
    public static Condition compare(String left, Comparison comparison, String right) {
        return new Condition(new Internal.WithVariable(left, comparison, right), 1);
    }

    /** Is true where a variable is NaN. */
    public static Condition isNaN(String variable) {
        return new Condition(new Internal.IsNaN(variable), 1);
    }

    /** Is true where no block covers a variable, and false elsewhere. */
    public static Condition isHole(String variable) {
        return new Condition(new Internal.IsHole(variable), 1);
    }

    /** Is true where both are. */
    public Condition and(Condition other) {
        return join(true, List.of(this, other));
    }

    /** Is true where either is. */
    public Condition or(Condition other) {
        return join(false, List.of(this, other));
    }

    /** Is true where this is false. */
    public Condition not() {
        return new Condition(new Internal.Not(node), depth + 1);
    }

    /** Keeps a chain of one operator flat, so that its length does not count as depth. */
    static Condition join(boolean all, List<Condition> conditions) {
        if (conditions.size() == 1) {
            return conditions.get(0);
        }
        List<Internal.Node> terms = new ArrayList<>();
        int depth = 0;
        for (Condition condition : conditions) {
            if (condition.node instanceof Internal.Junction chain && chain.all == all) {
                terms.addAll(chain.terms);
                depth = Math.max(depth, condition.depth);
            } else {
                terms.add(condition.node);
                depth = Math.max(depth, condition.depth + 1);
            }
        }
        return new Condition(new Internal.Junction(all, List.copyOf(terms)), depth);
    }

    /** Returns the names of the variables, each once, in the order in which they occur. */
    public List<String> variables() {
        List<String> names = new ArrayList<>();
        addVariables(node, names);
        return names.stream().distinct().toList();
    }

    private static void addVariables(Internal.Node node, List<String> names) {
        if (node instanceof Internal.Junction junction) {
            junction.terms.forEach(term -> addVariables(term, names));
        } else if (node instanceof Internal.Not not) {
            addVariables(not.term, names);
        } else {
            names.add(((Internal.Test) node).variable());
            if (node instanceof Internal.WithVariable pair) {
                names.add(pair.other);
            }
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Condition that && node.equals(that.node);
    }

    @Override
    public int hashCode() {
        return node.hashCode();
    }

    /** Returns text that {@link #parse} turns into an equal condition. */
    @Override
    public String toString() {
        return text(node, false);
    }

    private static String text(Internal.Node node, boolean nested) {
        if (node instanceof Internal.Junction junction) {
            String chain = junction.terms.stream()
                    .map(term -> text(term, true))
                    .collect(Collectors.joining(junction.all ? " and " : " or "));
            return nested ? "(" + chain + ")" : chain;
        } else if (node instanceof Internal.Not not) {
            return "not " + text(not.term, true);
        }
        String name = quoted(((Internal.Test) node).variable());
        if (node instanceof Internal.WithNumber test) {
            return name + " " + test.comparison.symbol + " " + test.number;
        } else if (node instanceof Internal.WithVariable test) {
            return name + " " + test.comparison.symbol + " " + quoted(test.other);
        }
        return (node instanceof Internal.IsNaN ? "isnan(" : "ishole(") + name + ")";
    }

    private static String quoted(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** Internal: the tree of a condition, for the core. Not covered by the compatibility promise. */
    public static final class Internal {
        /** A condition or a part of one. */
        public sealed interface Node {}

        /** A leaf. */
        public sealed interface Test extends Node {
            String variable();
        }

        /** The number is a {@link BigDecimal}, or an infinite {@link Double}. */
        public record WithNumber(String variable, Comparison comparison, Number number) implements Test {}

        /** Compares two variables. */
        public record WithVariable(String variable, Comparison comparison, String other) implements Test {}

        /** Tests for NaN. */
        public record IsNaN(String variable) implements Test {}

        /** Tests for a hole. */
        public record IsHole(String variable) implements Test {}

        /** Negates. */
        public record Not(Node term) implements Node {}

        /** Is true if all its terms are, or else if any is. */
        public record Junction(boolean all, List<Node> terms) implements Node {}

        private Internal() {}

        public static Node tree(Condition of) {
            return of.node;
        }
    }
}
