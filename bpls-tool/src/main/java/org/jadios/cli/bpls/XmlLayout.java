package org.jadios.cli.bpls;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Lays out the XML in an attribute such as {@code vtk.xml} as ADIOS2's {@code bpls} does: indented, and without declarations
 * and comments. Like ADIOS2, and unlike the JDK's parser, it accepts several roots, text around them and stray ampersands.
 */
final class XmlLayout {
    private static final String NAME = "[\\w:[^\\x00-\\x7f]&&[^\\d]][\\w:.\\-[^\\x00-\\x7f]]*+";
    private static final Pattern ATTRIBUTE = Pattern.compile("\\s++(" + NAME + ")\\s*+=\\s*+(\"[^\"]*+\"|'[^']*+')");
    private static final Pattern TOKEN = Pattern.compile(
            "(?<text>[^<]++)|(?<data><!\\[CDATA\\[.*?]]>)|<!--.*?-->|<\\?.*?\\?>|<!DOCTYPE[^\\[>]*+(?:\\[.*?]\\s*+)?>"
                    + "|</(?<end>" + NAME + ")\\s*+>"
                    + "|<(?<start>" + NAME + ")(?<attributes>(?:" + ATTRIBUTE + ")*+)\\s*+(?<empty>/)?>",
            Pattern.DOTALL);
    private static final Pattern SPECIAL =
            Pattern.compile("&(?:(lt|gt|amp|quot|apos)|#([0-9]{1,6})|#x([0-9a-fA-F]{1,5}));|[&<>\"\\x00-\\x1f]");
    private static final Map<String, String> ENTITIES =
            Map.of("lt", "<", "gt", ">", "amp", "&", "quot", "\"", "apos", "'");

    private final StringBuilder out = new StringBuilder();
    private final Deque<String> open = new ArrayDeque<>();

    /** Whether the last start tag still lacks its end, because it may yet prove to be empty. */
    private boolean inTag;

    /** Whether text came last, beside which no white space may be added. */
    private boolean afterText;

    private XmlLayout() {}

    /** Returns the lines, or null if the text is not XML. */
    static @Nullable String of(String text) {
        return new XmlLayout().layOut(text.replace("\r\n", "\n").replace('\r', '\n'));
    }

    private @Nullable String layOut(String text) {
        Matcher token = TOKEN.matcher(text);
        for (int at = 0; at < text.length(); at = token.end()) {
            if (!token.region(at, text.length()).lookingAt()) {
                return null;
            } else if (token.group("start") != null) {
                start(token.group("start"), token.group("attributes"));
                if (token.group("empty") != null) {
                    end();
                }
            } else if (token.group("end") != null) {
                if (!token.group("end").equals(open.peek())) {
                    return null;
                }
                end();
            } else if (!open.isEmpty() && token.group("data") != null) {
                text(token.group());
            } else if (!open.isEmpty()
                    && token.group("text") != null
                    && !token.group().trim().isEmpty()) {
                text(escaped(token.group(), "&<>"));
            }
        }
        return open.isEmpty() && !out.isEmpty() ? out + "\n" : null;
    }

    private void start(String name, String attributes) {
        out.append(inTag ? ">" : "");
        beginLine();
        out.append('<').append(name);
        ATTRIBUTE.matcher(attributes).results().forEach(found -> {
            String value = found.group(2)
                    .substring(1, found.group(2).length() - 1)
                    .replace('\n', ' ')
                    .replace('\t', ' ');
            out.append(' ')
                    .append(found.group(1))
                    .append("=\"")
                    .append(escaped(value, "&<\"\n\t\r"))
                    .append('"');
        });
        open.push(name);
        inTag = true;
    }

    private void end() {
        String name = open.pop();
        if (!inTag) {
            beginLine();
        }
        out.append(inTag ? " />" : "</" + name + ">");
        inTag = false;
    }

    private void text(String text) {
        out.append(inTag ? ">" : "").append(text);
        inTag = false;
        afterText = true;
    }

    private void beginLine() {
        if (!afterText && !out.isEmpty()) {
            out.append('\n').append("  ".repeat(open.size()));
        }
        afterText = false;
    }

    /** Resolves the entities, and then escapes the given characters and the other control codes. */
    private static String escaped(String text, String reserved) {
        return SPECIAL.matcher(text).replaceAll(found -> {
            int c = found.group(1) != null
                    ? ENTITIES.getOrDefault(found.group(1), "").charAt(0)
                    : found.group(2) != null
                            ? Integer.parseInt(found.group(2))
                            : found.group(3) != null
                                    ? Integer.parseInt(found.group(3), 16)
                                    : found.group().charAt(0);
            boolean plain = reserved.indexOf(c) < 0 && (c >= ' ' || "\n\t\r".indexOf(c) >= 0);
            return Matcher.quoteReplacement(
                    plain
                            ? Character.toString(c)
                            : switch (c) {
                                case '&' -> "&amp;";
                                case '<' -> "&lt;";
                                case '>' -> "&gt;";
                                case '"' -> "&quot;";
                                default -> "&#%02d;".formatted(c);
                            });
        });
    }
}
