package org.jadios.core.config;

import java.util.function.Consumer;

/** Where warnings about a configuration go. */
final class ConfigWarnings {
    private ConfigWarnings() {}

    /** Returns the log on rank 0 and nothing elsewhere, because every rank would say the same. */
    static Consumer<String> forRank(int rank) {
        return rank == 0 ? ConfigWarnings::warn : text -> {};
    }

    private static void warn(String text) {
        System.getLogger("org.jadios.config").log(System.Logger.Level.WARNING, text);
    }
}
