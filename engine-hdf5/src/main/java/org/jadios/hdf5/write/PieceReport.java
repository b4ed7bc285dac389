package org.jadios.hdf5.write;

import org.jadios.DataType;
import org.jadios.core.engine.BlockTable;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.kernel.ElementArray;

/**
 * What one rank tells rank 0 about one array after writing its pieces.
 *
 * @param minMax those of the rank's blocks, in the form of {@link BlockTable#minMax}
 * @param flags those of the same blocks, in the form of {@link BlockTable#flags}
 * @param readBack for a lossy array, {@link LossyChunks#report}; otherwise none
 * @param pieces the numbers of the pieces that the rank owns, rising
 * @param checksums for each of those, one per chunk or {@link PieceWriter#PAGES_PER_PIECE}; or none
 * @param offsets for packed chunks, where each lies among all that the rank packed in this step; otherwise none
 * @param lengths for packed chunks, the stored bytes of each; otherwise none
 * @param skipped for packed chunks, a bit for each filter that was not applied; otherwise none
 */
@SuppressWarnings("ArrayRecordComponent")
record PieceReport(
        byte[] minMax,
        byte[] flags,
        byte[] readBack,
        long[] pieces,
        long[] checksums,
        long[] offsets,
        int[] lengths,
        int[] skipped) {
    void writeTo(RankMessage.Out message) {
        message.putBytes(minMax)
                .putBytes(flags)
                .putBytes(readBack)
                .putLongs(pieces)
                .putLongs(checksums);
        message.putLongs(offsets).putBytes(ElementArray.encode(DataType.INT32, lengths));
        message.putBytes(ElementArray.encode(DataType.INT32, skipped));
    }

    static PieceReport readFrom(RankMessage.In message) {
        return new PieceReport(
                message.getBytes(),
                message.getBytes(),
                message.getBytes(),
                message.getLongs(),
                message.getLongs(),
                message.getLongs(),
                getInts(message),
                getInts(message));
    }

    private static int[] getInts(RankMessage.In message) {
        return ElementArray.decode(DataType.INT32, ElementArray.littleEndian(message.getBytes()));
    }
}
