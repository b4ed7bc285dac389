package org.jadios.core.config;

import java.util.Map;
import java.util.Optional;

/** The engine, parameters and operations of one IO: what its file entry says, with the program's calls on top. */
public final class IoConfig {
    /** Creates the configuration of an IO that no file mentions. */
    public IoConfig(String ioName) {}

    /** Names the engine. An unsupported one fails only in {@link #engine}. */
    public void setEngine(String engine) {}

    /** Sets a parameter, or fails on a bad value. */
    public void setParameter(String key, String value) {}

    /** Adds an operation, or fails on one that cannot be written. */
    public void addOperation(String variable, String operator, Map<String, String> parameters) {}

    /** Returns {@code BP5}, {@code BP4}, {@code BP3} or {@code HDF5} if one was named. Called by every open. */
    public Optional<String> engine() {
        return Optional.empty();
    }

    /** Returns the parameters. Called by every open. */
    public Settings settings() {
        return Settings.DEFAULTS;
    }

    /** Returns the operations by variable name. Called when a writer opens. */
    public Map<String, Compression> operations() {
        return Map.of();
    }
}
