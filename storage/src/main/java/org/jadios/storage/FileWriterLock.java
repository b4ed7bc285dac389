package org.jadios.storage;

import java.time.Duration;
import org.jadios.storage.WriterWatch.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * A writer's lock in a file system, also one where file locks are missing, hold within one host only, or get lost.
 *
 * <p>Two files exist from open to close. The <em>lock file</em> is locked, which settles matters within a host. The <em>owner
 * file</em> beside it is created exclusively, and holds an {@link OwnerRecord} with a {@link Heartbeat}.
 */
final class FileWriterLock extends WriterLock {
    /** A reader that asks whether the writer is alive holds the lock for a moment. */
    private static final Duration READER_WAIT = Duration.ofMillis(200);

    private static final Duration RETRY = Duration.ofMillis(10);

    private final StoragePath ownerFile;
    private @Nullable HeldLock held;
    private @Nullable Heartbeat heartbeat;
    private boolean owning;

    FileWriterLock(StoragePath lockFile, StoragePath dataset, int hosts) {
        super(lockFile, dataset, hosts);
        ownerFile = OwnerRecord.fileFor(lockFile);
    }

    @Override
    void take() {
        foundUnclosed = lockFile.exists();
        held = await(lockFile, READER_WAIT);
        WriterWatch watch = new WriterWatch(lockFile);
        for (int attempt = 0; !owning; ) {
            OwnerRecord owner = OwnerRecord.read(ownerFile);
            foundUnclosed |= owner != null;
            Verdict verdict = watch.judge(owner, held != null);
            if (verdict == Verdict.ALIVE) {
                throw busy(owner);
            } else if (verdict == Verdict.UNDECIDED) {
                pause(host.scaled(WATCH_INTERVAL));
            } else if (owner == null) {
                claim();
            } else if (takeOver(owner, attempt++)) {
                predecessorMayReturn = verdict == Verdict.SILENT;
            }
        }
        if (foundUnclosed && held != null && lockFile.hasHardLinks()) {
            // A hard-linked copy of the dataset would share this lock.
            held.deleteAndRelease();
            held = await(lockFile, READER_WAIT);
        }
        heartbeat = Heartbeat.start(ownerFile, lease);
        outwaitPredecessor();
    }

    /** Creates the owner file, or fails because another writer has just done so. */
    private void claim() {
        long start = System.nanoTime();
        // Closing the file sends it to the server of a network file system.
        try (OutputFile file = createOwnerFile()) {
            if (file == null) {
                foundUnclosed = true;
                throw busy(OwnerRecord.read(ownerFile));
            }
            try {
                file.write(0, OwnerRecord.ofThisProcess(token, lockFile, hosts).toBytes());
            } catch (RuntimeException e) {
                ownerFile.delete();
                throw e;
            }
        }
        owning = true;
        lease.renew(start);
    }

    /** Returns null if the file exists. A name that leads to no file is only left in this host's cache, and is waited out. */
    private @Nullable OutputFile createOwnerFile() {
        long start = System.nanoTime();
        OutputFile file = ownerFile.createNew();
        while (file == null
                && OwnerRecord.read(ownerFile) == null
                && System.nanoTime() - start < host.cacheDelay().toNanos()) {
            pause(host.scaled(WATCH_INTERVAL));
            file = ownerFile.createNew();
        }
        return file;
    }

    /**
     * Replaces the record of a writer that has gone. Of several successors only the one may do so that creates a file named
     * after that record. If it dies before it is done, the others go on to the next name.
     */
    private boolean takeOver(OwnerRecord old, int attempt) {
        StoragePath right = ownerFile.resolveSibling(ownerFile.name() + "-" + old.token() + "-" + attempt);
        try (OutputFile created = right.createNew()) {
            if (created == null) {
                pause(host.scaled(WriterWatch.SILENCE_UNLOCKED));
                return false;
            }
        }
        try {
            if (!old.isSameBeat(OwnerRecord.read(ownerFile))) {
                return false;
            }
            if (held == null) {
                // The server still holds the lock for a host that has gone.
                lockFile.delete();
                held = await(lockFile, READER_WAIT);
            }
            ownerFile.delete();
            claim();
            return true;
        } finally {
            right.delete();
        }
    }

    /** Tries for a lock until the time is up, and then returns null. */
    static @Nullable HeldLock await(StoragePath lockFile, Duration limit) {
        long start = System.nanoTime();
        HeldLock held = lockFile.tryLock();
        while (held == null && System.nanoTime() - start < limit.toNanos()) {
            pause(RETRY);
            held = lockFile.tryLock();
        }
        return held;
    }

    @Override
    void giveUp(boolean closed) {
        HeldLock lock = held;
        boolean deleteLock = false;
        try {
            if (heartbeat != null) {
                heartbeat.close();
            }
            if (owning) {
                lease.confirm();
                ownerFile.delete();
            }
            deleteLock = closed;
        } finally {
            heartbeat = null;
            held = null;
            owning = false;
            if (lock != null && deleteLock) {
                lock.deleteAndRelease();
            } else if (lock != null) {
                lock.release();
            }
        }
    }
}
