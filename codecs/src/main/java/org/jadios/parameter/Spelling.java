package org.jadios.parameter;

import java.text.Normalizer;
import java.util.Collection;
import java.util.Locale;
import java.util.Optional;

/** Compares the names that users type, ignoring case, and suggests the right name for a typo. */
public final class Spelling {
    private static final int LONGEST = 200;

    private Spelling() {}

    /**
     * Returns a name in lower case without outer blanks. Full-width letters and no-break spaces become ordinary ones.
     */
    public static String normalize(String name) {
        // Loading Unicode's tables takes milliseconds, and they leave ASCII as it is.
        String plain = isAscii(name) ? name : Normalizer.normalize(name, Normalizer.Form.NFKC);
        return plain.strip().toLowerCase(Locale.ROOT);
    }

    private static boolean isAscii(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) >= 0x80) {
                return false;
            }
        }
        return true;
    }

    /** Returns the name that the user most likely meant, if one is near enough. */
    public static Optional<String> nearest(String typed, Collection<String> names) {
        if (typed.length() > LONGEST) {
            return Optional.empty();
        }
        String best = null;
        int least = Math.max(1, typed.length() / 3) + 1;
        for (String name : names) {
            int edits =
                    Math.abs(name.length() - typed.length()) < least ? edits(normalize(typed), normalize(name)) : least;
            if (edits < least) {
                best = name;
                least = edits;
            }
        }
        return Optional.ofNullable(best);
    }

    /** Returns whether two names differ by no more than case, outer blanks and one character. */
    public static boolean isTypo(String a, String b) {
        return Math.max(a.length(), b.length()) <= LONGEST && edits(normalize(a), normalize(b)) <= 1;
    }

    /** Returns the end of a message that suggests the nearest name, or nothing. */
    public static String hint(String typed, Collection<String> names) {
        return nearest(typed, names)
                .map(name -> "; did you mean '" + name + "'?")
                .orElse("");
    }

    /** Returns a user's text in quotes, truncated to a length that suits a message. */
    public static String quote(String text) {
        return "'" + (text.length() > LONGEST ? text.substring(0, LONGEST) + "..." : text) + "'";
    }

    private static int edits(String a, String b) {
        int[] row = new int[b.length() + 1];
        for (int j = 0; j < row.length; j++) {
            row[j] = j;
        }
        for (int i = 0; i < a.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 1; j < row.length; j++) {
                int replaced = diagonal + (a.charAt(i) == b.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[b.length()];
    }
}
