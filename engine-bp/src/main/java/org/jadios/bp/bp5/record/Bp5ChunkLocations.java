package org.jadios.bp.bp5.record;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jadios.core.engine.ChunkLocations;
import org.jadios.core.engine.RankMessage;

/**
 * Where each block of one BP5 array lies in the data files, and what is needed to decode it. The arrays have one entry for
 * each block.
 *
 * @param subfiles the number of the data file
 * @param positions the offset in that file, or {@link MetaArrayLayout#NO_DATA}
 * @param compressedSizes the number of bytes that an operator made of the block, or {@link #PLAIN}
 * @param checksumKeys the key of the block's {@link PageChecksums}
 * @param header tells the writer's byte order, order of dimensions and release
 * @param sample tells whether the step of the last block is still stored
 */
@SuppressWarnings("ArrayRecordComponent")
public record Bp5ChunkLocations(
        long[] subfiles,
        long[] positions,
        long[] compressedSizes,
        long[] checksumKeys,
        IndexHeader header,
        MetadataSample sample)
        implements ChunkLocations {
    /** The compressed size of a block that has no operator. */
    public static final long PLAIN = -1;

    /** Takes from a message what {@link #writeTo} added. */
    public static Bp5ChunkLocations readFrom(RankMessage.In message) {
        return new Bp5ChunkLocations(
                message.getLongs(),
                message.getLongs(),
                message.getLongs(),
                message.getLongs(),
                new IndexHeader(message.getBytes()),
                new MetadataSample(message.getLong(), message.getInt(), message.getLong()));
    }

    @Override
    public void writeTo(RankMessage.Out message) {
        message.putLongs(subfiles).putLongs(positions).putLongs(compressedSizes).putLongs(checksumKeys);
        message.putBytes(header.bytes().array());
        message.putLong(sample.position()).putInt(sample.length()).putLong(sample.digest());
    }

    @Override
    public int endOfAlike(int block, int limit) {
        long subfile = subfiles[block];
        long key = checksumKeys[block];
        int end = block + 1;
        while (end < limit && subfiles[end] == subfile && checksumKeys[end] == key && compressedSizes[end] == PLAIN) {
            end++;
        }
        return end;
    }

    @Override
    public ChunkLocations ofBlocks(int[] blocks) {
        return new Bp5ChunkLocations(
                ChunkLocations.pick(subfiles, blocks),
                ChunkLocations.pick(positions, blocks),
                ChunkLocations.pick(compressedSizes, blocks),
                ChunkLocations.pick(checksumKeys, blocks),
                header,
                sample);
    }

    @Override
    public ChunkLocations join(List<ChunkLocations> parts) {
        return new Bp5ChunkLocations(
                join(parts, Bp5ChunkLocations::subfiles),
                join(parts, Bp5ChunkLocations::positions),
                join(parts, Bp5ChunkLocations::compressedSizes),
                join(parts, Bp5ChunkLocations::checksumKeys),
                header,
                ((Bp5ChunkLocations) parts.get(parts.size() - 1)).sample);
    }

    private static long[] join(List<ChunkLocations> parts, Function<Bp5ChunkLocations, long[]> column) {
        return parts.stream()
                .flatMapToLong(part -> Arrays.stream(column.apply((Bp5ChunkLocations) part)))
                .toArray();
    }
}
