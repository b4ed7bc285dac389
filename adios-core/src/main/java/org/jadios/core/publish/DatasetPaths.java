package org.jadios.core.publish;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jadios.AdiosException;
import org.jadios.UsageException;
import org.jadios.core.engine.FolderLayout;
import org.jadios.core.engine.Format;
import org.jadios.core.engine.LockFiles;
import org.jadios.storage.StoragePath;
import org.jadios.storage.StoredObject;
import org.jspecify.annotations.Nullable;

/**
 * The names of a dataset's files, and of those that the core keeps in its folder or beside it while it is written.
 *
 * @param dataset a folder, or a file with its symbolic links followed, so that replacing it keeps them
 * @param layout null if the dataset is one file
 */
public record DatasetPaths(StoragePath dataset, @Nullable FolderLayout layout) {
    private static final String DRAFT = "draft-";

    /** Returns the names of a dataset of the given format. */
    public static DatasetPaths of(Format format, StoragePath dataset) {
        FolderLayout layout = format.folderLayout();
        return new DatasetPaths(layout == null ? dataset.realPath() : dataset, layout);
    }

    /** Returns the folder that holds the dataset's files. */
    public StoragePath folder() {
        return layout != null ? dataset : Objects.requireNonNull(dataset.parent());
    }

    /** In an object store, refuses keys that go on from another object's, since no file system could hold a copy of both. */
    public void checkPrefix() {
        if (!dataset.storage().isObjectStore()) {
            return;
        }
        List<StoragePath> folders = new ArrayList<>();
        for (StoragePath folder = folder(); folder != null; folder = folder.parent()) {
            folders.add(folder);
        }
        StoredObject.requestsTo(dataset).forEach(folders.size(), i -> {
            StoragePath folder = folders.get((int) i);
            if (isVisibleFile(folder)) {
                throw new UsageException(folder + " is a file, where a folder must go");
            }
        });
    }

    private static boolean isVisibleFile(StoragePath path) {
        try {
            return path.isFile();
        } catch (AdiosException e) {
            // A user may have rights only below some prefix. Any other fault shows again at the next request.
            return false;
        }
    }

    /** Returns the writer's lock file. */
    public StoragePath lockFile() {
        return layout != null ? LockFiles.inFolder(dataset) : LockFiles.beside(dataset);
    }

    /**
     * Returns where the writer of the given token prepares a new dataset. Each has a name of its own, which no host of a
     * network file system can have in its cache.
     */
    public StoragePath draft(String token) {
        return own(DRAFT + token);
    }

    /** Returns the drafts that exist. */
    List<StoragePath> drafts() {
        String prefix = own(DRAFT).name();
        List<StoragePath> drafts = new ArrayList<>();
        for (StoragePath entry : folder().list()) {
            if (entry.name().startsWith(prefix)
                    && entry.name().substring(prefix.length()).matches("[0-9a-f]{16}")
                    // Some object stores go on listing a folder that has become empty.
                    && (!entry.storage().isObjectStore() || entry.exists())) {
                drafts.add(entry);
            }
        }
        return drafts;
    }

    /** Returns where a file is copied to before the copy takes its name. */
    StoragePath copy() {
        return own("copy");
    }

    /** Returns the file without which there is no dataset. */
    StoragePath mainFile() {
        return layout == null ? dataset : dataset.resolve(layout.indexName());
    }

    /** Returns the files that an append or a repair changes in place. */
    List<StoragePath> changedInPlace() {
        if (layout == null) {
            return List.of(dataset);
        }
        List<StoragePath> files = new ArrayList<>();
        for (String name : layout.metadataNames()) {
            files.add(dataset.resolve(name));
        }
        return files;
    }

    /** Returns whether a hard-linked copy shares any of the files that an append or a repair changes in place. */
    public boolean hasHardLinks() {
        return changedInPlace().stream().anyMatch(StoragePath::hasHardLinks);
    }

    private StoragePath own(String name) {
        return layout != null
                ? dataset.resolve(LockFiles.PREFIX + name)
                : dataset.resolveSibling("." + dataset.name() + "." + name);
    }
}
