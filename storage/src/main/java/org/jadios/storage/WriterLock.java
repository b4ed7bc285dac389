package org.jadios.storage;

import java.time.Duration;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import org.jadios.AdiosException;
import org.jadios.storage.WriterWatch.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * Makes one writer the owner of a dataset, also where file locks are missing, hold within one host only, or get lost.
 *
 * <p>Two files exist from open to close. The <em>lock file</em> is locked, which settles matters within a host, and if it
 * is left behind it marks a dataset that was never closed. The <em>owner file</em> beside it is created exclusively, and
 * holds an {@link OwnerRecord} with a {@link Heartbeat}. A new writer takes over from one that {@link WriterWatch} finds
 * dead or silent, and a {@link Lease} stops a silent one that comes back.
 */
public final class WriterLock implements AutoCloseable {
    /** A reader that asks whether the writer is alive holds the lock for a moment. */
    private static final Duration READER_WAIT = Duration.ofMillis(200);

    private static final Duration RETRY = Duration.ofMillis(10);
    private static final Duration WATCH_INTERVAL = Duration.ofMillis(250);

    private final StoragePath lockFile;
    private final StoragePath ownerFile;
    private final StoragePath dataset;
    private final String token =
            HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong() ^ System.nanoTime());
    private final Lease lease;
    private final Host host;
    private final int hosts;
    private @Nullable HeldLock held;
    private @Nullable Heartbeat heartbeat;
    private boolean owning;
    private boolean foundUnclosed;
    private boolean predecessorMayReturn;

    private WriterLock(StoragePath lockFile, StoragePath dataset, int hosts) {
        this.hosts = hosts;
        host = Host.of(lockFile);
        this.lockFile = lockFile;
        this.ownerFile = OwnerRecord.fileFor(lockFile);
        this.dataset = dataset;
        lease = new Lease(lockFile, dataset, token);
    }

    /**
     * Becomes the dataset's writer, or fails because it has a live one. Waits, for less than a minute, only to find out
     * whether a writer on another host is alive. The lock file's folder must exist.
     */
    public static WriterLock acquire(StoragePath lockFile, StoragePath dataset) {
        return acquire(lockFile, dataset, 1);
    }

    /** Like {@link #acquire(StoragePath, StoragePath)}, for a writer that has ranks on the given number of hosts. */
    public static WriterLock acquire(StoragePath lockFile, StoragePath dataset, int hosts) {
        WriterLock lock = new WriterLock(lockFile, dataset, hosts);
        WriterWatch.OPEN_HERE.add(lock.token);
        try {
            lock.acquire();
            return lock;
        } catch (RuntimeException | Error e) {
            try {
                lock.release(!lock.foundUnclosed);
            } catch (RuntimeException second) {
                e.addSuppressed(second);
            }
            throw e;
        }
    }

    private void acquire() {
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
        if (predecessorMayReturn) {
            // Another rank's term can start as late as the end of rank 0's.
            pause(host.scaled(Lease.TERM.multipliedBy(2)));
            lease.confirm();
        }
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

    private AdiosException busy(@Nullable OwnerRecord owner) {
        String who =
                owner == null || owner.pid() == 0 ? "" : " (process " + owner.pid() + " on '" + owner.host() + "')";
        return new AdiosException("another writer has " + dataset + " open" + who
                + ". Ranks that write together give Adios.create their communicator");
    }

    static void pause(Duration time) {
        try {
            Thread.sleep(time.toMillis());
        } catch (InterruptedException e) {
            throw Interrupts.failure(e);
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

    /** Returns the 16 hex digits that tell this writer from all others. */
    public String token() {
        return token;
    }

    /** Returns this process's lease. */
    public Lease lease() {
        return lease;
    }

    /** Returns whether an earlier writer had left the dataset without closing it. */
    public boolean foundUnclosed() {
        return foundUnclosed;
    }

    /** Returns whether that writer may only be frozen or cut off, so that writes it had begun can still arrive. */
    public boolean predecessorMayReturn() {
        return predecessorMayReturn;
    }

    /** Does a repair under the lock. Unless that returns true, a dead writer's lock file stays. */
    public static boolean whileHolding(StoragePath lockFile, StoragePath dataset, BooleanSupplier repair) {
        WriterLock lock = acquire(lockFile, dataset);
        boolean done = false;
        try {
            done = repair.getAsBoolean();
            return done;
        } finally {
            lock.release(done || !lock.foundUnclosed);
        }
    }

    /**
     * Returns whether a writer has left the dataset without closing it. Waits, for up to half a minute, only to find out whether
     * a writer on another host is alive.
     */
    public static boolean abandoned(StoragePath lockFile) {
        WriterWatch watch = new WriterWatch(lockFile);
        while (lockFile.exists()) {
            Verdict verdict = watch.judge(OwnerRecord.read(OwnerRecord.fileFor(lockFile)), lockFile.isUnlocked());
            if (verdict != Verdict.UNDECIDED) {
                return verdict != Verdict.ALIVE && lockFile.exists();
            }
            pause(Host.of(lockFile).scaled(WATCH_INTERVAL));
        }
        return false;
    }

    /** Gives the dataset up, and leaves the lock file, which tells readers that it was never closed. */
    public void abandon() {
        release(false);
    }

    /** Gives the dataset up as closed. Fails if it was no longer this writer's. */
    @Override
    public void close() {
        release(true);
    }

    private void release(boolean closed) {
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
            WriterWatch.OPEN_HERE.remove(token);
            if (lock != null && deleteLock) {
                lock.deleteAndRelease();
            } else if (lock != null) {
                lock.release();
            }
        }
    }
}
