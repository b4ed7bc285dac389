package org.jadios.sst.read;

import org.jadios.bp.bp5.record.Bp5ChunkLocations;
import org.jadios.core.engine.ChunkLocations;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.engine.StoredVariable;

/** Where the blocks of one array lie in the memory of the writing ranks: the step, and for each block a rank and an offset. */
record SstChunkLocations(long step, Bp5ChunkLocations blocks) implements ChunkLocations {
    static SstChunkLocations of(StoredVariable variable) {
        return (SstChunkLocations) variable.chunks().locations();
    }

    static SstChunkLocations readFrom(RankMessage.In message) {
        return new SstChunkLocations(message.getLong(), Bp5ChunkLocations.readFrom(message));
    }

    @Override
    public void writeTo(RankMessage.Out message) {
        blocks.writeTo(message.putLong(step));
    }
}
