package org.jadios.codec;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jadios.DataType;
import org.jadios.codec.registry.Operators;
import org.jadios.storage.StoredBytes;

/** A payload in memory that counts what is read of it. */
final class Stored implements StoredBytes {
    final byte[] bytes;
    int reads;
    long bytesRead;

    Stored(byte[] bytes) {
        this.bytes = bytes;
    }

    static BlockDescription block(DataType<?, ?> type, long... count) {
        return new BlockDescription(type, type.size(), count, ByteOrder.LITTLE_ENDIAN, 12);
    }

    static byte[] read(StoredBytes from, long offset, int length) {
        ByteBuffer into = ByteBuffer.allocate(length);
        from.read(offset, into);
        if (into.hasRemaining()) {
            throw new AssertionError(into.remaining() + " bytes were not read");
        }
        return into.array();
    }

    StoredBytes open(DataType<?, ?> type, long... count) {
        return Operators.open(this, bytes.length, block(type, count));
    }

    @Override
    public void read(long offset, ByteBuffer into) {
        reads++;
        bytesRead += into.remaining();
        into.put(bytes, (int) offset, into.remaining());
    }
}
