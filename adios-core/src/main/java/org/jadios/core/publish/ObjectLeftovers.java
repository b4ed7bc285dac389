package org.jadios.core.publish;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jadios.core.engine.FolderLayout;
import org.jadios.core.engine.Format;
import org.jadios.core.engine.LockFiles;
import org.jadios.storage.StoragePath;
import org.jadios.storage.StoredObject;
import org.jadios.storage.Upload;

/**
 * Finds and removes what a dead writer leaves in an object store besides a dataset: uploads that it has not finished, its draft,
 * and the files of a dataset that it never published.
 */
public final class ObjectLeftovers {
    private ObjectLeftovers() {}

    /** Returns whether a folder holds the unpublished files of any of the formats. */
    public static boolean areUnpublished(StoragePath folder, List<Format> formats) {
        for (Format format : formats) {
            FolderLayout layout = format.folderLayout();
            if (format.writesObjects() && layout != null && LockFiles.holdsUnpublished(folder, layout)) {
                return true;
            }
        }
        return false;
    }

    /** Returns the names of a dataset that is not there, if a writer has left anything of it. */
    public static Optional<DatasetPaths> ofMissing(StoragePath dataset, List<Format> formats) {
        if (!dataset.storage().isObjectStore()) {
            return Optional.empty();
        }
        for (Format format : formats) {
            FolderLayout layout = format.folderLayout();
            if (layout != null && format.writesObjects()) {
                DatasetPaths paths = new DatasetPaths(dataset, layout);
                if (!paths.mainFile().exists()
                        && (paths.lockFile().exists() || LockFiles.holdsUnpublished(dataset, layout))) {
                    return Optional.of(paths);
                }
            }
        }
        return Optional.of(new DatasetPaths(dataset, null))
                .filter(paths -> !dataset.exists() && paths.lockFile().exists());
    }

    /** Returns the unfinished uploads of the dataset's own files. */
    static List<Upload.Unfinished> uploads(DatasetPaths paths) {
        FolderLayout layout = paths.layout();
        List<Upload.Unfinished> own = new ArrayList<>();
        for (Upload.Unfinished upload : paths.dataset().unfinishedUploads()) {
            StoragePath path = upload.path();
            // A writer's paths are wrapped, so the spellings are compared.
            boolean inFolder =
                    String.valueOf(path.parent()).equals(paths.dataset().toString());
            if (layout == null
                    ? path.toString().equals(paths.dataset().toString())
                    : inFolder && (layout.isContent(path.name()) || path.name().equals(LockFiles.IN_FOLDER))) {
                own.add(upload);
            }
        }
        return own;
    }

    /** Removes the leftovers of a writer that did not close. The caller holds the lock. */
    static void clear(DatasetPaths paths) {
        uploads(paths).forEach(Upload.Unfinished::discard);
        FolderLayout layout = paths.layout();
        List<StoragePath> drafts = layout == null ? List.of() : paths.drafts();
        if (layout != null && !drafts.isEmpty() && !paths.mainFile().exists()) {
            StoredObject.deleteAll(paths.dataset().list().stream()
                    .filter(file -> layout.isContent(file.name()))
                    .toList());
        }
        drafts.forEach(Ownership::deleteDraft);
    }

    /** Removes a folder that has no live writer, so that it is at any moment a whole dataset or an unpublished one. */
    public static void remove(StoragePath folder, List<Format> formats) {
        for (Format format : formats) {
            FolderLayout layout = format.folderLayout();
            if (layout != null && format.writesObjects()) {
                DatasetPaths paths = new DatasetPaths(folder, layout);
                if (paths.mainFile().exists()) {
                    StoredObject.missing(paths.draft(StoredObject.newIdentity()).resolve("removed"))
                            .replace(StoredObject.newIdentity());
                    paths.mainFile().delete();
                }
                clear(paths);
            }
        }
    }
}
