package org.jadios.bp.bp5.write;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jadios.bp.bp5.layout.Bp5Folder;
import org.jadios.bp.bp5.layout.IndexHeader;
import org.jadios.storage.OutputFile;
import org.jadios.storage.Storage;

/** Makes a folder ready for a new dataset. It removes an old dataset's own files, and nothing else. */
public final class DatasetReset {
    private DatasetReset() {}

    /** Returns whether a folder holds what a writer left that died before it had an index: nothing that could be lost. */
    public static boolean isLeftover(Bp5Folder folder) {
        if (!Files.isDirectory(folder.path())) {
            return false;
        }
        if (Files.exists(folder.removalMark())) {
            return true;
        }
        try {
            for (Path entry : folder.entries()) {
                if (!entry.equals(folder.lock()) && !isBlank(entry, folder)) {
                    return false;
                }
            }
            return true;
        } catch (IOException e) {
            throw Storage.failure("examine", folder.path(), e);
        }
    }

    private static boolean isBlank(Path entry, Bp5Folder folder) throws IOException {
        return (entry.equals(folder.index()) && Files.size(entry) <= IndexHeader.SIZE)
                ? IndexHeader.isUnfinished(Files.readAllBytes(entry))
                : Bp5Folder.isContent(entry) && Files.size(entry) == 0;
    }

    /** Creates the folder and any above it. */
    static void createFolder(Bp5Folder folder, boolean durably) {
        Path path = folder.path().toAbsolutePath();
        Path existing = path.getParent();
        while (existing != null && !Files.exists(existing)) {
            existing = existing.getParent();
        }
        try {
            if (Files.isRegularFile(path) && Files.size(path) == 0) {
                Files.delete(path);
            }
            if (!Files.isDirectory(path)) {
                Files.createDirectories(path);
            }
        } catch (IOException e) {
            throw Storage.failure("create", folder.path(), e);
        }
        for (Path above = path.getParent();
                durably && above != null && existing != null && above.startsWith(existing);
                above = above.getParent()) {
            Storage.syncFolder(above);
        }
    }

    /**
     * Removes the old files, so that readers and hard links that have them keep them whole. The index goes first, which
     * ends the dataset in one step, and a mark says meanwhile that the rest is free to go.
     */
    static void removeOld(Bp5Folder folder, boolean durably) {
        List<Path> old = folder.entries().stream().filter(Bp5Folder::isContent).toList();
        if (!old.isEmpty()) {
            OutputFile.open(folder.removalMark()).close();
            syncIf(durably, folder);
            Storage.delete(folder.index());
            syncIf(durably, folder);
            old.forEach(Storage::delete);
            syncIf(durably, folder);
        }
    }

    static void syncIf(boolean durably, Bp5Folder folder) {
        if (durably) {
            Storage.syncFolder(folder.path());
        }
    }
}
