package org.jadios.core.write;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.kernel.MisplacedBlocks;
import org.jspecify.annotations.Nullable;

/**
 * Where one rank put the blocks of a global array in the first step in which it put any. Rank 0 collects these once for
 * each array, to notice a forgotten offset.
 */
@SuppressWarnings("ArrayRecordComponent")
record FirstBlocks(String name, int rank, long[] starts, long[] counts) {
    static FirstBlocks of(PendingVariable variable, int rank) {
        int length = variable.blockCount() * variable.declaration().ndim();
        return new FirstBlocks(
                variable.declaration().name(),
                rank,
                Arrays.copyOf(variable.starts(), length),
                Arrays.copyOf(variable.counts(), length));
    }

    /** Examines all ranks' blocks of one array. */
    static @Nullable MisplacedBlocks misplaced(long[] shape, List<FirstBlocks> ranks) {
        return MisplacedBlocks.find(
                shape,
                ranks.stream()
                        .flatMapToInt(one -> IntStream.generate(one::rank).limit(one.counts.length / shape.length))
                        .toArray(),
                ranks.stream().flatMapToLong(one -> Arrays.stream(one.starts)).toArray(),
                ranks.stream().flatMapToLong(one -> Arrays.stream(one.counts)).toArray());
    }

    void writeTo(RankMessage.Out message) {
        message.putString(name).putInt(rank).putLongs(starts).putLongs(counts);
    }

    static FirstBlocks readFrom(RankMessage.In message) {
        return new FirstBlocks(message.getString(), message.getInt(), message.getLongs(), message.getLongs());
    }
}
