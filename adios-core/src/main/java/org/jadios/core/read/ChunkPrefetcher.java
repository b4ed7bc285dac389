package org.jadios.core.read;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.LongUnaryOperator;
import org.jadios.AdiosException;
import org.jadios.DamagedException;
import org.jadios.UnsupportedException;
import org.jadios.core.engine.StoredVariable;
import org.jadios.storage.StoredBytes;
import org.jadios.storage.Workers;

/**
 * Opens, many at a time, the compressed blocks that a get is about to plan. Each takes several requests for its headers, and
 * the planner would make them one after another. The storage's cache and the reader's keep what has come.
 */
final class ChunkPrefetcher {
    private static final int BLOCKS_AT_ONCE = 256;

    private final ChunkSource chunks;
    private final Workers workers;
    private final List<Block> blocks = new ArrayList<>();

    private record Block(StoredVariable variable, long step, int number) {}

    ChunkPrefetcher(ChunkSource chunks, int concurrentRequests) {
        this.chunks = chunks;
        workers = Workers.forRequests(concurrentRequests);
    }

    /**
     * Prepares some of a get's steps, and returns the index of the first that is left.
     *
     * @param steps gives the step of an index
     * @param resolver gives the selection in a step
     */
    long prepare(long from, long count, LongUnaryOperator steps, LongFunction<ResolvedSelection> resolver) {
        long next = from;
        try {
            while (next < count && next - from < BLOCKS_AT_ONCE && blocks.size() < BLOCKS_AT_ONCE) {
                long step = steps.applyAsLong(next++);
                ResolvedSelection resolved = resolver.apply(step);
                StoredVariable stored = resolved.layout().stored();
                if (!(stored.content() instanceof StoredVariable.Chunks content)
                        || !content.compressed()
                        || content.grid() != null) {
                    // An array is compressed in all steps or in none.
                    return count;
                }
                for (int block : resolved.blocks()) {
                    blocks.add(new Block(stored, step, block));
                }
            }
        } catch (AdiosException e) {
            // The planner comes to this step too, and reports it.
        }
        try {
            workers.forEach(blocks.size(), index -> open(blocks.get((int) index)));
        } finally {
            blocks.clear();
        }
        return next;
    }

    private void open(Block block) {
        try {
            StoredBytes unused = chunks.open(block.variable, block.step, block.number);
        } catch (DamagedException | UnsupportedException e) {
            // The planner reports it, with the right step, unless other blocks hide this one.
        }
    }

    /** Checks that blocks are stored in full, which takes a request for each file. */
    void checkStored(StoredVariable variable, int[] numbers) {
        workers.forEach(numbers.length, index -> chunks.checkStored(variable, numbers[(int) index]));
    }
}
