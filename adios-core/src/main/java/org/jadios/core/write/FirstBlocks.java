package org.jadios.core.write;

import java.util.Arrays;
import java.util.List;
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
        int length = 0;
        for (FirstBlocks one : ranks) {
            length = Math.addExact(length, one.counts.length);
        }
        int[] writers = new int[length / shape.length];
        long[] starts = new long[length];
        long[] counts = new long[length];
        int at = 0;
        for (FirstBlocks one : ranks) {
            Arrays.fill(writers, at / shape.length, (at + one.counts.length) / shape.length, one.rank);
            System.arraycopy(one.starts, 0, starts, at, one.starts.length);
            System.arraycopy(one.counts, 0, counts, at, one.counts.length);
            at += one.counts.length;
        }
        return MisplacedBlocks.find(shape, writers, starts, counts);
    }

    void writeTo(RankMessage.Out message) {
        message.putString(name).putInt(rank).putLongs(starts).putLongs(counts);
    }

    static FirstBlocks readFrom(RankMessage.In message) {
        return new FirstBlocks(message.getString(), message.getInt(), message.getLongs(), message.getLongs());
    }
}
