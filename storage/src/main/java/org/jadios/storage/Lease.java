package org.jadios.storage;

import java.time.Duration;
import org.jadios.AdiosException;

/**
 * One rank's right to change a dataset. A rank that has seen its writer's token in the owner file may write for {@link
 * #TERM}, and must then read the file again. A writer that takes a dataset over waits out those terms before it changes
 * anything. So a writer that was frozen or cut off, and has been replaced, fails before its next write. Thread-safe.
 */
public final class Lease {
    static final Duration TERM = Duration.ofSeconds(2);

    private final StoragePath ownerFile;
    private final StoragePath dataset;
    private final String token;
    private final long termNanos;
    private volatile long confirmedAt;

    /** Creates a lease, not yet confirmed, for the writer that holds a lock file under the given token. */
    public Lease(StoragePath lockFile, StoragePath dataset, String token) {
        this.ownerFile = OwnerRecord.fileFor(lockFile);
        this.dataset = dataset;
        this.token = token;
        termNanos = Host.of(lockFile).scaled(TERM).toNanos();
        confirmedAt = System.nanoTime() - 2 * termNanos;
    }

    /** Fails if the dataset is no longer this writer's. Makes no request within the term. */
    public void check() {
        if (System.nanoTime() - confirmedAt > termNanos) {
            confirm();
        }
    }

    /** Reads the owner file, and starts a new term or fails. */
    public void confirm() {
        long start = System.nanoTime();
        OwnerRecord owner = OwnerRecord.read(ownerFile);
        if (owner == null || !owner.token().equals(token)) {
            confirmedAt = start - 2 * termNanos;
            throw new AdiosException(dataset + " was removed, moved, or taken over by another writer"
                    + (owner == null ? "" : " on host '" + owner.host() + "'") + " while this one had it open");
        }
        confirmedAt = start;
    }

    /**
     * Starts a new term without a request, on a rank that has heard that rank 0's lease held.
     *
     * @param askedAt the {@link System#nanoTime} before rank 0 checked
     */
    public void renew(long askedAt) {
        confirmedAt = askedAt;
    }

    /** Ends the term, so that the next {@link #check} reads the owner file. */
    void end() {
        confirmedAt = System.nanoTime() - 2 * termNanos;
    }

    /** Returns a path on which, and below and beside which, every change first checks this lease. */
    public StoragePath guard(StoragePath path) {
        return new LeasedPath(path, this);
    }
}
