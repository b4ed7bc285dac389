package org.jadios.cli.data;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jadios.UsageException;

/**
 * Matches variable and attribute names against the shell patterns or regular expressions of a command line. With no
 * patterns, every name matches.
 */
public final class NamePatterns {
    private final List<String> words;
    private final List<Pattern> patterns = new ArrayList<>();

    private NamePatterns(List<String> words) {
        this.words = words;
    }

    /**
     * Takes patterns as {@code fnmatch} does with {@code FNM_PATHNAME}. Besides, {@code **} also matches slashes, a final slash
     * stands for all below that group, and a name's leading slash can be left out.
     */
    public static NamePatterns ofShellPatterns(List<String> words) {
        NamePatterns masks = new NamePatterns(words);
        for (String word : words) {
            String regex = (word.startsWith("/") ? "" : "/?+")
                    + translateShellPattern(word.endsWith("/") ? word + "**" : word);
            masks.add(word, regex, "shell pattern");
        }
        return masks;
    }

    /** Takes POSIX extended regular expressions, which must match a whole name. */
    public static NamePatterns ofRegularExpressions(List<String> words) {
        NamePatterns masks = new NamePatterns(words);
        for (String word : words) {
            masks.add(word, translateRegex(word), "regular expression");
        }
        return masks;
    }

    private void add(String word, String regex, String what) {
        try {
            patterns.add(Pattern.compile(regex, Pattern.DOTALL));
        } catch (PatternSyntaxException e) {
            throw new UsageException("'" + word + "' is not a " + what + ": " + e.getDescription(), e);
        }
    }

    /** Returns whether there are no patterns. */
    public boolean isEmpty() {
        return words.isEmpty();
    }

    /** Returns whether a name matches. A pattern also matches the identical name, so {@code x[0]} needs no escapes. */
    public boolean match(String name) {
        for (Pattern pattern : patterns) {
            if (pattern.matcher(name).matches()) {
                return true;
            }
        }
        return words.isEmpty() || words.contains(name);
    }

    private static String translateShellPattern(String word) {
        StringBuilder regex = new StringBuilder();
        int i = 0;
        while (i < word.length()) {
            char c = word.charAt(i++);
            int end = c == '[' ? endOfSet(word, i, "!^") : -1;
            if (end > 0) {
                regex.append("(?!/)");
                appendSet(regex, word.substring(i, end), "!^");
                i = end + 1;
            } else if (c == '*' && word.startsWith("*", i)) {
                boolean startsPart = i == 1 || word.charAt(i - 2) == '/';
                while (word.startsWith("*", i)) {
                    i++;
                }
                // As a whole part it also stands for no group at all.
                boolean wholePart = startsPart && word.startsWith("/", i);
                regex.append(wholePart ? "(?:.*/)?" : ".*");
                i += wholePart ? 1 : 0;
            } else if (c == '*' || c == '?') {
                regex.append(c == '*' ? "[^/]*" : "[^/]");
            } else {
                appendLiteral(regex, c == '\\' && i < word.length() ? word.charAt(i++) : c);
            }
        }
        return regex.toString();
    }

    private static String translateRegex(String word) {
        StringBuilder regex = new StringBuilder();
        int i = 0;
        while (i < word.length()) {
            char c = word.charAt(i++);
            int end = c == '[' ? endOfSet(word, i, "^") : -1;
            if (end > 0) {
                appendSet(regex, word.substring(i, end), "^");
                i = end + 1;
            } else if (c == '\\' && i < word.length()) {
                regex.append(c).append(word.charAt(i++));
            } else {
                regex.append(c);
            }
        }
        return regex.toString();
    }

    /** Returns the index of the bracket that closes a set whose content starts at {@code from}, or -1. */
    private static int endOfSet(String word, int from, String negations) {
        int first = from < word.length() && negations.indexOf(word.charAt(from)) >= 0 ? from + 1 : from;
        int i = first;
        while (i < word.length() && (word.charAt(i) != ']' || i == first)) {
            i = Math.max(i, endOfClassName(word, i)) + 1;
        }
        return i < word.length() ? i : -1;
    }

    /** Returns the index of the last character of a name such as {@code [:digit:]} that starts here, or -1. */
    private static int endOfClassName(String text, int at) {
        int end = text.startsWith("[:", at) ? text.indexOf(":]", at + 3) : -1;
        return end < 0 ? -1 : end + 1;
    }

    private static void appendSet(StringBuilder regex, String content, String negations) {
        boolean negated = negations.indexOf(content.charAt(0)) >= 0;
        regex.append(negated ? "[^" : "[");
        int i = negated ? 1 : 0;
        while (i < content.length()) {
            int end = endOfClassName(content, i);
            if (end > 0) {
                String name = content.substring(i + 2, end - 1);
                String javaName =
                        name.equals("xdigit") ? "XDigit" : Character.toUpperCase(name.charAt(0)) + name.substring(1);
                regex.append("\\p{").append(javaName).append('}');
                i = end;
            } else if (content.charAt(i) == '-') {
                regex.append('-');
            } else {
                appendLiteral(regex, content.charAt(i));
            }
            i++;
        }
        regex.append(']');
    }

    private static void appendLiteral(StringBuilder regex, char c) {
        regex.append(c < 128 && !Character.isLetterOrDigit(c) ? "\\" : "").append(c);
    }

    @Override
    public String toString() {
        return "'" + String.join("' or '", words) + "'";
    }
}
