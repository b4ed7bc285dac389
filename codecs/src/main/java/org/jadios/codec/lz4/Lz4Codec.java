package org.jadios.codec.lz4;

import java.nio.ByteBuffer;
import java.util.zip.DataFormatException;
import org.jadios.codec.FilterCodec;
import org.jadios.codec.compressor.Lz4;

/**
 * Reads HDF5's LZ4 filter. A chunk has big-endian numbers: its plain size as a u64, and the plain size of a sub-block as
 * a u32. Then each sub-block follows its stored size, a u32. One whose stored and plain sizes are equal is not compressed.
 */
public final class Lz4Codec implements FilterCodec {
    /** The number that The HDF Group registered. */
    public static final int FILTER = 32004;

    private static final int HEADER = 12;

    @Override
    public String name() {
        return "lz4";
    }

    @Override
    public int hdf5FilterId() {
        return FILTER;
    }

    @Override
    public byte[] decodeChunk(byte[] stored, long[] parameters, int maxSize) throws DataFormatException {
        ByteBuffer in = ByteBuffer.wrap(stored);
        long size = stored.length < HEADER ? -1 : in.getLong();
        long subBlock = size < 0 ? 0 : Integer.toUnsignedLong(in.getInt());
        if (size < 0 || size > maxSize || subBlock == 0) {
            throw new DataFormatException("its LZ4 header has impossible sizes");
        }
        byte[] plain = new byte[(int) size];
        for (int at = 0; at < size; ) {
            int length = (int) Math.min(subBlock, size - at);
            int storedLength = in.remaining() < Integer.BYTES ? -1 : in.getInt();
            if (storedLength < 0 || storedLength > in.remaining()) {
                throw new DataFormatException("its LZ4 data ends early");
            }
            if (storedLength == length) {
                System.arraycopy(stored, in.position(), plain, at, length);
            } else if (Lz4.decompress(stored, in.position(), storedLength, plain, at, length) != length) {
                throw new DataFormatException("an LZ4 sub-block does not hold its " + length + " bytes");
            }
            in.position(in.position() + storedLength);
            at += length;
        }
        return plain;
    }
}
