package org.jadios.storage;

import java.nio.ByteBuffer;

/** A file that is open for reading any range. Thread-safe. */
public interface InputFile extends AutoCloseable {
    /** Reads from a position until the buffer is full or the file ends, and advances the buffer's position. */
    void read(long position, ByteBuffer into);

    /** Returns the file's present length. */
    long size();

    /** Returns false after {@link #close}, and after the interrupt of one reading thread has closed the file for all. */
    boolean isOpen();

    @Override
    void close();
}
