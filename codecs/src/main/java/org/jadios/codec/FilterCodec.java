package org.jadios.codec;

import java.util.zip.DataFormatException;
import org.jadios.storage.StoredBytes;

/** A codec that decodes the compressed chunks of HDF5 files. HDF5 calls such a codec a filter. */
public interface FilterCodec extends Codec {
    /** Returns the number that The HDF Group registered for the filter. */
    int hdf5FilterId();

    /**
     * Decodes one chunk.
     *
     * @param parameters the values that the dataset stores with the filter, which HDF5 calls client data
     * @param maxSize the most bytes that a sound chunk decodes to; allocate no more than that
     * @throws DataFormatException if the chunk is damaged
     */
    byte[] decodeChunk(byte[] stored, long[] parameters, int maxSize) throws DataFormatException;

    /** Returns whether a part of a chunk can be decoded without the rest, by {@link #openChunk}. */
    default boolean decodesInParts(long[] parameters) {
        return false;
    }

    /** Returns the little-endian elements of such a chunk, which are decoded as they are read. */
    default StoredBytes openChunk(Payload stored, long[] parameters, long size) {
        throw new UnsupportedOperationException(name());
    }
}
