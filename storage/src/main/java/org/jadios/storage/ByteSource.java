package org.jadios.storage;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Bytes that can be read in any order, any number of times, by several threads. */
public interface ByteSource {
    /** Returns the number of bytes. */
    long size();

    /** Fills the buffer from the given position on, and advances the buffer's position. */
    void read(long position, ByteBuffer into);

    /** Returns the remaining bytes of a buffer, which must not change while they are in use. */
    static ByteSource of(ByteBuffer buffer) {
        ByteBuffer bytes = buffer.slice();
        return new ByteSource() {
            @Override
            public long size() {
                return bytes.limit();
            }

            @Override
            public void read(long position, ByteBuffer into) {
                into.put(bytes.slice((int) position, into.remaining()));
            }
        };
    }

    /** Returns that many zeros. */
    static ByteSource zeros(long size) {
        return new ByteSource() {
            @Override
            public long size() {
                return size;
            }

            @Override
            public void read(long position, ByteBuffer into) {
                while (into.hasRemaining()) {
                    into.put((byte) 0);
                }
            }
        };
    }

    /** Returns the bytes from one position up to another. */
    default ByteSource range(long from, long to) {
        ByteSource whole = this;
        return new ByteSource() {
            @Override
            public long size() {
                return to - from;
            }

            @Override
            public void read(long position, ByteBuffer into) {
                whole.read(from + position, into);
            }
        };
    }

    /** Returns a copy of all the bytes. */
    default ByteBuffer toBuffer() {
        ByteBuffer bytes = ByteBuffer.allocate(Math.toIntExact(size())).order(ByteOrder.LITTLE_ENDIAN);
        if (bytes.hasRemaining()) {
            read(0, bytes);
        }
        return bytes.flip();
    }
}
