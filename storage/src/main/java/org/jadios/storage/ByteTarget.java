package org.jadios.storage;

import java.nio.ByteBuffer;

/** Takes bytes at stated positions, from any thread. */
@FunctionalInterface
public interface ByteTarget {
    /** Takes all the remaining bytes. The buffer may be reused at once. */
    void write(long position, ByteBuffer bytes);
}
