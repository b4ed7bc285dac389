package org.jadios.spark.hadoop;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.jadios.AdiosException;
import org.jadios.NotFoundException;
import org.jadios.storage.Storage;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/** One of Hadoop's file systems as a storage. It is made from a session's settings, and not found by its scheme. */
final class HadoopStorage implements Storage {
    private static final Set<String> HDFS = Set.of("hdfs", "viewfs");
    private static final Pattern PASSWORD = Pattern.compile("(://[^/:]*):[^/]*@");

    /** Belongs to Hadoop's cache, so it is never closed here. */
    private final FileSystem fileSystem;

    private final String scheme;

    private HadoopStorage(FileSystem fileSystem, String scheme) {
        this.fileSystem = fileSystem;
        this.scheme = scheme;
    }

    /** Returns the storage that holds a location, which must have a scheme. */
    static HadoopStorage of(URI location, Configuration configuration) {
        try {
            return new HadoopStorage(
                    FileSystem.get(location, configuration),
                    location.getScheme().toLowerCase(Locale.ROOT));
        } catch (IOException e) {
            throw failure("reach the file system of", location, e);
        }
    }

    FileSystem fileSystem() {
        return fileSystem;
    }

    /** Returns the file system if it is HDFS. Only that is written, since Hadoop promises no atomic rename of all. */
    @Nullable
    DistributedFileSystem hdfs() {
        return fileSystem instanceof DistributedFileSystem hdfs ? hdfs : null;
    }

    @Override
    public String scheme() {
        return scheme;
    }

    @Override
    public Set<Capability> capabilities() {
        return hdfs() == null
                ? Set.of(Capability.LIST)
                : Set.of(Capability.LIST, Capability.CREATE, Capability.CONDITIONAL_REPLACE, Capability.RENAME);
    }

    /** Most of Hadoop's other file systems are object stores. */
    @Override
    public Costs costs() {
        return HDFS.contains(scheme)
                ? new Costs(Duration.ofMillis(2), 200_000_000, 2)
                : new Costs(Duration.ofMillis(30), 80_000_000, 4);
    }

    @Override
    public StoragePath path(URI location) {
        return new HadoopPath(this, new Path(location));
    }

    /** Returns the failure of an action, such as {@code "read"}, on a file. */
    static AdiosException failure(String action, Object file, IOException cause) {
        String message = "Cannot " + action + " " + file + ": ";
        return cause instanceof FileNotFoundException
                ? new NotFoundException(withoutPasswords(message + cause.getMessage()), cause)
                : new AdiosException(withoutPasswords(message + cause), cause);
    }

    /** Takes the password out of each URL in a text. The user stays, since for Azure that is the container. */
    static String withoutPasswords(String text) {
        return PASSWORD.matcher(text).replaceAll("$1@");
    }
}
