package org.jadios.storage;

import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Objects;
import org.jadios.AdiosException;

/**
 * File-system calls that are not on an open file, and the wording of their failures. All storage is reached through
 * the dataset's {@link Path}, so a test can put a faulty file system underneath.
 */
public final class Storage {
    private Storage() {}

    /** Returns the failure of an action, such as {@code "write"}, on a file. */
    public static AdiosException failure(String action, Path file, IOException cause) {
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

    /** Makes a folder's entries durable. Windows cannot open a folder, and does not need to. */
    public static void syncFolder(Path folder) {
        if (!folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            return;
        }
        try (FileChannel channel = FileChannel.open(folder, StandardOpenOption.READ)) {
            channel.force(true);
        } catch (IOException e) {
            throw failure("sync", folder, e);
        }
    }

    /** Returns a value that differs once the path names another file, and for a missing file. */
    public static Object identity(Path file) {
        try {
            return Objects.requireNonNullElse(
                    Files.readAttributes(file, BasicFileAttributes.class).fileKey(), file);
        } catch (NoSuchFileException e) {
            return new Object();
        } catch (IOException e) {
            throw failure("examine", file, e);
        }
    }

    /** Returns when a file was last changed. */
    public static FileTime modified(Path file) {
        try {
            return Files.getLastModifiedTime(file);
        } catch (IOException e) {
            throw failure("examine", file, e);
        }
    }

    /** Deletes a file, if it exists. */
    public static void delete(Path file) {
        try {
            Files.deleteIfExists(file);
        } catch (IOException e) {
            throw failure("delete", file, e);
        }
    }
}
