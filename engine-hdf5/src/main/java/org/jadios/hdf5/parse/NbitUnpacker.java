package org.jadios.hdf5.parse;

import java.util.zip.DataFormatException;

/**
 * Undoes HDF5's n-bit filter, which keeps only the significant bits of each number, in one stream with the high bits first.
 * Its parameters are their own count, whether the chunk was left as it is, the number of elements, and then their type:
 *
 * <pre>
 * 1, size, big-endian, precision, offset    a number
 * 2, size, a type                           an array
 * 3, size, count, and for each member its offset and type
 * 4, size                                   anything else, which is stored whole
 * </pre>
 */
final class NbitUnpacker {
    private static final int FIRST_TYPE = 3;
    private static final int NUMBER = 1;
    private static final int ARRAY = 2;
    private static final int COMPOUND = 3;
    private static final int WHOLE = 4;
    private static final int DEEPEST = 32;

    private final byte[] stream;
    private final long[] parameters;
    private final byte[] plain;
    private long bit;

    private NbitUnpacker(byte[] stream, long[] parameters, byte[] plain) {
        this.stream = stream;
        this.parameters = parameters;
        this.plain = plain;
    }

    static byte[] unpack(byte[] stored, long[] parameters, int limit) throws DataFormatException {
        require(parameters.length > 1);
        if (parameters[1] != 0) {
            return stored;
        }
        require(parameters.length > FIRST_TYPE + 1);
        long size = parameters[FIRST_TYPE + 1];
        require(size > 0 && parameters[2] >= 0 && parameters[2] * size <= limit);
        NbitUnpacker unpacker = new NbitUnpacker(stored, parameters, new byte[(int) (parameters[2] * size)]);
        for (int at = 0; at < unpacker.plain.length; at += (int) size) {
            unpacker.value(FIRST_TYPE, at, size, 0);
        }
        return unpacker.plain;
    }

    /** Unpacks a value into at most {@code room} bytes, and returns the index of the parameter after its type. */
    private int value(int type, int at, long room, int depth) throws DataFormatException {
        int size = parameter(type + 1);
        require(size > 0 && size <= room && depth < DEEPEST);
        int next = type + 2;
        switch (parameter(type)) {
            case NUMBER -> {
                number(at, size, parameter(next) != 0, parameter(next + 1), parameter(next + 2));
                next += 3;
            }
            case ARRAY -> {
                int base = next;
                for (int done = 0; done < size; done += parameter(base + 1)) {
                    next = value(base, at + done, size - done, depth + 1);
                }
            }
            case COMPOUND -> {
                for (int left = parameter(next++); left > 0; left--) {
                    int offset = parameter(next);
                    next = value(next + 1, at + offset, size - offset, depth + 1);
                }
            }
            case WHOLE -> number(at, size, true, 8L * size, 0);
            default -> require(false);
        }
        return next;
    }

    private void number(int at, int size, boolean bigEndian, long precision, int offset) throws DataFormatException {
        require(precision > 0 && precision + offset <= 8L * size);
        if (bit + precision > 8L * stream.length) {
            throw new DataFormatException("its n-bit data ends early");
        }
        for (long top = precision + offset; top > offset; ) {
            int place = (int) ((top - 1) / 8);
            int count = (int) (top - Math.max(offset, 8L * place));
            top -= count;
            int first = (int) (bit / 8);
            int pair = (stream[first] & 0xff) << 8 | (first + 1 < stream.length ? stream[first + 1] & 0xff : 0);
            int bits = pair >> (16 - bit % 8 - count) & ((1 << count) - 1);
            plain[at + (bigEndian ? size - 1 - place : place)] = (byte) (bits << (top % 8));
            bit += count;
        }
    }

    private int parameter(int index) throws DataFormatException {
        require(index < parameters.length && (int) parameters[index] >= 0);
        return (int) parameters[index];
    }

    private static void require(boolean fits) throws DataFormatException {
        if (!fits) {
            throw new DataFormatException("its n-bit filter was made for other chunks");
        }
    }
}
