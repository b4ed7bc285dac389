package org.jadios.codec;

import org.jspecify.annotations.Nullable;

/**
 * A filter that the HDF5 engine can also write. All its settings are in the parameters that a dataset stores with it, so a
 * dataset is continued the way it was begun.
 */
public interface FilterEncoder extends FilterCodec {
    /** Returns the parameters that an {@link Encoder} gave, with whatever they must say of the shape of a chunk. */
    default long[] parametersFor(long[] parameters, long[] chunkShape) {
        return parameters;
    }

    /** Returns the shape of chunks that suits the filter, given the usual one. Both are contiguous in row-major order. */
    default long[] chunkShape(long[] extents, long[] usual, int elementSize) {
        return usual;
    }

    /** Returns whether a chunk may decode to other values than were encoded. */
    default boolean isLossy() {
        return false;
    }

    /** Encodes one chunk, or returns null if it is to be stored as it is. */
    byte @Nullable [] encodeChunk(byte[] plain, long[] parameters);
}
