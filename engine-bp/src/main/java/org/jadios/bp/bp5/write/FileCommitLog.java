package org.jadios.bp.bp5.write;

import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Objects;
import org.jadios.bp.bp5.layout.Bp5Folder;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.WriteRequest;
import org.jadios.storage.Host;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/** Commits steps in a file system, where the metadata files grow in place. */
final class FileCommitLog extends CommitLog {
    private Bp5Folder folder;
    private @Nullable SyncMarkWriter syncMark;
    private int firstSubfile;
    private boolean committed;
    private boolean syncFailed;
    private @Nullable MetadataFiles files;
    private boolean started;

    FileCommitLog(WriteRequest request) {
        super(request);
        folder = new Bp5Folder(request.dataset());
    }

    private boolean isDurable() {
        return settings.durability() != Settings.Durability.NONE;
    }

    @Override
    public void start() {
        KeptSteps kept = findKept(folder, settings);
        if (kept == null) {
            create();
        } else {
            resume(kept);
        }
        started = true;
        if (isDurable()) {
            sync();
            folder.path().syncFolder();
        }
    }

    /** The folder holds no finished step, but it may hold what a dead writer left of its first. */
    private void create() {
        SubfileSet leftOver = new SubfileSet(folder);
        files = new MetadataFiles(folder, MetadataFileLengths.NOTHING);
        startSyncMark(0);
        files.writeHeader(header());
        files.truncate(false);
        leftOver.deleteAll();
    }

    private void resume(KeptSteps old) {
        SubfileSet subfiles = new SubfileSet(folder);
        firstSubfile = subfiles.firstForAppend(lastMap(), request.predecessorMayReturn());
        Map<Long, Long> lengths = old.subfileLengths();
        files = new MetadataFiles(folder, old.ends());
        if (header().active() && isDurable()) {
            subfiles.syncAll();
            files.sync();
        }
        startSyncMark(old.ends().steps());
        files.reopen(isDurable());
        subfiles.truncate(lengths);
    }

    /** With {@code Durability=Step} the index is never ahead of the disk, and with {@code None} nothing is known. */
    private void startSyncMark(long steps) {
        if (settings.durability() == Settings.Durability.CLOSE) {
            long bootId =
                    request.groups().nodeCount() == 1 ? Host.of(folder.path()).bootId() : 0;
            syncMark = new SyncMarkWriter(folder, request.token(), bootId, steps);
        } else {
            folder.syncMark().delete();
        }
    }

    @Override
    public int firstSubfile() {
        return firstSubfile;
    }

    @Override
    public void sync() {
        Objects.requireNonNull(files).sync();
    }

    @Override
    public void markSynced(long steps) {
        if (syncMark != null) {
            syncMark.advance(steps);
        }
    }

    @Override
    void syncFailed() {
        syncFailed = true;
    }

    @Override
    public void moved(StoragePath dataset) {
        folder = new Bp5Folder(dataset);
    }

    @Override
    MetadataFileLengths ends() {
        return Objects.requireNonNull(files).ends();
    }

    @Override
    void append(ByteBuffer newFormats, ByteBuffer newBlock, ByteBuffer newRecords) {
        Objects.requireNonNull(files)
                .append(newFormats, newBlock, newRecords, settings.durability() == Settings.Durability.STEP);
        committed = true;
    }

    @Override
    public void close() {
        KeptSteps earlier = kept();
        try (earlier;
                MetadataFiles out = files;
                SyncMarkWriter mark = syncMark) {
            if (out == null || !started) {
                return;
            }
            if (syncFailed) {
                Objects.requireNonNull(mark).recordFailedSync();
                return;
            }
            out.finish(isDurable());
        }
        folder.syncMark().delete();
        if (committed) {
            new SubfileSet(folder).checkHas(lastMap());
        }
    }
}
