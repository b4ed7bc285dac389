package org.jadios.cli.data;

import java.util.Optional;

/**
 * Says where one step of a copy comes from, and how its names change.
 *
 * @param step the input's
 * @param fileNumber that of the file, if the output is a series
 * @param from the group that is moved, without a leading slash and with a final one, or empty if no name changes. Its siblings
 *     are left for other steps.
 * @param to where that group goes
 */
public record StepCopy(long step, long fileNumber, String from, String to) {
    /** Copies a step under its own names. */
    public StepCopy(long step, long fileNumber) {
        this(step, fileNumber, "", "");
    }

    /** Returns the output's name for one of the input, unless another step takes it. */
    public Optional<String> nameOf(String name) {
        if (from.isEmpty()) {
            return Optional.of(name);
        }
        int start = name.startsWith("/") ? 1 : 0;
        if (name.startsWith(from, start)) {
            return Optional.of(to + name.substring(start + from.length()));
        }
        return name.startsWith(topGroup(), start) ? Optional.empty() : Optional.of(name);
    }

    /** Returns the outermost group of {@code from}. */
    String topGroup() {
        return from.substring(0, from.indexOf('/') + 1);
    }
}
