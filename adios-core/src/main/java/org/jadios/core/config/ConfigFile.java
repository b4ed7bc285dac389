package org.jadios.core.config;

import java.nio.file.Path;

/** An ADIOS2 configuration file. */
public final class ConfigFile {
    private ConfigFile() {}

    /** Returns the file's bytes, which one rank reads for all. */
    public static byte[] read(Path file) {
        throw new UnsupportedOperationException();
    }

    /** Parses the bytes of the given file, which is not opened. */
    public static ConfigFile parse(Path file, byte[] content) {
        throw new UnsupportedOperationException();
    }

    /** Returns a new configuration for the IO of the given name. */
    public IoConfig io(String name) {
        return new IoConfig(name);
    }
}
