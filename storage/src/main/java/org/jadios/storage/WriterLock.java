package org.jadios.storage;

import java.time.Duration;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import org.jadios.AdiosException;
import org.jadios.storage.WriterWatch.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * Makes one writer the owner of a dataset, from open to close. An {@link OwnerRecord} with a heartbeat names it. A new writer takes
 * over from one that {@link WriterWatch} finds dead or silent, and a {@link Lease} stops a silent one that comes back. A lock file
 * that is left behind marks a dataset that was never closed.
 */
public abstract sealed class WriterLock implements AutoCloseable permits FileWriterLock, ObjectWriterLock {
    static final Duration WATCH_INTERVAL = Duration.ofMillis(250);

    final StoragePath lockFile;
    final StoragePath dataset;
    final String token = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong() ^ System.nanoTime());
    final Lease lease;
    final Host host;
    final int hosts;
    boolean foundUnclosed;
    boolean predecessorMayReturn;

    WriterLock(StoragePath lockFile, StoragePath dataset, int hosts) {
        this.hosts = hosts;
        host = Host.of(lockFile);
        this.lockFile = lockFile;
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
        WriterLock lock = lockFile.storage().isObjectStore()
                ? ObjectWriterLock.of(lockFile, dataset, hosts)
                : new FileWriterLock(lockFile, dataset, hosts);
        WriterWatch.OPEN_HERE.add(lock.token);
        try {
            lock.take();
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

    final AdiosException busy(@Nullable OwnerRecord owner) {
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

    /** Becomes the writer, or fails. */
    abstract void take();

    /** Gives up all that {@link #take} has got, which may be nothing. */
    abstract void giveUp(boolean closed);

    private void release(boolean closed) {
        try {
            giveUp(closed);
        } finally {
            WriterWatch.OPEN_HERE.remove(token);
        }
    }

    /** Waits until a predecessor that was only silent can have begun no more writes. */
    final void outwaitPredecessor() {
        if (predecessorMayReturn) {
            // Another rank's term can start as late as the end of rank 0's.
            pause(host.scaled(Lease.TERM.multipliedBy(2)));
            lease.confirm();
        }
    }
}
