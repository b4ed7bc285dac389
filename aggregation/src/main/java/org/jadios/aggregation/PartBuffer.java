package org.jadios.aggregation;

import java.nio.ByteBuffer;
import java.util.function.ObjLongConsumer;
import org.jadios.storage.ByteTarget;

/** Assembles a rank's part of a step in memory, so that it reaches a shared file system in one write. */
final class PartBuffer {
    /** The most bytes that a part may have. */
    static final int LIMIT = 4 << 20;

    private static final byte[] ZEROS = new byte[4096];

    private ByteBuffer bytes = ByteBuffer.allocate(0);

    /** Has the producer write a part of the given size, from any threads and in any order, and then stores it. */
    void write(int size, ObjLongConsumer<ByteTarget> producer, ByteTarget file, long position) {
        if (bytes.capacity() < size) {
            bytes = ByteBuffer.allocateDirect(Math.min(LIMIT, 2 * Integer.highestOneBit(size)));
        }
        ByteBuffer part = bytes.clear().limit(size);
        // The producer skips the padding between blocks.
        for (int at = 0; at < size; at += ZEROS.length) {
            part.put(at, ZEROS, 0, Math.min(ZEROS.length, size - at));
        }
        producer.accept(
                (at, piece) -> {
                    part.put(Math.toIntExact(at - position), piece, piece.position(), piece.remaining());
                    piece.position(piece.limit());
                },
                position);
        file.write(position, part);
    }
}
