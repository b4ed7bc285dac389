package org.jadios.hdf5.parse;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.LongUnaryOperator;
import java.util.zip.DataFormatException;
import org.jadios.core.kernel.ElementArray;

/**
 * Undoes HDF5's scale-offset filter, which keeps only the bits by which each number exceeds the smallest, in one stream with the high bits first.
 *
 * <pre>
 * parameter      0     1             2         3         4     5          6           7         8, 9
 *                kind  scale factor  elements  1: real   size  signed     big-endian  has fill  fill value
 *
 * chunk = u32 bits per element, u8 size of the minimum, the minimum in 16 bytes, the stream
 * </pre>
 */
final class ScaleOffsetUnpacker {
    private static final int SCALED_HEADER = 21;

    private ScaleOffsetUnpacker() {}

    static byte[] unpack(byte[] stored, long[] parameters, int limit) throws DataFormatException {
        long size = parameters[4];
        boolean real = parameters[3] == 1;
        if (!real && parameters[1] == 8 * size) {
            return stored;
        }
        ByteBuffer plain = newChunk(parameters, limit, parameters[6]);
        ByteBuffer stream = ElementArray.littleEndian(stored);
        int bits = stream.getInt(0);
        long minimum = stream.getLong(5);
        stream.position(SCALED_HEADER);
        if (bits == 8 * size) {
            return unpack(stream, bits, value -> Long.reverseBytes(value) >>> -bits, size, plain);
        }
        double scale = Math.pow(10, (int) parameters[1]);
        LongUnaryOperator restore;
        if (!real) {
            restore = value -> value + minimum;
        } else if (size == Float.BYTES) {
            restore = value -> Float.floatToRawIntBits(value / (float) scale + Float.intBitsToFloat((int) minimum));
        } else {
            restore = value -> Double.doubleToRawLongBits(value / scale + Double.longBitsToDouble(minimum));
        }
        long fill = (parameters[9] << 32) | (parameters[8] & 0xffff_ffffL);
        long filled = parameters[7] == 1 ? (1L << bits) - 1 : -1;
        return unpack(stream, bits, value -> value == filled ? fill : restore.applyAsLong(value), size, plain);
    }

    private static ByteBuffer newChunk(long[] parameters, int limit, long bigEndian) throws DataFormatException {
        long size = parameters[4];
        if (size < 1 || size > Long.BYTES || parameters[2] < 0 || parameters[2] * size > limit) {
            throw new DataFormatException("its filter was made for other chunks");
        }
        return ByteBuffer.allocate((int) (parameters[2] * size))
                .order(bigEndian == 0 ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
    }

    @SuppressWarnings("ByteBufferBackingArray")
    private static byte[] unpack(ByteBuffer stream, long bits, LongUnaryOperator restore, long size, ByteBuffer plain)
            throws DataFormatException {
        if (bits < 0 || bits > 8 * size || plain.limit() / size * bits > 8L * stream.remaining()) {
            throw new DataFormatException("it cannot hold " + bits + " bits for each element");
        }
        boolean little = plain.order().equals(ByteOrder.LITTLE_ENDIAN);
        int current = 0;
        int unused = 0;
        while (plain.hasRemaining()) {
            long value = 0;
            for (int wanted = (int) bits; wanted > 0; ) {
                if (unused == 0) {
                    current = stream.get();
                    unused = 8;
                }
                int taken = Math.min(wanted, unused);
                unused -= taken;
                wanted -= taken;
                value = (value << taken) | ((current >> unused) & ((1 << taken) - 1));
            }
            value = restore.applyAsLong(value);
            for (int i = 0; i < size; i++) {
                plain.put((byte) (value >> (8 * (little ? i : size - 1 - i))));
            }
        }
        return plain.array();
    }
}
