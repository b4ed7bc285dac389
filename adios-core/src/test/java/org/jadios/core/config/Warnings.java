package org.jadios.core.config;

import java.util.ArrayList;
import java.util.List;
import java.util.logging.Logger;

/** Collects what the configuration logs. */
public final class Warnings {
    private Warnings() {}

    /** Runs an action and returns its warnings. */
    public static List<String> of(Runnable action) {
        List<String> lines = new ArrayList<>();
        Logger logger = Logger.getLogger("org.jadios.config");
        logger.setFilter(entry -> !lines.add(entry.getMessage()));
        try {
            action.run();
        } finally {
            logger.setFilter(null);
        }
        return lines;
    }
}
