package org.jadios.storage;

import java.util.function.LongSupplier;

/** A file that is open for writing at any position. Thread-safe. */
public interface OutputFile extends ByteTarget, AutoCloseable {
    /** Returns the file's length. */
    long size();

    /** Shortens the file to the given length, if it is longer. */
    void truncate(long size);

    /** Returns when everything written so far would survive a power cut. */
    void sync();

    /** Returns whether {@link #whileLocked} works. That depends on how a file system was mounted. */
    boolean canLock();

    /** Runs some work while no other thread or process on this host does so for this file. Reads and writes go on. */
    long whileLocked(LongSupplier work);

    @Override
    void close();
}
