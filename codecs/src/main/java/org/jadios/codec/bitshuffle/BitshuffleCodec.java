package org.jadios.codec.bitshuffle;

import java.nio.ByteBuffer;
import java.util.zip.DataFormatException;
import org.jadios.UnsupportedException;
import org.jadios.codec.FilterCodec;
import org.jadios.codec.compressor.Lz4;
import org.jadios.codec.compressor.Workspace;
import org.jadios.codec.shuffle.Shuffles;

/**
 * Reads HDF5's bitshuffle filter, in which X-ray detectors write. It shuffles the bits of each sub-block of a chunk, and
 * may then compress it. The elements after the last whole group of eight end the chunk, unchanged.
 *
 * <pre>
 * parameter  0, 1     2             3                               4
 *            version  element size  elements of a sub-block, or 0   compressor: 0 none, 2 LZ4, 3 zstd
 * </pre>
 *
 * A compressed chunk has big-endian numbers: its plain size as a u64, and the plain size of a sub-block as a u32. Then
 * each sub-block follows its stored size, a u32.
 */
public final class BitshuffleCodec implements FilterCodec {
    /** The number that The HDF Group registered. */
    public static final int FILTER = 32008;

    private static final int NONE = 0;
    private static final int LZ4 = 2;
    private static final int ZSTD = 3;
    private static final int HEADER = 12;
    private static final int DEFAULT_SUB_BLOCK_BYTES = 8192;
    private static final int LEAST_DEFAULT_ELEMENTS = 128;

    @Override
    public String name() {
        return "bitshuffle";
    }

    @Override
    public int hdf5FilterId() {
        return FILTER;
    }

    @Override
    public byte[] decodeChunk(byte[] stored, long[] parameters, int maxSize) throws DataFormatException {
        long compressor = parameters.length > 4 ? parameters[4] : NONE;
        if (compressor != NONE && compressor != LZ4 && compressor != ZSTD) {
            throw new UnsupportedException(
                    "The bitshuffle filter uses compressor number " + compressor + ". jadios reads LZ4 and zstd");
        }
        int elementSize = parameters.length > 2 ? (int) parameters[2] : 0;
        if (elementSize < 1 || (compressor != NONE && stored.length < HEADER)) {
            throw new DataFormatException("its bitshuffle filter has no element size or no header");
        }
        ByteBuffer in = ByteBuffer.wrap(stored);
        long size = stored.length;
        long elements = parameters.length > 3 ? parameters[3] : 0;
        if (compressor != NONE) {
            size = in.getLong();
            elements = Integer.toUnsignedLong(in.getInt()) / elementSize;
        }
        if (elements == 0) {
            elements = Math.max(LEAST_DEFAULT_ELEMENTS, (DEFAULT_SUB_BLOCK_BYTES / elementSize) & -8);
        }
        if (size < 0 || size > maxSize || size % elementSize != 0 || elements < 0 || elements % 8 != 0) {
            throw new DataFormatException("its bitshuffle header has impossible sizes");
        }
        byte[] plain = new byte[(int) size];
        int shuffled = ((plain.length / elementSize) & -8) * elementSize;
        try (Workspace work = Workspace.take()) {
            for (int at = 0; at < shuffled; ) {
                int length = (int) Math.min(elements * elementSize, shuffled - at);
                byte[] bits = work.filtered.array(length);
                nextSubBlock(stored, in, compressor, bits, length, work);
                byte[] subBlock = work.plain.array(length);
                Shuffles.unshuffleBits(bits, work.spare.array(length), subBlock, length, elementSize);
                System.arraycopy(subBlock, 0, plain, at, length);
                at += length;
            }
        }
        if (in.remaining() < plain.length - shuffled) {
            throw endsEarly();
        }
        in.get(plain, shuffled, plain.length - shuffled);
        return plain;
    }

    private static void nextSubBlock(
            byte[] stored, ByteBuffer in, long compressor, byte[] into, int length, Workspace work)
            throws DataFormatException {
        if (compressor == NONE) {
            in.get(into, 0, length);
            return;
        }
        int storedLength = in.remaining() < Integer.BYTES ? -1 : in.getInt();
        if (storedLength < 0 || storedLength > in.remaining()) {
            throw endsEarly();
        }
        int decoded = compressor == LZ4
                ? Lz4.decompress(stored, in.position(), storedLength, into, 0, length)
                : work.zstd().decompress(stored, in.position(), storedLength, into, 0, length);
        if (decoded != length) {
            throw new DataFormatException("a bitshuffle sub-block does not hold its " + length + " bytes");
        }
        in.position(in.position() + storedLength);
    }

    private static DataFormatException endsEarly() {
        return new DataFormatException("its bitshuffle data ends early");
    }
}
