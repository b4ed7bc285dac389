package org.jadios.core.config;

import java.util.function.Consumer;

/** Logs warnings about parameters and configuration files, on rank 0 only, since all ranks would log the same. */
final class ConfigWarnings implements Consumer<String> {
    private final int rank;

    private ConfigWarnings(int rank) {
        this.rank = rank;
    }

    /** Returns a consumer that logs on rank 0 and does nothing on other ranks. */
    static Consumer<String> forRank(int rank) {
        return new ConfigWarnings(rank);
    }

    @Override
    public void accept(String text) {
        if (rank == 0) {
            System.getLogger("org.jadios.config").log(System.Logger.Level.WARNING, text);
        }
    }
}
