package org.jadios.codec.sz3;

import static org.jadios.codec.sz3.Sz3Codec.require;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.DataFormatException;

/**
 * The row-major floats or doubles of an SZ3 chunk while they are decoded. Later predictions build on earlier results, so
 * every step of the arithmetic must round as it did in the writer.
 */
final class Sz3Field {
    final int[] extents;
    final int[] strides;
    final int width;
    private final byte[] bytes;
    private final ByteBuffer elements;

    Sz3Field(int[] extents, int width) {
        this.extents = extents;
        this.width = width;
        strides = new int[extents.length];
        int count = 1;
        for (int d = extents.length - 1; d >= 0; d--) {
            strides[d] = count;
            count *= extents[d];
        }
        bytes = new byte[count * width];
        elements = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Reads the extents that begin a body, which must be the chunk's. */
    void checkExtents(ByteBuffer body) throws DataFormatException {
        for (int extent : extents) {
            require(body.getLong() == extent);
        }
    }

    /** Rounds to the type of the elements. */
    double round(double value) {
        return width == Float.BYTES ? (double) (float) value : value;
    }

    double get(int index) {
        return width == Float.BYTES ? (double) elements.getFloat(index * width) : elements.getDouble(index * width);
    }

    void set(int index, double value) {
        if (width == Float.BYTES) {
            elements.putFloat(index * width, (float) value);
        } else {
            elements.putDouble(index * width, value);
        }
    }

    /** Sets an element to the next of a buffer, bit for bit. */
    void setFrom(int index, ByteBuffer exact) {
        exact.get(bytes, index * width, width);
    }

    /** Moves an index by steps to the next one in a box, the last dimension first. Returns false after the last. */
    static boolean advance(int[] index, int[] first, int[] end, long step) {
        for (int d = index.length - 1; d >= 0; d--) {
            if (index[d] + step < end[d]) {
                index[d] += (int) step;
                return true;
            }
            index[d] = first[d];
        }
        return false;
    }

    byte[] toBytes() {
        return bytes;
    }
}
