package org.jadios.storage;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jadios.UnsupportedException;

/** A growing, reusable byte array to which little-endian numbers and bytes are appended, for building metadata. */
public final class ByteBuilder {
    private static final int LIMIT = Integer.MAX_VALUE - 64;

    /** Up to this many numbers, a loop is faster than making a typed view for a bulk copy. */
    private static final int SHORT_RUN = 32;

    private byte[] array = new byte[256];
    private ByteBuffer bytes = ByteBuffer.wrap(array).order(ByteOrder.LITTLE_ENDIAN);
    private int size;

    /** Returns the number of bytes so far. */
    public int size() {
        return size;
    }

    /** Starts again with no bytes. */
    public ByteBuilder clear() {
        size = 0;
        return this;
    }

    /** Appends a byte. */
    public ByteBuilder putByte(int value) {
        int at = extend(1);
        bytes.put(at, (byte) value);
        return this;
    }

    /** Appends 16 bits. */
    public ByteBuilder putShort(int value) {
        int at = extend(2);
        bytes.putShort(at, (short) value);
        return this;
    }

    /** Appends 32 bits. */
    public ByteBuilder putInt(int value) {
        int at = extend(4);
        bytes.putInt(at, value);
        return this;
    }

    /** Appends 64 bits. */
    public ByteBuilder putLong(long value) {
        int at = extend(8);
        bytes.putLong(at, value);
        return this;
    }

    /** Appends the first numbers of an array. */
    public ByteBuilder putLongs(long[] values, int count) {
        int at = extend(8L * count);
        if (count > SHORT_RUN) {
            bytes.slice(at, 8 * count)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .asLongBuffer()
                    .put(values, 0, count);
            return this;
        }
        for (int i = 0; i < count; i++) {
            bytes.putLong(at + 8 * i, values[i]);
        }
        return this;
    }

    /** Appends the first bytes of an array. */
    public ByteBuilder put(byte[] values, int count) {
        int at = extend(count);
        System.arraycopy(values, 0, array, at, count);
        return this;
    }

    /** Appends an array. */
    public ByteBuilder put(byte[] values) {
        return put(values, values.length);
    }

    /** Appends a buffer's remaining bytes, and leaves its position. */
    public ByteBuilder put(ByteBuffer values) {
        int at = extend(values.remaining());
        bytes.put(at, values, values.position(), values.remaining());
        return this;
    }

    /** Appends zeros, and returns the index of the first. */
    public int zeros(long count) {
        int at = extend(count);
        Arrays.fill(array, at, size, (byte) 0);
        return at;
    }

    /** Appends zeros up to a multiple of a power of two. */
    public ByteBuilder pad(int alignment) {
        if ((size & (alignment - 1)) != 0) {
            zeros(-size & (alignment - 1));
        }
        return this;
    }

    /** Overwrites 64 bits. */
    public void setLong(int at, long value) {
        bytes.putLong(at, value);
    }

    /** Overwrites bytes. */
    public void set(int at, byte[] values) {
        bytes.put(at, values);
    }

    /** Returns the bytes so far, valid until the next change. */
    public ByteBuffer view() {
        return ByteBuffer.wrap(array).order(ByteOrder.LITTLE_ENDIAN).limit(size);
    }

    /** Returns a copy of the bytes so far. */
    public byte[] toArray() {
        return Arrays.copyOf(array, size);
    }

    private int extend(long count) {
        int at = size;
        if (count > bytes.capacity() - at) {
            grow(at + count);
        }
        size = (int) (at + count);
        return at;
    }

    private void grow(long needed) {
        if (needed > LIMIT) {
            throw new UnsupportedException("the metadata of one step passes the limit of 2 GiB");
        }
        // A large part is mostly followed by small ones, which should not copy it again.
        int capacity = (int) Math.min(LIMIT, Math.max(needed + needed / 16, 2L * bytes.capacity()));
        array = Arrays.copyOf(array, capacity);
        bytes = ByteBuffer.wrap(array).order(ByteOrder.LITTLE_ENDIAN);
    }
}
