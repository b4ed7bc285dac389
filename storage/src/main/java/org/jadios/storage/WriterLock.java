package org.jadios.storage;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jadios.AdiosException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a second writer off a dataset, by a lock on a file that exists from open to close. The lock of a process that dies
 * is dropped, so a lock file that nobody holds marks a dead writer.
 */
public final class WriterLock implements AutoCloseable {
    /** A reader that asks whether the writer is alive holds the lock for a moment. */
    private static final Duration READER_WAIT = Duration.ofMillis(200);

    private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private final HeldLock held;

    private WriterLock(HeldLock held) {
        this.held = held;
    }

    /** Takes the lock in the given file, whose folder must exist, or fails because the dataset has a live writer. */
    public static WriterLock acquire(StoragePath lockFile, StoragePath dataset) {
        HeldLock held = await(lockFile, READER_WAIT);
        if (held == null) {
            throw new AdiosException("another writer has " + dataset
                    + " open. Ranks that write together give Adios.create their communicator");
        }
        return new WriterLock(held);
    }

    /** Tries for a lock until the time is up, and then returns null. */
    static @Nullable HeldLock await(StoragePath lockFile, Duration limit) {
        long start = System.nanoTime();
        HeldLock held = lockFile.tryLock();
        while (held == null && System.nanoTime() - start < limit.toNanos()) {
            LockSupport.parkNanos(RETRY_NANOS);
            held = lockFile.tryLock();
        }
        return held;
    }

    /** Does a repair under the lock. Unless that returns true, a dead writer's lock file stays. */
    public static boolean whileHolding(StoragePath lockFile, StoragePath dataset, BooleanSupplier repair) {
        boolean marked = abandoned(lockFile);
        WriterLock lock = acquire(lockFile, dataset);
        boolean done = false;
        try {
            done = repair.getAsBoolean();
            return done;
        } finally {
            if (done || !marked) {
                lock.close();
            } else {
                lock.abandon();
            }
        }
    }

    /** Returns whether the lock file is there and nobody holds it. False wherever that cannot be told. */
    public static boolean abandoned(StoragePath lockFile) {
        return lockFile.isUnlocked();
    }

    /** Lets go as a dying process would: the file stays, and tells readers that the dataset was never closed. */
    public void abandon() {
        held.release();
    }

    @Override
    public void close() {
        held.deleteAndRelease();
    }
}
