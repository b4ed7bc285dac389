package org.jadios.bp.bp5.write;

import java.util.ArrayList;
import java.util.List;
import org.jadios.bp.bp5.layout.Bp5Folder;
import org.jadios.bp.bp5.record.IndexHeader;
import org.jadios.storage.FileStatus;
import org.jadios.storage.StoragePath;

/** Makes a folder ready for a new dataset. It removes an old dataset's own files, and nothing else. */
public final class DatasetReset {
    private DatasetReset() {}

    /** Returns whether a folder holds what a writer left that died before it had an index: nothing that could be lost. */
    public static boolean isLeftover(Bp5Folder folder) {
        if (!folder.path().isFolder()) {
            return false;
        }
        if (folder.removalMark().exists()) {
            return true;
        }
        for (StoragePath entry : folder.entries()) {
            if (!entry.equals(folder.lock()) && !isBlank(entry, folder)) {
                return false;
            }
        }
        return true;
    }

    private static boolean isBlank(StoragePath entry, Bp5Folder folder) {
        FileStatus status = entry.status();
        long size = status == null ? 0 : status.size();
        return (entry.equals(folder.index()) && size <= IndexHeader.SIZE)
                ? IndexHeader.isUnfinished(entry.readStart(IndexHeader.SIZE))
                : Bp5Folder.isContent(entry) && size == 0;
    }

    /** Creates the folder and any above it. */
    static void createFolder(Bp5Folder folder, boolean durably) {
        StoragePath path = folder.path();
        List<StoragePath> changed = new ArrayList<>();
        for (StoragePath above = path.parent(); durably && above != null; above = above.parent()) {
            changed.add(above);
            if (above.exists()) {
                break;
            }
        }
        FileStatus status = path.status();
        if (status != null && status.type() == FileStatus.Type.FILE && status.size() == 0) {
            path.delete();
        }
        path.createFolder();
        changed.forEach(StoragePath::syncFolder);
    }

    /**
     * Removes the old files, so that readers and hard links that have them keep them whole. The index goes first, which
     * ends the dataset in one step, and a mark says meanwhile that the rest is free to go.
     */
    static void removeOld(Bp5Folder folder, boolean durably) {
        List<StoragePath> old =
                folder.entries().stream().filter(Bp5Folder::isContent).toList();
        if (!old.isEmpty()) {
            folder.removalMark().openOutput().close();
            syncIf(durably, folder);
            folder.index().delete();
            syncIf(durably, folder);
            old.forEach(StoragePath::delete);
            syncIf(durably, folder);
        }
    }

    static void syncIf(boolean durably, Bp5Folder folder) {
        if (durably) {
            folder.path().syncFolder();
        }
    }
}
