package org.jadios.hdf5.write;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import org.jadios.aggregation.ReservableSpace;
import org.jadios.core.config.Settings;
import org.jadios.hdf5.encode.MetadataBuffer;
import org.jadios.hdf5.layout.CommitRecord;
import org.jadios.hdf5.layout.Hdf5Checksums;
import org.jadios.hdf5.layout.NodeWidths;
import org.jadios.hdf5.layout.StampedSuperblock;
import org.jadios.hdf5.layout.StampedSuperblock.State;
import org.jadios.hdf5.parse.Hdf5File;
import org.jadios.hdf5.read.Recovery;
import org.jadios.storage.OutputFile;
import org.jspecify.annotations.Nullable;

/**
 * Commits changes to an HDF5 file, on rank 0. A commit appends everything that is new, and then replaces the superblock in
 * one write. Before that write readers see the old state, and after it the new. No other byte of the file is ever changed.
 *
 * <p>Unless {@code Durability=Step} puts a sync between the two, a power cut can keep the superblock and lose what it refers
 * to. So each commit starts with a {@link CommitRecord}, by which a reader falls back to the last whole one.
 */
final class CommitWriter {
    private final OutputFile file;
    private final NodeWidths widths;
    private final Settings.Durability durability;
    private final MetadataBuffer metadata = new MetadataBuffer();

    /** The commits that are not known to be on disk, oldest first. Empty if they are never going to be synced. */
    private final Deque<CommitRecord> unsynced = new ArrayDeque<>();

    /** The file's state before this writer's first commit, or null for a new file. */
    private final @Nullable Recovery found;

    private @Nullable CommitRecord last;
    private long end;
    private int boot;
    private long syncedRecord;
    private boolean takenOver;
    private boolean unfinished;
    private boolean syncFailed;

    /**
     * Prepares to write a new file, or to continue one from the given state. Writes nothing.
     *
     * @param boot see {@link CommitRecord#boot}
     */
    CommitWriter(
            OutputFile file, NodeWidths widths, Settings.Durability durability, int boot, @Nullable Recovery found) {
        this.boot = boot;
        this.file = file;
        this.widths = widths;
        this.durability = durability;
        this.found = found;
        end = StampedSuperblock.BYTES;
        if (found != null) {
            Hdf5File stored = found.steps().root().file();
            StampedSuperblock stamp = stored.stamp();
            // Another program may have died before it recorded the end of what it wrote.
            end = stamp == null ? ReservableSpace.align(stored.size(), Long.BYTES) : stored.recordedSize();
            syncedRecord = stamp == null ? -1 : stamp.syncedRecord();
            takenOver = stamp == null || stamp.takenOver();
        }
    }

    /** Returns the address from which the next commit's arrays may lie. */
    long dataStart() {
        return end + CommitRecord.BYTES;
    }

    /** Notes that ranks are about to write arrays, which are debris unless a commit follows. */
    void beginData() {
        unfinished = true;
    }

    /** Returns an empty buffer for the metadata of the next commit, whose arrays end at the given address. */
    MetadataBuffer beginMetadata(long dataEnd) {
        // Where nothing lies between them, the record and the metadata take one write, and with a new file the
        // superblock too.
        metadata.reset(dataEnd > dataStart() ? dataEnd : found == null && last == null ? 0 : end);
        metadata.bytes().zeros(Math.max(0, dataStart() - metadata.start()));
        return metadata;
    }

    /** Makes this writer's first commit, which has no arrays: it creates the file, or takes it over and may drop steps. */
    void commitOpening(long root, long stepCount) {
        boolean durable = durability != Settings.Durability.NONE;
        if (found == null) {
            ByteBuffer bytes = metadata.finish();
            CommitRecord commit = seal(bytes, root, -1, stepCount);
            syncedRecord = commit.address();
            file.write(0, bytes.put(0, superblock(commit, openState()), 0, StampedSuperblock.BYTES));
            finish(commit);
            if (durable) {
                file.sync();
            }
            return;
        }
        // The holes in later arrays must not show what a dead writer left here.
        file.truncate(end);
        CommitRecord commit = append(root, -1, stepCount);
        // Whatever the durability, steps that were on disk need a commit on disk to fall back to.
        if (durable || syncedRecord == -1 || found.fellBack()) {
            file.sync();
            syncedRecord = commit.address();
        }
        publish(commit);
        if (found.fellBack()) {
            // The old superblock must not come back, since the space that it refers to is about to be used again.
            file.sync();
        }
    }

