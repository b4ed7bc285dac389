package org.jadios.cli.data;

import java.nio.file.Files;
import java.nio.file.Path;
import org.jadios.AdiosIO;

/** Tells an SST stream from a dataset on a command line, where the stream NAME is given as its contact file, {@code NAME.sst}. */
public final class StreamNames {
    private static final String ENDING = ".sst";

    private StreamNames() {}

    /** Returns whether a path names a stream. A dataset that happens to have that ending is far larger, or a folder. */
    public static boolean isStream(Path given) {
        return given.toString().endsWith(ENDING)
                && InputProtection.isLocal(given)
                && !Files.isDirectory(given)
                && given.toFile().length() < 1024;
    }

    /** Chooses the SST engine for a stream, and returns the name to open. Any other path is returned as it is. */
    public static Path select(AdiosIO io, Path given) {
        if (!isStream(given)) {
            return given;
        }
        io.setEngine("SST");
        String text = given.toString();
        return Path.of(text.substring(0, text.length() - ENDING.length()));
    }
}
