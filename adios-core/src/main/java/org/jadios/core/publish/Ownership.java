package org.jadios.core.publish;

import java.util.ArrayList;
import java.util.List;
import org.jadios.AdiosException;
import org.jadios.UsageException;
import org.jadios.core.engine.FolderLayout;
import org.jadios.storage.FileStatus;
import org.jadios.storage.Lease;
import org.jadios.storage.PrivateCopy;
import org.jadios.storage.Storage;
import org.jadios.storage.StoragePath;
import org.jadios.storage.WriterLock;
import org.jspecify.annotations.Nullable;

/**
 * Rank 0's hold on a dataset from a writer's open to its close. It has the lock, clears up after a dead writer, and
 * stages, publishes or discards a draft, so that an old dataset stays whole until its replacement is on disk.
 *
 * <p>In an object store nothing can be moved. There the engine publishes a folder's draft, and a file's draft is a {@link
 * LocalCopy}.
 */
public final class Ownership {
    private final DatasetPaths unguarded;
    private final DatasetPaths paths;
    private final StoragePath mainFile;
    private final WriterLock lock;
    private final boolean createdFolder;
    private final boolean inObjectStore;
    private @Nullable StoragePath draft;
    private @Nullable Object mainFileIdentity;

    private Ownership(DatasetPaths paths, WriterLock lock, boolean createdFolder) {
        this.unguarded = paths;
        this.paths = new DatasetPaths(lock.lease().guard(paths.dataset()), paths.layout());
        this.lock = lock;
        this.createdFolder = createdFolder;
        mainFile = this.paths.mainFile();
        inObjectStore = paths.dataset().storage().isObjectStore();
    }

    /**
     * Takes the lock, in a folder that is created if need be, and finishes or removes what a dead writer left of a
     * replacement.
     *
     * @param durably whether new folders must survive a power cut
     * @param hosts the number of hosts on which the writer has ranks
     */
    public static Ownership take(DatasetPaths paths, boolean durably, int hosts) {
        boolean created = !paths.dataset().storage().isObjectStore() && createFolder(paths, durably);
        Ownership ownership =
                new Ownership(paths, WriterLock.acquire(paths.lockFile(), paths.dataset(), hosts), created);
        try {
            ownership.clearUp();
            return ownership;
        } catch (RuntimeException | Error e) {
            ownership.releaseAfter(e);
            throw e;
        }
    }

    private static boolean createFolder(DatasetPaths named, boolean durably) {
        // A symbolic link stays, and the folder is created where it points.
        DatasetPaths paths = new DatasetPaths(named.dataset().realPath(), named.layout());
        FileStatus status = paths.dataset().status();
        if (status != null && (status.type() == FileStatus.Type.FOLDER) == (paths.layout() != null)) {
            return false;
        }
        if (status != null && (status.size() == 0 || status.type() == FileStatus.Type.FOLDER)) {
            // An empty file stands where a folder goes, or an empty folder where a file goes.
            paths.dataset().delete();
        }
        List<StoragePath> changed = new ArrayList<>();
        for (StoragePath folder = paths.folder(); folder != null && !folder.exists(); ) {
            folder = folder.parent();
            if (folder != null) {
                changed.add(folder);
            }
        }
        paths.folder().createFolder();
        if (durably) {
            for (StoragePath folder : changed) {
                folder.syncFolder();
            }
        }
        return !changed.isEmpty() && paths.layout() != null;
    }

    /** Returns whether an object store has real folders, as HDFS does. Drafts there also hold the files of tasks. */
    private boolean hasFolders() {
        return paths.dataset().storage().capabilities().contains(Storage.Capability.RENAME);
    }

    private void clearUp() {
        if (inObjectStore) {
            if (lock.foundUnclosed() || hasFolders()) {
                clearObjects();
            }
            return;
        }
        FolderLayout layout = paths.layout();
        if (layout != null && FolderReplacement.newFiles(paths.dataset()).exists()) {
            FolderReplacement.finish(paths.dataset(), layout);
        }
        // The folder round a single file can be huge, so it is listed only after a crash.
        if (lock.foundUnclosed() || (layout != null && !createdFolder)) {
            for (StoragePath found : paths.drafts()) {
                deleteDraft(found);
            }
        }
        if (lock.foundUnclosed()) {
            paths.copy().delete();
        }
    }

    /** Returns what {@link #take} would do to a dataset, as lines for a repair's plan. */
    public static List<String> preparations(DatasetPaths paths) {
        List<String> actions = new ArrayList<>();
        if (DatasetView.published(paths.dataset()).replacing()) {
            actions.add("move the files of " + FolderReplacement.newFiles(paths.dataset()) + " into place");
        }
        if (paths.layout() != null || paths.lockFile().exists()) {
            paths.drafts().forEach(found -> actions.add("remove the unpublished " + found));
        }
        int uploads = ObjectLeftovers.uploads(paths).size();
        if (uploads > 0) {
            actions.add("discard " + uploads + " unfinished upload(s)");
        }
        return actions;
    }

    /** In an object store, removes a dead writer's leftovers even if its lock is gone. */
    public void clearObjects() {
        if (inObjectStore) {
            ObjectLeftovers.clear(paths);
        }
    }

