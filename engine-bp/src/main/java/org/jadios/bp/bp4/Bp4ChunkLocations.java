package org.jadios.bp.bp4;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;
import org.jadios.DataType;
import org.jadios.core.engine.ChunkLocations;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.kernel.ElementArray;
import org.jspecify.annotations.Nullable;

/**
 * Where each block of one BP4 or BP3 array lies in the data files, and what is needed to decode it. The arrays have one entry
 * for each block.
 *
 * @param subfiles the number of the data file
 * @param positions the offset of the block's bytes in that file
 * @param recordPositions the offset of the record that ends with those bytes
 * @param operators null for a block that is not compressed
 * @param run tells whether the step is still stored; null in BP3
 */
@SuppressWarnings("ArrayRecordComponent")
record Bp4ChunkLocations(
        long[] subfiles,
        long[] positions,
        long[] recordPositions,
        @Nullable StoredOperator[] operators,
        ProducerInfo producer,
        boolean columnMajor,
        @Nullable Bp4RunMark run)
        implements ChunkLocations {
    /** The operator that compressed a block, with the metadata that the index holds for it. */
    record StoredOperator(String name, byte[] metadata) {}

    /** Returns the locations of that many blocks, for {@link #set} to fill in. */
    static Bp4ChunkLocations allocate(
            int blocks, ProducerInfo producer, boolean columnMajor, @Nullable Bp4RunMark run) {
        return new Bp4ChunkLocations(
                new long[blocks],
                new long[blocks],
                new long[blocks],
                new StoredOperator[blocks],
                producer,
                columnMajor,
                run);
    }

    /** Takes a block's location from its characteristics, while the array is being decoded. */
    void set(int block, Characteristics set) {
        subfiles[block] = set.file;
        positions[block] = set.position;
        recordPositions[block] = set.recordPosition;
        if (set.operator != null && set.operatorMetadata != null) {
            operators[block] =
                    new StoredOperator(set.operator, ElementArray.decode(DataType.INT8, set.operatorMetadata));
        }
    }

    /** Returns whether any block has an operator. */
    boolean isCompressed() {
        return Arrays.stream(operators).anyMatch(Objects::nonNull);
    }

    /** Returns an operator's metadata in the writer's byte order. */
    ByteBuffer metadataOf(StoredOperator operator) {
        return ByteBuffer.wrap(operator.metadata).order(producer.order());
    }

    @Override
    public long weight() {
        long weight = 0;
        for (StoredOperator operator : operators) {
            weight += operator == null ? 0 : 96 + operator.metadata.length;
        }
        return weight;
    }

    @Override
    public ChunkLocations ofBlocks(int[] blocks) {
        @Nullable StoredOperator[] picked = new StoredOperator[blocks.length];
        for (int i = 0; i < blocks.length; i++) {
            picked[i] = operators[blocks[i]];
        }
        return new Bp4ChunkLocations(
                ChunkLocations.pick(subfiles, blocks),
                ChunkLocations.pick(positions, blocks),
                ChunkLocations.pick(recordPositions, blocks),
                picked,
                producer,
                columnMajor,
                run);
    }

    @Override
    public void writeTo(RankMessage.Out message) {
        message.putLongs(subfiles).putLongs(positions).putLongs(recordPositions);
        for (StoredOperator operator : operators) {
            message.putBoolean(operator != null);
            if (operator != null) {
                message.putString(operator.name).putBytes(operator.metadata);
            }
        }
        message.putInt(producer.format()).putBoolean(producer.order().equals(ByteOrder.BIG_ENDIAN));
        message.putString(producer.producer())
                .putInt(producer.minorVersion())
                .putBoolean(columnMajor)
                .putBoolean(run != null);
        if (run != null) {
            message.putLong(run.position()).putLong(run.end()).putLong(run.time());
            message.putLong(run.variablesEnd()).putLong(run.digest());
        }
    }

    /** Takes from a message what {@link #writeTo} added. */
    static Bp4ChunkLocations readFrom(RankMessage.In message) {
        long[] subfiles = message.getLongs();
        long[] positions = message.getLongs();
        long[] recordPositions = message.getLongs();
        @Nullable StoredOperator[] operators = new StoredOperator[subfiles.length];
        for (int block = 0; block < operators.length; block++) {
            operators[block] =
                    message.getBoolean() ? new StoredOperator(message.getString(), message.getBytes()) : null;
        }
        ProducerInfo producer = new ProducerInfo(
                message.getInt(),
                message.getBoolean() ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN,
                message.getString(),
                message.getInt());
        return new Bp4ChunkLocations(
                subfiles,
                positions,
                recordPositions,
                operators,
                producer,
                message.getBoolean(),
                message.getBoolean()
                        ? new Bp4RunMark(
                                message.getLong(),
                                message.getLong(),
                                message.getLong(),
                                message.getLong(),
                                message.getLong())
                        : null);
    }
}
