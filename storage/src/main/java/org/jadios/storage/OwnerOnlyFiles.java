package org.jadios.storage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.jadios.UnsupportedException;

/** Creates files and folders so that no other user can read them at any moment. */
public final class OwnerOnlyFiles {
    private OwnerOnlyFiles() {}

    /** Creates a folder of a new name that no other user can enter, in a file system of the operating system. */
    public static StoragePath newFolder(Path parent, String prefix) {
        try {
            return new FileSystemPath(Files.createTempDirectory(parent, prefix).toAbsolutePath());
        } catch (IOException e) {
            throw FileSystemStorage.failure("create a folder in", parent, e);
        }
    }

    /** Creates or replaces a file in one step. Its folder must exist, in a file system of the operating system. */
    public static void write(StoragePath file, byte[] content) {
        Path target = file.nativePath()
                .orElseThrow(() -> new UnsupportedException(file + " must lie in an ordinary file system"))
                .toAbsolutePath();
        try {
            // The JDK creates a temporary file for its owner alone.
            Path temporary = Files.createTempFile(target.getParent(), "." + file.name(), ".tmp");
            try {
                Files.write(temporary, content);
                Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(temporary);
            }
        } catch (IOException e) {
            throw FileSystemStorage.failure("write", target, e);
        }
    }
}
