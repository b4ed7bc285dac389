package org.jadios.core.config;

import java.util.function.Consumer;

/** Logs warnings about parameters and configuration files, on rank 0 only. */
final class ConfigWarnings {
    private ConfigWarnings() {}

    /** Returns a consumer that logs on rank 0 and does nothing on other ranks, which would all log the same. */
    static Consumer<String> forRank(int rank) {
        return rank == 0 ? ConfigWarnings::warn : text -> {};
    }

    private static void warn(String text) {
        System.getLogger("org.jadios.config").log(System.Logger.Level.WARNING, text);
    }
}
