package org.jadios.core.config;

import java.util.ArrayList;
import java.util.List;
import java.util.logging.Logger;

/** Collects what the configuration logs. */
final class Warnings {
    private Warnings() {}

    static List<String> of(Runnable action) {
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
