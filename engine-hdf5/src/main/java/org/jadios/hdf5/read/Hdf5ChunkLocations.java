package org.jadios.hdf5.read;

import org.jadios.core.engine.ChunkLocations;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.engine.StoredVariable;
import org.jadios.hdf5.parse.DataLayout;

/**
 * Where the elements of one array lie in an HDF5 file.
 *
 * @param array the dataset that holds them
 * @param blockOffsets for a local array, the index of each block's first element in the flat dataset, and then the number of
 *     all elements. Otherwise empty.
 */
@SuppressWarnings("ArrayRecordComponent")
record Hdf5ChunkLocations(StoredArray array, long[] blockOffsets) implements ChunkLocations {
    /** Returns the locations of an array that this engine decoded. */
    static Hdf5ChunkLocations of(StoredVariable variable) {
        return (Hdf5ChunkLocations) variable.chunks().locations();
    }

    /** Takes from a message what {@link #writeTo} added. */
    static Hdf5ChunkLocations readFrom(RankMessage.In message) {
        return new Hdf5ChunkLocations(StoredArray.readFrom(message), message.getLongs());
    }

    @Override
    public long weight() {
        long[] checksums = array.checks().checksums();
        long chunks = array.location() instanceof DataLayout.Chunked chunked ? chunked.numbers().length : 0;
        return Long.BYTES * (4 * chunks + (checksums == null ? 0 : checksums.length));
    }

    @Override
    public void writeTo(RankMessage.Out message) {
        array.writeTo(message);
        message.putLongs(blockOffsets);
    }
}
