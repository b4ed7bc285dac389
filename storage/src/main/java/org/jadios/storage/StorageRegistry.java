package org.jadios.storage;

import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.ServiceLoader;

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
        return new FileSystemPath(path);
    }
}
