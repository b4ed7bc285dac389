package org.jadios.codec.zstd;

import java.util.Arrays;
import java.util.zip.DataFormatException;
import org.jadios.codec.FilterCodec;
import org.jadios.codec.compressor.Workspace;

/**
 * Reads HDF5's Zstandard filter, as hdf5plugin and netCDF write it. A chunk is one zstd frame. (The operation named
 * {@code zstd} is written by the Blosc codec.)
 */
public final class ZstdCodec implements FilterCodec {
    @Override
    public String name() {
        return "zstd";
    }

    @Override
    public int hdf5FilterId() {
        return 32015;
    }

    @Override
    public byte[] decodeChunk(byte[] stored, long[] parameters, int maxSize) throws DataFormatException {
        byte[] plain = new byte[maxSize];
        try (Workspace work = Workspace.take()) {
            int size = work.zstd().decompress(stored, 0, stored.length, plain, 0, maxSize);
            return size == maxSize ? plain : Arrays.copyOf(plain, size);
        }
    }
}
