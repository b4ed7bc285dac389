package org.jadios.core.publish;

import org.jadios.core.engine.FolderLayout;
import org.jadios.core.engine.LockFiles;
import org.jadios.storage.StoragePath;

/**
 * Replaces the files of a dataset that is a folder by those of a draft inside it. The folder itself stays, and with it its
 * permissions, the links to it and the user's own files.
 *
 * <p>One rename, of the draft to {@code jadios.replacing}, makes the new dataset the valid one: from then on a reader takes
 * each file from there if it is there ({@link DatasetView}). The rest can be resumed after a crash, since the names that
 * exist tell which stage is next, and a sync separates the stages:
 *
 * <ol>
 *   <li>The old index becomes {@code jadios.retired}, so that other programs never see it beside new files.
 *   <li>The old files are deleted, {@code jadios.retired} last.
 *   <li>The new files move up, the index last.
 * </ol>
 */
final class FolderReplacement {
    private FolderReplacement() {}

    /** Returns the folder of a published draft whose files have yet to move up. */
    static StoragePath newFiles(StoragePath dataset) {
        return dataset.resolve(LockFiles.PREFIX + "replacing");
    }

    /** Makes a draft, whose files are on disk, the dataset. */
    static void commit(StoragePath dataset, StoragePath draft) {
        draft.syncFolder();
        draft.renameTo(newFiles(dataset));
    }

    /** Carries out the stages that are left after {@link #commit}. */
    static void finish(StoragePath dataset, FolderLayout layout) {
        StoragePath newFiles = newFiles(dataset);
        StoragePath newIndex = newFiles.resolve(layout.indexName());
        StoragePath index = dataset.resolve(layout.indexName());
        dataset.syncFolder();
        if (newIndex.exists()) {
            deleteOld(dataset, index, layout);
            for (StoragePath file : newFiles.list()) {
                if (!file.equals(newIndex)) {
                    file.renameTo(dataset.resolve(file.name()));
                }
            }
            syncBoth(dataset, newFiles);
            newIndex.renameTo(index);
        }
        syncBoth(dataset, newFiles);
        newFiles.delete();
    }

    private static void deleteOld(StoragePath dataset, StoragePath index, FolderLayout layout) {
        StoragePath retired = dataset.resolve(LockFiles.PREFIX + "retired");
        if (index.exists()) {
            index.renameTo(retired);
            dataset.syncFolder();
        }
        if (retired.exists()) {
            for (StoragePath file : dataset.list()) {
                if (layout.isContent(file.name())) {
                    file.delete();
                }
            }
            dataset.syncFolder();
            retired.delete();
            dataset.syncFolder();
        }
    }

    private static void syncBoth(StoragePath dataset, StoragePath newFiles) {
        dataset.syncFolder();
        newFiles.syncFolder();
    }
}
