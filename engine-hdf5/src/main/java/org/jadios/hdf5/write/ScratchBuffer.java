package org.jadios.hdf5.write;

import java.nio.ByteBuffer;
import org.jadios.core.kernel.ElementArray;
import org.jadios.storage.BufferPool;

/** A little-endian buffer for a piece or a chunk. A small one is in the heap, since a thousand thread ranks may hold one, and so is one that the pool's buffers cannot hold. */
record ScratchBuffer(ByteBuffer bytes) implements AutoCloseable {
    private static final int SMALL = 16 * 1024;

    static ScratchBuffer of(int length) {
        return new ScratchBuffer(
                length <= SMALL || length > BufferPool.PIECE
                        ? ElementArray.littleEndian(new byte[length])
                        : BufferPool.take().limit(length));
    }

    @Override
    public void close() {
        if (bytes.isDirect()) {
            BufferPool.give(bytes);
        }
    }
}
