package org.jadios.storage;

import java.net.URI;
import java.time.Duration;
import java.util.Set;

/**
 * A kind of place where files live, such as a file system or an object store. It says what it can do and what a request
 * costs, so that no caller has to find out from an exception. Its files are reached through {@link StoragePath}.
 *
 * <p>{@link java.util.ServiceLoader} finds the implementations, and a location's scheme chooses among them. Every storage
 * can tell a file's status and read any range of it. All else is a {@link Capability}:
 *
 * <pre>
 *                  LIST  CREATE  CONDITIONAL_REPLACE  RENAME  WRITE_IN_PLACE  LOCK
 * file system       x      x            x               x           x          x
 * Hadoop (HDFS)     x      x                            x
 * object store      x      x            x
 * web server
 * </pre>
 */
public interface Storage {
    /** Something that not every storage can do. A call that needs a missing one fails as unsupported. */
    enum Capability {
        /** {@link StoragePath#list}. */
        LIST,
        /** {@link StoragePath#create} and {@link StoragePath#delete}. */
        CREATE,
        /** {@link StoragePath#replaceIfUnchanged}. */
        CONDITIONAL_REPLACE,
        /** {@link StoragePath#renameTo}. */
        RENAME,
        /** {@link StoragePath#openOutput} and {@link StoragePath#openTemporary}. */
        WRITE_IN_PLACE,
        /** {@link StoragePath#tryLock}. */
        LOCK
    }

    /**
     * What reading costs, roughly.
     *
     * @param requestTime the time of a request that moves almost no bytes
     * @param bytesPerSecond the rate of one request after that
     * @param concurrentRequests how many requests to keep under way, or 0 if the processor is the limit, as for cached files
     */
    record Costs(Duration requestTime, long bytesPerSecond, int concurrentRequests) {
        /** Describes a storage whose reads are limited by the processor. */
        public Costs(Duration requestTime, long bytesPerSecond) {
            this(requestTime, bytesPerSecond, 0);
        }

        /** Returns the largest gap between two ranges that is cheaper to read than to skip with a second request. */
        public long mergeGap() {
            return Math.round(requestTime.toNanos() / 1e9 * bytesPerSecond);
        }
    }

    /** Returns the scheme of the URIs that this storage serves, in lower case. */
    String scheme();

    /** Returns what this storage can do. */
    Set<Capability> capabilities();

    /**
     * Returns whether datasets are written here as whole objects, because files can be listed, created and replaced on a
     * condition, but not written in place. Such a storage implements {@link StoragePath#upload}.
     */
    default boolean isObjectStore() {
        Set<Capability> able = capabilities();
        return !able.contains(Capability.WRITE_IN_PLACE)
                && able.contains(Capability.LIST)
                && able.contains(Capability.CREATE)
                && able.contains(Capability.CONDITIONAL_REPLACE);
    }

    /** Returns what a read costs. */
    Costs costs();

    /** Returns the file or folder that a URI of this storage's scheme names. Makes no request. */
    StoragePath path(URI location);
}
