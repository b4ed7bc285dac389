package org.jadios.codec;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jadios.DamagedException;
import org.jadios.storage.DecodedChunk;
import org.jadios.storage.MemoryBudget;
import org.jadios.storage.StoredBytes;

/**
 * The stored bytes of a compressed block, or a part of them, as a codec reads them. Every read is checked against the
 * range, so a damaged length or offset gives a {@link DamagedException}.
 *
 * @param operator the codec's name, for messages
 * @param start where the range begins in {@code stored}
 */
public record Payload(String operator, StoredBytes stored, long start, long size) {
    private static final int STREAM_BUFFER = 64 * 1024;

    /** Decodes all the bytes of a block. An {@code IOException} means that the payload is damaged. */
    public interface WholeDecoder {
        /** Fills the memory, which has the block's plain size. */
        void decode(SegmentedBytes into) throws IOException;
    }

    /** Returns the whole of an array, such as an HDF5 chunk, as a payload. */
    public static Payload of(String operator, byte[] bytes) {
        return new Payload(operator, new InArray(bytes), 0, bytes.length);
    }

    @SuppressWarnings("ArrayRecordComponent")
    private record InArray(byte[] bytes) implements StoredBytes {
        @Override
        public void read(long offset, ByteBuffer into) {
            into.put(bytes, (int) offset, into.remaining());
        }
    }

    /** Returns a part of this range. */
    public Payload slice(long offset, long length) {
        check(offset, length);
        return new Payload(operator, stored, start + offset, length);
    }

    /** Returns this range without its first bytes. */
    public Payload from(long offset) {
        return slice(offset, Math.max(0, size - offset));
    }

    /** Fills the buffer from an offset in this range. */
    public void read(long offset, ByteBuffer into) {
        check(offset, into.remaining());
        stored.read(start + offset, into);
    }

    /** Returns a few bytes in a new little-endian buffer. */
    public ByteBuffer fetch(long offset, int length) {
        check(offset, length);
        ByteBuffer bytes = ByteBuffer.wrap(MemoryBudget.newBytes(length, "A table of a " + operator + " block"));
        read(offset, bytes.order(ByteOrder.LITTLE_ENDIAN));
        return bytes.flip();
    }

    /** Returns this range as a buffered stream. */
    public InputStream stream() {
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

    /** Returns this range as a block's uncompressed elements. Fails unless it has the block's plain size. */
    public StoredBytes asPlain(long plainSize, ByteOrder order) {
        requireSize(size, plainSize);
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

    /**
     * Returns a block that is decoded as a whole when it is first read, and then kept.
     *
     * @param order the byte order of the decoded elements
     */
    public StoredBytes decodeWhole(long plainSize, ByteOrder order, WholeDecoder decoder) {
        // The decoder runs inside the allocation, so that running out of memory for its own buffers is reported too.
        return DecodedChunk.of(
                plainSize,
                order,
                () -> MemoryBudget.WHOLE_BLOCK.allocate(
                        plainSize, "A " + operator + " block, which is decoded whole,", () -> {
                            SegmentedBytes plain = new SegmentedBytes(plainSize);
                            try {
                                decoder.decode(plain);
                            } catch (IOException e) {
                                throw damaged(e);
                            }
                            return plain;
                        }));
    }

    /** Fails unless the plain size that the payload states equals the block's size in the dataset's metadata. */
    public void requireSize(long found, long plainSize) {
        if (found != plainSize) {
            throw damaged("it holds " + Long.toUnsignedString(found) + " bytes, but the block has " + plainSize);
        }
    }

    /** Returns the error for a fault in this payload, such as {@code "it has no header"}. */
    public DamagedException damaged(String fault) {
        return new DamagedException(describe(fault));
    }

    /** Returns the error for a fault that a decoder's library reported. */
    public DamagedException damaged(Exception cause) {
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