    /** Commits a step, whose arrays all ranks have written, and with {@code Durability=Step} synced. */
    void commit(long root, long addedGroup, long stepCount) {
        CommitRecord commit = append(root, addedGroup, stepCount);
        if (durability == Settings.Durability.STEP) {
            file.sync();
        }
        synchronized (this) {
            if (durability == Settings.Durability.STEP) {
                syncedRecord = commit.address();
            }
            publish(commit);
            if (durability == Settings.Durability.CLOSE) {
                unsynced.add(commit);
            }
        }
        if (durability == Settings.Durability.STEP) {
            file.sync();
        }
    }

    private CommitRecord append(long root, long addedGroup, long stepCount) {
        unfinished = true;
        ByteBuffer bytes = metadata.finish();
        CommitRecord commit = seal(bytes, root, addedGroup, stepCount);
        if (metadata.start() > end) {
            file.write(end, commit.encode());
        }
        file.write(metadata.start(), bytes);
        return commit;
    }

    /** Makes the record of the finished metadata, and puts it in front of that if the buffer has room for it. */
    private CommitRecord seal(ByteBuffer bytes, long root, long addedGroup, long stepCount) {
        long metadataStart = Math.max(metadata.start(), dataStart());
        int skipped = (int) (metadataStart - metadata.start());
        int checksum = Hdf5Checksums.crc(bytes.slice(skipped, bytes.limit() - skipped));
        CommitRecord commit = new CommitRecord(
                /* address= */ end,
                stepCount,
                boot,
                root,
                addedGroup,
                metadataStart,
                /* end= */ metadata.address(),
                checksum);
        if (skipped > 0) {
            bytes.put(skipped - CommitRecord.BYTES, commit.encode(), 0, CommitRecord.BYTES);
        }
        return commit;
    }

    private void publish(CommitRecord commit) {
        file.write(0, superblock(commit, openState()));
        finish(commit);
    }

    private void finish(CommitRecord commit) {
        last = commit;
        end = commit.end();
        unfinished = false;
    }

    private State openState() {
        if (durability == Settings.Durability.NONE) {
            return State.UNSYNCED;
        }
        return boot == 0 ? State.SYNCING : State.SYNCING_ON_ONE_HOST;
    }

    private ByteBuffer superblock(CommitRecord commit, State state) {
        return new StampedSuperblock(
                        widths, commit.end(), commit.root(), commit.stepCount(), syncedRecord, state, takenOver)
                .encode();
    }

    /** Records that all ranks have the given number of steps on disk. May run beside {@link #commit}. */
    synchronized void markSynced(long steps) {
        long before = syncedRecord;
        while (!unsynced.isEmpty() && unsynced.element().stepCount() <= steps) {
            syncedRecord = unsynced.remove().address();
        }
        if (syncedRecord != before) {
            file.write(0, superblock(Objects.requireNonNull(last), openState()));
        }
    }

    /** Has {@link #close} tell readers that the unsynced steps may be incomplete, although the host has not crashed. */
    synchronized void syncFailed() {
        boot = 0;
        syncFailed = true;
    }

    /** Brings all steps to disk for a writer that has no other rank, and that may have ended before its syncs did. */
    synchronized void syncAlone() {
        if (unsynced.isEmpty() || syncFailed) {
            return;
        }
        try {
            file.sync();
        } catch (RuntimeException e) {
            syncFailed();
            close();
            throw e;
        }
        markSynced(Long.MAX_VALUE);
    }

    /** Removes what a failed step left, and marks the file as closed unless some steps have yet to reach the disk. */
    synchronized void close() {
        if (last == null) {
            return;
        }
        file.write(0, superblock(last, unsynced.isEmpty() ? State.CLOSED : openState()));
        if (durability != Settings.Durability.NONE) {
            file.sync();
        }
        if (unfinished) {
            file.truncate(end);
        }
    }
}
