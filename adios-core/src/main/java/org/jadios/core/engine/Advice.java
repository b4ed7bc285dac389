package org.jadios.core.engine;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Gives each warning about how a writer is used only once, even if that writes thousands of files of a series. Thread-safe. */
public final class Advice {
    private final Set<String> given = ConcurrentHashMap.newKeySet();

    /** Logs the file's name followed by the text, unless that text has been given for any file. */
    public void give(String file, String text) {
        if (given.add(text)) {
            Failures.warn(file + text);
        }
    }
}
