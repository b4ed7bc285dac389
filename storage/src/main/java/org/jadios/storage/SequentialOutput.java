package org.jadios.storage;

import java.nio.ByteBuffer;

/** A new file that is written from front to back and appears whole, as an object store requires. Used by one thread. */
public interface SequentialOutput extends AutoCloseable {
    /** Appends all the remaining bytes. The buffer may be reused at once. */
    void write(ByteBuffer bytes);

    /** Makes the file durable and visible under its name. Until then readers see what was there before. */
    void commit();

    /** Discards the file, unless it was committed. */
    @Override
    void close();
}
