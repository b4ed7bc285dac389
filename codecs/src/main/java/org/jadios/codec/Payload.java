package org.jadios.codec;

import java.io.BufferedInputStream;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jadios.DamagedException;
import org.jadios.storage.MemoryBudget;
import org.jadios.storage.StoredBytes;

/**
 * A range of a block's stored bytes, which refuses reads that leave it.
 *
 * @param operator the name for messages
 */
record Payload(String operator, StoredBytes stored, long start, long size) {
    private static final int STREAM_BUFFER = 64 * 1024;

    /** Returns a part of this range. */
    Payload slice(long offset, long length) {
        check(offset, length);
        return new Payload(operator, stored, start + offset, length);
    }

    /** Returns this range without its first bytes. */
    Payload from(long offset) {
        return slice(offset, Math.max(0, size - offset));
    }

    void read(long offset, ByteBuffer into) {
        check(offset, into.remaining());
        stored.read(start + offset, into);
    }

    /** Returns a few bytes in a new little-endian buffer. */
    ByteBuffer fetch(long offset, int length) {
        check(offset, length);
        ByteBuffer bytes = ByteBuffer.wrap(MemoryBudget.newBytes(length, "A table of a " + operator + " block"));
        read(offset, bytes.order(ByteOrder.LITTLE_ENDIAN));
        return bytes.flip();
    }

    InputStream stream() {
        InputStream unbuffered = new InputStream() {
            private long at;

            @Override
            public int read() {
                return at < size ? fetch(at++, 1).get() & 0xff : -1;
            }

            @Override
            public int read(byte[] into, int offset, int length) {
                int count = (int) Math.min(length, size - at);
                Payload.this.read(at, ByteBuffer.wrap(into, offset, count));
                at += count;
                return count == 0 && length > 0 ? -1 : count;
            }
        };
        return new BufferedInputStream(unbuffered, (int) Math.max(1, Math.min(size, STREAM_BUFFER)));
    }

    /** Returns this range as the block's elements, of which there must be the given bytes. */
    StoredBytes asPlain(long plainSize, ByteOrder order) {
        expect(size, plainSize);
        return new StoredBytes() {
            @Override
            public void read(long offset, ByteBuffer into) {
                Payload.this.read(offset, into);
            }

            @Override
            public ByteOrder order() {
                return order;
            }
        };
    }

    /** Fails unless the payload holds as many plain bytes as the container's metadata gives the block. */
    void expect(long found, long plainSize) {
        if (found != plainSize) {
            throw damaged("it holds " + Long.toUnsignedString(found) + " bytes, but the block has " + plainSize);
        }
    }

    DamagedException damaged(String fault) {
        return new DamagedException(describe(fault));
    }

    DamagedException damaged(Exception cause) {
        return new DamagedException(describe(cause.getMessage() == null ? "it ends early" : cause.getMessage()), cause);
    }

    private String describe(String fault) {
        return "The " + operator + " data is damaged: " + fault;
    }

    private void check(long offset, long length) {
        if (offset < 0 || length < 0 || offset > size || length > size - offset) {
            throw damaged("it has %s bytes, but %s are needed at offset %s"
                    .formatted(start + size, Long.toUnsignedString(length), Long.toUnsignedString(start + offset)));
        }
    }
}
