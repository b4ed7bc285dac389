package org.jadios.hdf5.write;

import org.jadios.core.engine.RankMessage;
import org.jadios.hdf5.encode.ChunkCompression;
import org.jspecify.annotations.Nullable;

/**
 * How the dataset of one array is to be stored, which rank 0 decides for all ranks.
 *
 * @param compression null unless the chunks are compressed
 * @param chunkShape null unless the layout prescribes chunks. They must be contiguous in row-major order.
 * @param checksums whether to compute checksums
 */
@SuppressWarnings("ArrayRecordComponent")
record ArrayStorage(@Nullable ChunkCompression compression, long @Nullable [] chunkShape, boolean checksums) {
    void writeTo(RankMessage.Out message) {
        ChunkCompression.write(message, compression);
        message.putBoolean(chunkShape != null);
        if (chunkShape != null) {
            message.putLongs(chunkShape);
        }
        message.putBoolean(checksums);
    }

    static ArrayStorage readFrom(RankMessage.In message) {
        return new ArrayStorage(
                ChunkCompression.read(message), message.getBoolean() ? message.getLongs() : null, message.getBoolean());
    }
}
