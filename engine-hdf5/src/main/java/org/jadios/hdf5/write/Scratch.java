package org.jadios.hdf5.write;

import java.nio.ByteBuffer;
import org.jadios.aggregation.Buffers;
import org.jadios.core.kernel.Elements;

/** A little-endian buffer of at most a piece. A small one is in the heap, since a thousand thread ranks may hold one. */
record Scratch(ByteBuffer bytes) implements AutoCloseable {
    private static final int SMALL = 16 * 1024;

    static Scratch of(int length) {
        return new Scratch(
                length <= SMALL
                        ? Elements.littleEndian(new byte[length])
                        : Buffers.take().limit(length));
    }

    @Override
    public void close() {
        if (bytes.isDirect()) {
            Buffers.give(bytes);
        }
    }
}
