package org.jadios.bp.bp5.write;

import org.jadios.bp.bp5.layout.Bp5Folder;
import org.jadios.bp.bp5.layout.Bp5FolderLayout;
import org.jadios.bp.bp5.record.IndexHeader;
import org.jadios.core.engine.LockFiles;
import org.jadios.storage.FileStatus;
import org.jadios.storage.StoragePath;

/**
 * Tells whether a folder holds only the remains of a BP5 writer that died before it had created its dataset: lock files, a
 * draft, empty files and part of an index header. A new writer may use such a folder, since nothing in it can be lost.
 */
public final class Leftovers {
    private Leftovers() {}

    /** Returns whether the path is a folder with nothing but a writer's lock, its draft, and files without content. */
    public static boolean areAllOf(Bp5Folder folder) {
        if (!folder.path().isFolder()) {
            return false;
        }
        if (LockFiles.holdsUnpublished(folder.path(), new Bp5FolderLayout())) {
            return true;
        }
        for (StoragePath entry : folder.entries()) {
            if (!entry.name().startsWith(LockFiles.PREFIX) && !isBlank(entry, folder)) {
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
                : new Bp5FolderLayout().isContent(entry.name()) && size == 0;
    }
}
