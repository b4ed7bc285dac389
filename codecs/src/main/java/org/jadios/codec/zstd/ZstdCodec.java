package org.jadios.codec.zstd;

import java.util.Arrays;
import java.util.zip.DataFormatException;
import org.jadios.codec.FilterEncoder;
import org.jadios.codec.compressor.Workspace;

/**
 * Reads and writes HDF5's Zstandard filter, as hdf5plugin and netCDF do. A chunk is one zstd frame, and the parameter is
 * zstd's level. (In BP5 the operation named {@code zstd} is written by the Blosc codec.)
 */
public final class ZstdCodec implements FilterEncoder {
    /** The number that The HDF Group registered for the filter. */
    public static final int FILTER = 32015;

    @Override
    public String name() {
        return "zstd";
    }

    @Override
    public int hdf5FilterId() {
        return FILTER;
    }

    @Override
    public byte[] decodeChunk(byte[] stored, long[] parameters, int maxSize) throws DataFormatException {
        byte[] plain = new byte[maxSize];
        try (Workspace work = Workspace.take()) {
            int size = work.zstd().decompress(stored, 0, stored.length, plain, 0, maxSize);
            return size == maxSize ? plain : Arrays.copyOf(plain, size);
        }
    }

    @Override
    public byte[] encodeChunk(byte[] plain, long[] parameters) {
        int level = parameters.length > 0 ? (int) parameters[0] : 1;
        try (Workspace work = Workspace.take()) {
            int room = Workspace.bound(plain.length);
            byte[] stored = work.stored.array(room);
            return Arrays.copyOf(stored, work.zstd().compress(level, plain, 0, plain.length, stored, 0, room));
        }
    }
}
