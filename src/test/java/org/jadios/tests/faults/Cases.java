package org.jadios.tests.faults;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Runs many cases, with the library's log silenced, and then reports one failure of each kind. */
final class Cases implements AutoCloseable {
    private static final int MOST_REPORTED = 8;

    private final Logger log = Logger.getLogger("org.jadios");
    private final Level level = log.getLevel();
    private final Map<String, AssertionError> failures = new LinkedHashMap<>();
    private int count;
    private int failed;

    Cases() {
        log.setLevel(Level.OFF);
    }

    void run(String name, Runnable body) {
        count++;
        try {
            body.run();
        } catch (RuntimeException | AssertionError | OutOfMemoryError | StackOverflowError e) {
            failed++;
            String kind = e.toString().replaceAll("[\\d\\s,]+", "");
            if (failures.size() < MOST_REPORTED) {
                failures.putIfAbsent(
                        kind.substring(0, Math.min(110, kind.length())), new AssertionError(name + ": " + e, e));
            }
        }
    }

    int count() {
        return count;
    }

    @Override
    public void close() {
        log.setLevel(level);
        if (failed > 0) {
            AssertionError all = new AssertionError(failed + " of " + count + " cases failed");
            failures.values().forEach(all::addSuppressed);
            throw all;
        }
    }
}
