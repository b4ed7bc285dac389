package org.jadios.codec.blosc;

import org.jadios.codec.FilterCodec;
import org.jadios.codec.Payload;

/** Reads HDF5's Blosc2 filter, as hdf5plugin and PyTables write it. An HDF5 chunk is one {@link Blosc2Frame}. */
public final class Blosc2Codec implements FilterCodec {
    /** The number that The HDF Group registered. */
    public static final int FILTER = 32026;

    @Override
    public String name() {
        return "blosc2";
    }

    @Override
    public int hdf5FilterId() {
        return FILTER;
    }

    @Override
    public byte[] decodeChunk(byte[] stored, long[] parameters, int maxSize) {
        return new Blosc2Frame(Payload.of(name(), stored)).decode(maxSize);
    }
}
