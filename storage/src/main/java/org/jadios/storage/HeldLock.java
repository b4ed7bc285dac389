package org.jadios.storage;

/** A lock that this process holds on a file. Only the first call of either method has an effect. */
public interface HeldLock {
    /** Releases the lock and leaves the file, as the death of the process would. */
    void release();

    /** Deletes the file, unless its path has come to name another one, and releases the lock. */
    void deleteAndRelease();
}
