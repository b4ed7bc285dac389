package org.jadios.core.engine;

import org.jadios.storage.StoragePath;

/** Says where the lock file of a dataset's writer lies. The core takes the lock, and an engine's reader watches it. */
public final class LockFiles {
    /** Starts the name of every file that the core keeps in a dataset's folder. */
    public static final String PREFIX = "jadios.";

    /** The name of the lock file in a dataset's folder. */
    public static final String IN_FOLDER = PREFIX + "lock";

    private LockFiles() {}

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
