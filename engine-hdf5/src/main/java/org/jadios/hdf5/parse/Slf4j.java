package org.jadios.hdf5.parse;

import org.slf4j.LoggerFactory;

/** jhdf and hdf.hdf5lib log through SLF4J, which complains on stderr if the program has no provider for it. */
public final class Slf4j {
    private static final String VERBOSITY = "slf4j.internal.verbosity";
    private static boolean started;

    private Slf4j() {}

    /** Starts SLF4J without that complaint. A provider is still found, and a verbosity that the user set is kept. */
    public static synchronized void startQuietly() {
        if (!started && System.getProperty(VERBOSITY) == null) {
            System.setProperty(VERBOSITY, "ERROR");
            try {
                LoggerFactory.getILoggerFactory();
            } finally {
                System.clearProperty(VERBOSITY);
            }
        }
        started = true;
    }
}
