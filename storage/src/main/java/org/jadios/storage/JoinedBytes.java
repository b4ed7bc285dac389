package org.jadios.storage;

import java.nio.ByteBuffer;
import java.util.List;

/** Several sources of bytes, one after the other. */
record JoinedBytes(List<ByteSource> pieces) implements ByteSource {
    @Override
    public long size() {
        long size = 0;
        for (ByteSource piece : pieces) {
            size += piece.size();
        }
        return size;
    }

    @Override
    public void read(long position, ByteBuffer into) {
        long offset = position;
        for (ByteSource piece : pieces) {
            int length = (int) Math.max(0, Math.min(into.remaining(), piece.size() - offset));
            if (length > 0) {
                piece.read(offset, into.slice(into.position(), length));
                into.position(into.position() + length);
            }
            offset = Math.max(0, offset - piece.size());
        }
    }
}
