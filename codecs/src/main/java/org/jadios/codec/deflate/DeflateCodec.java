package org.jadios.codec.deflate;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.DataFormatException;
import org.jadios.codec.FilterCodec;
import org.jadios.codec.compressor.Workspace;
import org.jadios.codec.shuffle.Shuffles;

/** Reads and writes HDF5's deflate filter, which h5py calls gzip. A chunk is one zlib stream. */
public final class DeflateCodec implements FilterCodec {
    /** No deflate stream expands by more than this factor. */
    private static final int MAX_RATIO = 1032;

    @Override
    public String name() {
        return "deflate";
    }

    @Override
    public int hdf5FilterId() {
        return 1;
    }

    @Override
    public byte[] decodeChunk(byte[] stored, long[] parameters, int maxSize) throws DataFormatException {
        byte[] plain = new byte[(int) Math.min(maxSize, (long) MAX_RATIO * stored.length)];
        try (Workspace work = Workspace.take()) {
            int size = work.zlib().inflate(stored, 0, stored.length, plain, 0, plain.length);
            if (size < 0) {
                throw new DataFormatException("the stream does not end where it should");
            }
            return size == plain.length ? plain : Arrays.copyOf(plain, size);
        }
    }

    /**
     * Appends a compressed chunk to a buffer, which must have room for a little more than the plain bytes.
     *
     * @param plain the chunk, from index 0 to the limit
     * @param shuffle whether to apply HDF5's shuffle filter first
     */
    public static void encodeChunk(ByteBuffer plain, int elementSize, int level, boolean shuffle, ByteBuffer into) {
        int length = plain.limit();
        try (Workspace work = Workspace.take()) {
            byte[] bytes = work.plain.array(length);
            plain.get(0, bytes, 0, length);
            if (shuffle) {
                byte[] shuffled = work.filtered.array(length);
                Shuffles.shuffle(bytes, shuffled, length, elementSize);
                bytes = shuffled;
            }
            if (!work.zlib().deflate(level, bytes, 0, length, into)) {
                throw new IllegalArgumentException(
                        "The buffer has no room for a deflated chunk of " + length + " bytes");
            }
        }
    }
}
