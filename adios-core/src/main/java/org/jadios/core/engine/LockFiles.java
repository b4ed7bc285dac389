package org.jadios.core.engine;

import java.util.List;
import org.jadios.storage.StoragePath;

/** Says where the lock file of a dataset's writer lies. The core takes the lock, and an engine's reader watches it. */
public final class LockFiles {
    /** Starts the name of every file that the core keeps in a dataset's folder. */
    public static final String PREFIX = "jadios.";

    /** The name of the lock file in a dataset's folder. */
    public static final String IN_FOLDER = PREFIX + "lock";

    /** Starts the name of a draft in a dataset's folder. */
    public static final String DRAFT = PREFIX + "draft-";

    private LockFiles() {}

    /**
     * Returns whether a folder in an object store holds the files of a dataset that is not published yet, or half removed. They lie
     * under their final names, so what tells them from a dataset that has lost its index is a draft beside them.
     */
    public static boolean holdsUnpublished(StoragePath folder, FolderLayout layout) {
        if (!folder.storage().isObjectStore()) {
            return false;
        }
        List<String> names = folder.list().stream().map(StoragePath::name).toList();
        return !names.contains(layout.indexName())
                && names.stream()
                        .anyMatch(name ->
                                name.startsWith(DRAFT) && folder.resolve(name).exists())
                && names.stream().allMatch(name -> name.startsWith(PREFIX) || layout.isContent(name));
    }

    /** Returns the lock file of a dataset that is a folder. */
    public static StoragePath inFolder(StoragePath dataset) {
        return dataset.resolve(IN_FOLDER);
    }

    /** Returns the lock file of a dataset that is one file. All symbolic links to the file share it. */
    public static StoragePath beside(StoragePath dataset) {
        StoragePath file = dataset.realPath();
        return file.resolveSibling("." + file.name() + ".lock");
    }
}
