package org.jadios.hdf5.read;

import java.util.Arrays;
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
    public ChunkLocations ofBlocks(int[] blocks) {
        long[] offsets = Arrays.copyOf(ChunkLocations.pick(blockOffsets, blocks), blocks.length + 1);
        offsets[blocks.length] = blocks.length == 0 ? 0 : blockOffsets[blocks[blocks.length - 1] + 1];
        return new Hdf5ChunkLocations(array, offsets);
    }

    @Override
    public ChunkLocations ofChunks(long[] chunks) {
        if (!(array.location() instanceof DataLayout.Chunked all)) {
            return this;
        }
        int[] kept = Arrays.stream(chunks)
                .mapToInt(number -> Arrays.binarySearch(all.numbers(), number))
                .filter(index -> index >= 0)
                .toArray();
        long[] places = new long[3 * kept.length];
        Arrays.setAll(places, i -> all.places()[3 * kept[i / 3] + i % 3]);
        StoredArray.Checks checks = array.checks();
        long[] checksums = checks.checksums();
        return new Hdf5ChunkLocations(
                new StoredArray(
                        array.path(),
                        array.route(),
                        array.size(),
                        array.order(),
                        array.conversion(),
                        array.extents(),
                        array.filters(),
                        new DataLayout.Chunked(
                                all.chunkShape(),
                                all.filters(),
                                all.fill(),
                                ChunkLocations.pick(all.numbers(), kept),
                                places),
                        new StoredArray.Checks(
                                checksums == null ? null : ChunkLocations.pick(checksums, kept),
                                checks.checksumsAt(),
                                checks.nonceAt(),
                                checks.nonce())),
                blockOffsets);
    }

    @Override
    public void writeTo(RankMessage.Out message) {
        array.writeTo(message);
        message.putLongs(blockOffsets);
    }
}
