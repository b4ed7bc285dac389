package org.jadios.core.series;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jadios.AdiosException;
import org.jadios.core.engine.Format;

/**
 * Remembers which file each name led to when a reader first opened it. A reader closes and reopens the files of a long series,
 * and must not take one run's metadata for another's data. Thread-safe.
 */
final class FileIdentities {
    private final Map<Long, Object> byNumber = new ConcurrentHashMap<>();

    /** Called after each open of a file: fails unless it is the same as the first time. */
    void check(SeriesFile file, Format format) {
        Object identity = file.mainFile(format).identity();
        Object first = byNumber.putIfAbsent(file.number(), identity);
        if (first != null && !first.equals(identity)) {
            throw overwritten(file);
        }
    }

    static AdiosException overwritten(SeriesFile file) {
        return new AdiosException(file.name() + " was overwritten or removed while the series was being read");
    }
}
