package org.jadios.storage;

import java.io.IOException;
import java.net.URI;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import org.jadios.AdiosException;
import org.jadios.UsageException;

/** The storage of local and shared file systems, as {@code java.nio.file} reaches them. */
final class FileSystemStorage implements Storage {
    static final FileSystemStorage INSTANCE = new FileSystemStorage();

    private FileSystemStorage() {}

    @Override
    public String scheme() {
        return "file";
    }

    @Override
    public Set<Capability> capabilities() {
        return Set.of(Capability.values());
    }

    /** A system call that is served from the page cache takes about as long as copying 16 KiB. */
    @Override
    public Costs costs() {
        return new Costs(Duration.ofNanos(4096), 4_000_000_000L);
    }

    @Override
    public StoragePath path(URI location) {
        if (location.getRawAuthority() != null || location.getRawQuery() != null || location.getRawFragment() != null) {
            throw new UsageException("A file's URL has only a path, as in file:///data/run.bp");
        }
        return new FileSystemPath(Path.of(location));
    }

    /**
     * Returns whether a network file system has answered that a name in this host's cache leads to a file that another host has
     * deleted. The JDK has no exception of its own for that.
     */
    static boolean isStale(IOException e) {
        return String.valueOf(e.getMessage()).endsWith("Stale file handle");
    }

    /** Returns the failure of an action, such as {@code "write"}, on a file. */
    static AdiosException failure(String action, Path file, IOException cause) {
        String reason = cause instanceof FileSystemException system ? system.getReason() : cause.getMessage();
        if (cause instanceof NoSuchFileException) {
            reason = "no such file or folder";
        } else if (cause instanceof AccessDeniedException) {
            reason = "permission denied";
        } else if (cause instanceof FileAlreadyExistsException exists) {
            reason = exists.getFile() + " is in the way";
        } else if (cause instanceof ClosedByInterruptException) {
            reason = "the thread was interrupted";
        }
        return new AdiosException(
                "Cannot %s %s: %s".formatted(action, file, Objects.requireNonNullElse(reason, cause.toString())),
                cause);
    }
}
