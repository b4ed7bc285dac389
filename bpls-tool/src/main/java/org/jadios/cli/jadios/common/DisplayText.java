package org.jadios.cli.jadios.common;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Quotes, escapes and shortens text for display, so that a dataset's strings cannot break a line or send control codes
 * to a terminal.
 */
public final class DisplayText {
    /** Text that a spreadsheet would run as a formula, or that begins with the apostrophe that prevents it. */
    private static final Pattern NEEDS_APOSTROPHE = Pattern.compile("['\\t\\r\\n]|\\s*[=+@-]");

    private DisplayText() {}

    /** Returns the text as a C string literal, in which all printable Unicode stays as it is. */
    public static String quote(String text) {
        return '"' + printable(text.replace("\\", "\\\\").replace("\"", "\\\"")) + '"';
    }

    /** Like {@link #quote(String)}, for stored text. If that is not UTF-8, each byte beyond ASCII shows as an octal escape. */
    public static String quote(byte[] bytes) {
        String text = new String(bytes, StandardCharsets.UTF_8);
        if (Arrays.equals(text.getBytes(StandardCharsets.UTF_8), bytes)) {
            return quote(text);
        }
        return quote(new String(bytes, StandardCharsets.ISO_8859_1))
                .chars()
                .mapToObj(c -> c < 0x80 ? Character.toString(c) : "\\" + Integer.toOctalString(c))
                .collect(Collectors.joining());
    }

    /** Returns the text with its control characters as C escapes. */
    public static String printable(String text) {
        StringBuilder shown = new StringBuilder();
        text.chars().forEach(c -> {
            int named = "\b\f\n\r\t".indexOf(c);
            if (named >= 0) {
                shown.append('\\').append("bfnrt".charAt(named));
            } else if (Character.isISOControl(c)) {
                shown.append('\\').append(c >> 6).append((c >> 3) & 7).append(c & 7);
            } else {
                shown.append((char) c);
            }
        });
        return shown.toString();
    }

    /** Returns the text, or if it has more than {@code length} characters, an ellipsis and its end. */
    public static String tail(String text, int length) {
        if (text.codePointCount(0, text.length()) <= length) {
            return text;
        }
        return "…" + text.substring(text.offsetByCodePoints(text.length(), 1 - length));
    }

    /** Returns the text as a field of CSV, which a spreadsheet takes for text. */
    public static String csvField(String text) {
        return (NEEDS_APOSTROPHE.matcher(text).lookingAt() ? "\"'" : "\"") + text.replace("\"", "\"\"") + '"';
    }

    /** Returns a count with its noun, such as {@code 1 step} or {@code 2 steps}. */
    public static String counted(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }
}
