package org.jadios.core.series;

import java.util.Map;
import java.util.function.UnaryOperator;
import org.jadios.Attribute;

/**
 * Translates the names of one file of an openPMD series. Each file keeps its contents in a group of its own, such as {@code
 * /data/50/}. Shown as {@code /data/%T/}, the same field of all files is one variable.
 */
final class IterationNames {
    private static final String SHOWN = "data/%T/";

    private IterationNames() {}

    /** Returns whether a file's attributes say that its names are of this kind. */
    static boolean applyTo(Map<String, Attribute> attributes) {
        return attributes.containsKey("/openPMD") || attributes.containsKey("openPMD");
    }

    /** Returns what turns a name as the file of the given number stores it into the one that users see. */
    static UnaryOperator<String> shown(long number) {
        return replacing("data/" + number + "/", SHOWN);
    }

    /** Returns the inverse of {@link #shown}. */
    static UnaryOperator<String> stored(long number) {
        return replacing(SHOWN, "data/" + number + "/");
    }

    private static UnaryOperator<String> replacing(String group, String other) {
        return name -> {
            int start = name.startsWith("/") ? 1 : 0;
            return name.startsWith(group, start)
                    ? name.substring(0, start) + other + name.substring(start + group.length())
                    : name;
        };
    }
}
