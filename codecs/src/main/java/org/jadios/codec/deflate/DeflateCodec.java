package org.jadios.codec.deflate;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.DataFormatException;
import org.jadios.codec.FilterEncoder;
import org.jadios.codec.compressor.Workspace;

/** Reads and writes HDF5's deflate filter, which h5py calls gzip. A chunk is one zlib stream, and the parameter is zlib's level. */
public final class DeflateCodec implements FilterEncoder {
    /** The number that The HDF Group registered for the filter. */
    public static final int FILTER = 1;

    /** No deflate stream expands by more than this factor. */
    private static final int MAX_RATIO = 1032;

    @Override
    public String name() {
        return "deflate";
    }

    @Override
    public int hdf5FilterId() {
        return FILTER;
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

    @Override
    public byte[] encodeChunk(byte[] plain, long[] parameters) {
        int level = parameters.length > 0 && parameters[0] >= 0 && parameters[0] <= 9 ? (int) parameters[0] : 1;
        try (Workspace work = Workspace.take()) {
            int room = Workspace.bound(plain.length);
            byte[] stored = work.stored.array(room);
            ByteBuffer into = ByteBuffer.wrap(stored, 0, room);
            if (!work.zlib().deflate(level, plain, 0, plain.length, into)) {
                throw new IllegalStateException("A chunk of " + plain.length + " bytes deflates to more than " + room);
            }
            return Arrays.copyOf(stored, into.position());
        }
    }
}
