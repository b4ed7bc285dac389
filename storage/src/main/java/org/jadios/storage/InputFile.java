package org.jadios.storage;

import java.nio.ByteBuffer;

/** A file that is open for reading any range. Thread-safe. */
public interface InputFile extends AutoCloseable {
    /** Reads from a position until the buffer is full or the file ends, and advances the buffer's position. */
    void read(long position, ByteBuffer into);

    /**
     * Passes a range to a consumer as it arrives. Returns false if that is not offered or the file lacks some of the bytes: the caller then
     * reads the range in the ordinary way.
     */
    default boolean stream(long position, int length, RangeConsumer consumer) {
        return false;
    }

    /** Returns the file's present length. */
    long size();

    /** Returns false after {@link #close}, and after the interrupt of one reading thread has closed the file for all. */
    boolean isOpen();

    @Override
    void close();
}
