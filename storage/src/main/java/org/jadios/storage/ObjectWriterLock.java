package org.jadios.storage;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jadios.AdiosException;
import org.jadios.UnsupportedException;
import org.jadios.storage.WriterWatch.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * A writer's lock in an object store. The lock file holds the {@link OwnerRecord} itself. It is created, taken over and given a
 * heartbeat by conditional writes, so that of several writers one wins, and one that was replaced cannot come back.
 */
final class ObjectWriterLock extends WriterLock {
    private static final Duration HEARTBEAT = Duration.ofSeconds(1);

    /** Has the form of an ETag, and is that of no object. */
    private static final String NO_SUCH_VERSION = "\"" + "0".repeat(32) + "\"";

    /** The roots of the stores that have been seen to honour conditions. */
    private static final Set<StoragePath> TRUSTED = ConcurrentHashMap.newKeySet();

    /** That of the lock file while it is this writer's. */
    private @Nullable Object version;

    private ObjectWriterLock(StoragePath lockFile, StoragePath dataset, int hosts) {
        super(lockFile, dataset, hosts);
    }

    /** Returns the supertype, so that a caller which never takes this branch does not load this class. */
    static WriterLock of(StoragePath lockFile, StoragePath dataset, int hosts) {
        return new ObjectWriterLock(lockFile, dataset, hosts);
    }

    @Override
    void take() {
        // Where conditions are known to hold, the usual case takes one request.
        if (!TRUSTED.contains(root()) || !write(null, System.currentTimeMillis())) {
            takeAfterLooking();
            checkConditions();
        }
        Thread thread = new Thread(this::beat, "jadios-heartbeat");
        thread.setDaemon(true);
        thread.start();
        outwaitPredecessor();
    }

    private void takeAfterLooking() {
        WriterWatch watch = new WriterWatch(lockFile);
        OwnerRecord owner = OwnerRecord.read(lockFile);
        Object replaced = null;
        while (owner != null && replaced == null) {
            Verdict verdict = watch.judge(owner, false);
            if (verdict == Verdict.ALIVE) {
                throw busy(owner);
            } else if (verdict == Verdict.UNDECIDED) {
                pause(host.scaled(WATCH_INTERVAL));
            }
            FileStatus status = verdict == Verdict.UNDECIDED ? null : lockFile.status();
            // If the record is still the one that was judged, so was it when the status was taken.
            OwnerRecord now = OwnerRecord.read(lockFile);
            if (status != null && owner.isSameBeat(now)) {
                replaced = status.version();
                foundUnclosed = true;
                predecessorMayReturn = verdict == Verdict.SILENT;
            }
            owner = now;
        }
        if (!write(replaced, System.currentTimeMillis())) {
            throw busy(OwnerRecord.read(lockFile));
        }
    }

    private StoragePath root() {
        StoragePath root = lockFile;
        for (StoragePath parent = root.parent(); parent != null; parent = root.parent()) {
            root = parent;
        }
        return root;
    }

    private ByteSource record(long heartbeat) {
        return ByteSource.of(
                OwnerRecord.inObjectStore(token, heartbeat, lockFile, hosts).toBytes());
    }

    /** Writes this writer's record, and returns false if the lock file has another version than the given one. */
    private synchronized boolean write(@Nullable Object expected, long heartbeat) {
        long start = System.nanoTime();
        try (Upload upload = lockFile.upload(expected, token)) {
            Object stored = upload.commit(record(heartbeat));
            if (stored != null) {
                version = stored;
                lease.renew(start);
            }
            return stored != null;
        }
    }

    /** Fails unless the store refuses writes whose condition is false. Once for each store. */
    private void checkConditions() {
        if (TRUSTED.contains(root())) {
            return;
        }
        ByteSource record = record(System.currentTimeMillis());
        Workers.forRequests(4).forEach(4, kind -> {
            try (Upload upload = lockFile.upload(kind % 2 == 0 ? null : NO_SUCH_VERSION, token)) {
                if (kind >= 2) {
                    upload.sendPart(0, record);
                }
                if ((kind >= 2 ? upload.commitParts() : upload.commit(record)) != null) {
                    throw new UnsupportedException(
                            "the store that holds %s ignores the conditions of a write (%s), without which a step cannot be committed safely. Write to a file system, and copy the dataset"
                                    .formatted(dataset, kind % 2 == 0 ? "If-None-Match" : "If-Match"));
                }
            }
        });
        TRUSTED.add(root());
    }

    private synchronized void beat() {
        try {
            while (version != null) {
                TimeUnit.NANOSECONDS.timedWait(this, host.scaled(HEARTBEAT).toNanos());
                try {
                    if (version != null && !rewrite(System.currentTimeMillis())) {
                        lease.end();
                        return;
                    }
                } catch (AdiosException e) {
                    // A fault that lasts reaches the writer when it checks its lease.
                }
            }
        } catch (InterruptedException e) {
            // The program is ending its threads. The lease is then confirmed before writes instead.
        }
    }

    /** Like {@link #write}, also if an earlier write has happened although it failed. */
    private boolean rewrite(long heartbeat) {
        if (write(version, heartbeat)) {
            return true;
        }
        FileStatus status = lockFile.status();
        return status != null && status.identity().toString().equals(token) && write(status.version(), heartbeat);
    }

    @Override
    synchronized void giveUp(boolean closed) {
        if (version == null) {
            return;
        }
        try {
            if (closed) {
                // Within the lease's term there can be no successor, whose lock this would delete.
                lease.check();
                lockFile.delete();
            } else if (!rewrite(OwnerRecord.GONE)) {
                lease.confirm();
            }
        } finally {
            version = null;
            notifyAll();
        }
    }
}
