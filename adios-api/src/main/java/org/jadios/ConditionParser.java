package org.jadios;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jadios.Condition.Comparison;
import org.jspecify.annotations.Nullable;

/**
 * Parses the text of a {@link Condition}. Keywords ignore case.
 *
 * <pre>
 * either  = both { "or" both }
 * both    = term { "and" term }
 * term    = "not" term | "(" either ")" | ("isnan" | "ishole") "(" name ")" | operand comparison operand { comparison operand }
 * operand = name | number
 * </pre>
 */
final class ConditionParser {
    private static final Pattern WORD = Pattern.compile("[\\p{L}_/][\\p{L}\\p{M}\\p{N}_/.%]*+");
    private static final Pattern NUMBER = Pattern.compile(
            "(?i)[-+]?(?:inf(?:inity)?|(?:\\d++\\.?+\\d*+|\\.\\d++)(?:e[-+]?\\d++)?)(?![\\p{L}\\p{N}_/.%])");
    private static final Set<String> KEYWORDS = Set.of("and", "or", "not", "nan");

    /** The exact value of any double is shorter. */
    private static final int LONGEST_NUMBER = 2000;

    private static final int SHOWN = 40;

    private final String text;
    private int at;
    private int depth;

    ConditionParser(String text) {
        this.text = text;
    }

    Condition parse() {
        Condition condition = either();
        if (skipBlanks() < text.length()) {
            throw expected("'and', 'or' or the end");
        }
        return condition;
    }

    private Condition either() {
        List<Condition> terms = new ArrayList<>();
        do {
            terms.add(both());
        } while (keyword("or") || symbol("||"));
        return Condition.join(false, terms);
    }

    private Condition both() {
        List<Condition> terms = new ArrayList<>();
        do {
            terms.add(term());
        } while (keyword("and") || symbol("&&"));
        return Condition.join(true, terms);
    }

    private Condition term() {
        if (++depth > Condition.DEEPEST) {
            throw failure("it is nested more than " + Condition.DEEPEST + " deep");
        }
        Condition term;
        if (keyword("not") || symbol("!")) {
            term = term().not();
        } else if (symbol("(")) {
            term = closed(either());
        } else if (function("isnan")) {
            term = closed(Condition.isNaN(name("a variable")));
        } else if (function("ishole")) {
            term = closed(Condition.isHole(name("a variable")));
        } else {
            term = comparisons();
        }
        depth--;
        return term;
    }

    private Condition closed(Condition inner) {
        if (!symbol(")")) {
            throw expected("')'");
        }
        return inner;
    }

    private Condition comparisons() {
        List<Condition> chain = new ArrayList<>();
        Object left = operand();
        for (Comparison comparison = comparison(); comparison != null; comparison = comparison()) {
            Object right = operand();
            chain.add(compare(left, comparison, right));
            left = right;
        }
        if (chain.isEmpty()) {
            throw expected("one of < <= == != >= >");
        }
        return Condition.join(true, chain);
    }

    private Condition compare(Object left, Comparison comparison, Object right) {
        if (left instanceof String variable) {
            return right instanceof String other
                    ? Condition.compare(variable, comparison, other)
                    : Condition.compare(variable, comparison, (Number) right);
        }
        if (!(right instanceof String variable)) {
            throw failure("it compares two numbers. A name that looks like a number needs double quotes");
        }
        Comparison mirrored = switch (comparison) {
            case LESS -> Comparison.GREATER;
            case LESS_OR_EQUAL -> Comparison.GREATER_OR_EQUAL;
            case GREATER_OR_EQUAL -> Comparison.LESS_OR_EQUAL;
            case GREATER -> Comparison.LESS;
            case EQUAL, NOT_EQUAL -> comparison;
        };
        return Condition.compare(variable, mirrored, (Number) left);
    }

    private @Nullable Comparison comparison() {
        if (symbol("<=")) {
            return Comparison.LESS_OR_EQUAL;
        } else if (symbol(">=")) {
            return Comparison.GREATER_OR_EQUAL;
        } else if (symbol("!=") || symbol("<>")) {
            return Comparison.NOT_EQUAL;
        } else if (symbol("==") || symbol("=")) {
            return Comparison.EQUAL;
        }
        return symbol("<") ? Comparison.LESS : symbol(">") ? Comparison.GREATER : null;
    }

    /** Returns a name or a number. */
    private Object operand() {
        String digits = next(NUMBER);
        if (digits.isEmpty()) {
            return name("a variable or a number");
        }
        if (digits.length() > LONGEST_NUMBER) {
            throw failure("a number has more than " + LONGEST_NUMBER + " digits");
        }
        at += digits.length();
        if (digits.toLowerCase(Locale.ROOT).contains("inf")) {
            return digits.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
        }
        try {
            return new BigDecimal(digits);
        } catch (NumberFormatException e) {
            throw failure("the exponent of " + digits + " is too large");
        }
    }

    private String name(String wanted) {
        if (symbol("\"")) {
            int end = text.indexOf('"', at);
            while (end >= 0 && text.startsWith("\"\"", end)) {
                end = text.indexOf('"', end + 2);
            }
            if (end < 0) {
                throw failure("the quote at character " + at + " is not closed");
            }
            String name = text.substring(at, end).replace("\"\"", "\"");
            at = end + 1;
            return name;
        }
        String word = next(WORD);
        if (word.equalsIgnoreCase("nan")) {
            throw failure("NaN equals nothing, so write isnan(NAME)");
        }
        if (word.isEmpty() || KEYWORDS.contains(word.toLowerCase(Locale.ROOT))) {
            throw expected(wanted);
        }
        at += word.length();
        return word;
    }

    private boolean function(String name) {
        int before = at;
        boolean found = keyword(name) && symbol("(");
        at = found ? at : before;
        return found;
    }

    private boolean keyword(String word) {
        boolean found = next(WORD).equalsIgnoreCase(word);
        at += found ? word.length() : 0;
        return found;
    }

    private boolean symbol(String symbol) {
        boolean found = text.startsWith(symbol, skipBlanks());
        at += found ? symbol.length() : 0;
        return found;
    }

    /** Returns the text of the given form that comes next, which may be none, and does not pass it. */
    private String next(Pattern form) {
        Matcher match = form.matcher(text).region(skipBlanks(), text.length());
        return match.lookingAt() ? match.group() : "";
    }

    private int skipBlanks() {
        while (at < text.length()
                && (Character.isWhitespace(text.charAt(at)) || Character.isSpaceChar(text.charAt(at)))) {
            at++;
        }
        return at;
    }

    private UsageException expected(String what) {
        if (skipBlanks() == text.length()) {
            return failure("it ends where " + what + " should follow");
        }
        return failure(
                "character %s should begin %s, not '%s'. There is no arithmetic, and unusual names need double quotes"
                        .formatted(at + 1, what, shortened(text.substring(at))));
    }

    private UsageException failure(String reason) {
        return new UsageException("Cannot parse the condition '" + shortened(text) + "': " + reason);
    }

    private static String shortened(String text) {
        return text.length() > 2 * SHOWN ? text.substring(0, SHOWN) + "..." : text;
    }
}