    static void deleteDraft(StoragePath draft) {
        if (draft.isFolder()) {
            draft.list().forEach(StoragePath::delete);
        }
        draft.delete();
    }

    /** Returns the token that tells this writer from all others. */
    public String token() {
        return lock.token();
    }

    /** Returns this rank's lease. */
    public Lease lease() {
        return lock.lease();
    }

    /** Returns whether the last writer may only be frozen or cut off, so that writes it had begun can still arrive. */
    public boolean predecessorMayReturn() {
        return lock.predecessorMayReturn();
    }

    /** Returns whether there is a dataset under the name. */
    public boolean hasDataset() {
        if (inObjectStore && paths.layout() != null) {
            return paths.mainFile().isFile();
        }
        FileStatus status = paths.mainFile().status();
        return status != null && (paths.layout() != null || status.size() > 0);
    }

    /**
     * Gives the dataset files of its own where an append is about to change them in place: those that a hard-linked copy
     * shares, and a folder's metadata files if the last writer may still have them open.
     */
    public void unshare() {
        if (inObjectStore) {
            return;
        }
        boolean contested = lock.predecessorMayReturn() && paths.layout() != null;
        for (StoragePath file : paths.changedInPlace()) {
            if (contested ? file.exists() : file.hasHardLinks()) {
                PrivateCopy.replace(file, paths.copy());
            }
        }
    }

    /** Creates an empty draft, in which the engine is to write the new dataset. */
    public void stage() {
        if (!inObjectStore && hasDataset() && paths.mainFile().isWriteProtected()) {
            throw new UsageException(paths.mainFile() + " is write-protected, so the dataset is left as it is");
        }
        if (inObjectStore) {
            draft = paths.layout() == null ? null : paths.draft(token());
            return;
        }
        StoragePath created = paths.draft(token());
        draft = created;
        if (paths.layout() != null) {
            created.createFolder();
        } else {
            // Drafts beside a file are looked for only where a lock file is left, so that must outlast them.
            paths.folder().syncFolder();
            created.openOutput().close();
        }
    }

    /** Called once the engine has created its files, and before it stores any of the user's data in them. */
    public void opened() {
        if (inObjectStore) {
            // Every commit there is conditional, and so notices another file by itself.
            return;
        }
        if (draft == null) {
            watchMainFile();
        } else {
            inheritPermissions(draft);
        }
    }

    private void inheritPermissions(StoragePath from) {
        if (!hasDataset()) {
            return;
        }
        if (paths.layout() == null) {
            from.copyPermissionsFrom(paths.dataset());
            return;
        }
        for (StoragePath file : from.list()) {
            StoragePath old = paths.dataset().resolve(file.name());
            file.copyPermissionsFrom(old.exists() ? old : paths.mainFile());
        }
    }

    /** Remembers which file the dataset's name leads to, for {@link #checkStillOurs}. */
    private void watchMainFile() {
        mainFileIdentity = paths.mainFile().identity();
    }

    /** Fails if what the writer stores would not be found under the dataset's name. */
    public void checkStillOurs() {
        if (mainFileIdentity != null && !mainFileIdentity.equals(mainFile.identity())) {
            throw new AdiosException(mainFile + " was removed, moved or replaced while it was being written");
        }
    }

    /** Makes the draft, whose files are on disk, the dataset. */
    public void publish() {
        StoragePath ready = draft;
        FolderLayout layout = paths.layout();
        if (ready == null) {
            return;
        }
        if (inObjectStore) {
            // The engine has published it, and deleted its files.
            draft = null;
            if (hasFolders()) {
                deleteDraft(ready);
            }
            return;
        }
        inheritPermissions(ready);
        lease().confirm();
        if (layout == null) {
            ready.renameTo(paths.dataset());
            draft = null;
            paths.folder().syncFolder();
        } else {
            FolderReplacement.commit(paths.dataset(), ready);
            draft = null;
            FolderReplacement.finish(paths.dataset(), layout);
        }
        watchMainFile();
    }

    /**
     * Discards a draft that was not published, and gives up the lock.
     *
     * @param closed whether the engine has left its dataset cleanly closed. If not, the lock file stays to say so.
     */
    public void release(boolean closed) {
        StoragePath unpublished = draft;
        boolean clean = false;
        // Where a draft's files may be left, the draft stays to say that they are no dataset.
        boolean discards = unpublished != null && (closed || !inObjectStore);
        try {
            if (unpublished != null && discards) {
                deleteDraft(unpublished);
                paths.folder().syncFolder();
            }
            clean = discards ? !lock.foundUnclosed() : closed;
        } finally {
            if (clean) {
                lock.close();
            } else {
                lock.abandon();
            }
        }
        if (unpublished != null && createdFolder && unguarded.dataset().list().isEmpty()) {
            unguarded.dataset().realPath().delete();
        }
    }

    /** Gives up the lock and leaves a dead writer's lock file, if there was one. */
    public void releaseUnchanged() {
        release(!lock.foundUnclosed());
    }

    /** Like {@link #releaseUnchanged}, and adds a failure of that to the given one. */
    public void releaseAfter(Throwable failure) {
        try {
            releaseUnchanged();
        } catch (RuntimeException second) {
            failure.addSuppressed(second);
        }
    }
}
