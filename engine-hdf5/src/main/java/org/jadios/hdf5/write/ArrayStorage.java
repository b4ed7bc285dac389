package org.jadios.hdf5.write;

import org.jadios.core.engine.RankMessage;
import org.jadios.hdf5.encode.Deflation;
import org.jspecify.annotations.Nullable;

/**
 * How the dataset of one array is to be stored, which rank 0 decides for all ranks.
 *
 * @param deflation null unless the chunks are compressed
 * @param chunkShape null unless the layout prescribes chunks. They must be contiguous in row-major order.
 * @param checksums whether to compute checksums
 */
@SuppressWarnings("ArrayRecordComponent")
record ArrayStorage(@Nullable Deflation deflation, long @Nullable [] chunkShape, boolean checksums) {
    void writeTo(RankMessage.Out message) {
        writeDeflation(message, deflation);
        message.putBoolean(chunkShape != null);
        if (chunkShape != null) {
            message.putLongs(chunkShape);
        }
        message.putBoolean(checksums);
    }

    static ArrayStorage readFrom(RankMessage.In message) {
        return new ArrayStorage(
                readDeflation(message), message.getBoolean() ? message.getLongs() : null, message.getBoolean());
    }

    static void writeDeflation(RankMessage.Out message, @Nullable Deflation deflation) {
        message.putBoolean(deflation != null);
        if (deflation != null) {
            message.putInt(deflation.level()).putBoolean(deflation.shuffle());
        }
    }

    static @Nullable Deflation readDeflation(RankMessage.In message) {
        return message.getBoolean() ? new Deflation(message.getInt(), message.getBoolean()) : null;
    }
}
