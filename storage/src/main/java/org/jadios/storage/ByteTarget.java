package org.jadios.storage;

import java.nio.ByteBuffer;

/** A destination for bytes that are written at given positions, such as a file. Any thread may write to it. */
@FunctionalInterface
public interface ByteTarget {
    /** Takes all the remaining bytes. The buffer may be reused at once. */
    void write(long position, ByteBuffer bytes);
}
