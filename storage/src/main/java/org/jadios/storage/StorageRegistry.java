package org.jadios.storage;

import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ServiceLoader;
import org.jadios.UnsupportedException;

/** Finds the {@link Storage} that serves a user's path, among those on the class path. */
final class StorageRegistry {
    private StorageRegistry() {}

    static StoragePath locate(Path path) {
        // An ordinary path does not pay for searching the class path.
        if (!path.getFileSystem().equals(FileSystems.getDefault())) {
            String scheme = path.getFileSystem().provider().getScheme();
            for (Storage storage : ServiceLoader.load(Storage.class, Storage.class.getClassLoader())) {
                if (storage.scheme().equalsIgnoreCase(scheme)) {
                    return storage.path(path.toUri());
                }
            }
        }
        if (isUrl(path)) {
            throw new UnsupportedException(
                    "%s is a URL, and jadios opens only files: copy the dataset, or mount its storage"
                            .formatted(path.getName(0) + "//..."));
        }
        return new FileSystemPath(path);
    }

    /** {@code Path.of("s3://runs/a.bp")} is a relative path, into a folder {@code s3:} that nobody means to create. */
    private static boolean isUrl(Path path) {
        return !path.isAbsolute()
                && path.getNameCount() > 1
                && path.getName(0).toString().endsWith(":")
                && !Files.isDirectory(path.getName(0));
    }
}
