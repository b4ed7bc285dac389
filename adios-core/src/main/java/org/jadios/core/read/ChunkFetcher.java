package org.jadios.core.read;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jadios.core.kernel.BoxWalk;
import org.jadios.core.kernel.ElementArray;
import org.jadios.storage.BufferPool;
import org.jadios.storage.MemoryBudget;
import org.jadios.storage.StoredBytes;
import org.jadios.storage.Workers;

/**
 * Reads boxes of stored chunks into the user's memory. It splits each box into byte ranges, and fetches those on
 * several threads.
 *
 * <p>A range is at most one piece, so that it is still in the processor's cache when it is copied out. It includes gaps
 * that cost less to read than to skip, and begins and ends on the chunk's read alignment. Used by one thread.
 */
final class ChunkFetcher {

    private static final int LARGEST_ALIGNMENT = 8 << 20;
    private static final int MOST_PIECES = 4096;
    private static final long MOST_WEIGHT = MemoryBudget.READS_IN_FLIGHT.bytes();

    /** Fewer bytes than this are read by the calling thread, which is done before a sleeping worker would wake. */
    private static final int WORTH_SHARING = 128 * 1024;

    private final Workers workers;
    private final long mergeGap;
    private final List<Piece> pieces = new ArrayList<>();
    private long bytes;
    private long weight;
    private volatile boolean failed;

    /**
     * A box to copy from a chunk into the user's memory.
     *
     * @param chunkSize the number of bytes of the chunk, decompressed
     * @param context adds the variable and step to a failure
     */
    record Transfer(
            StoredBytes chunk,
            long chunkSize,
            BoxWalk walk,
            ElementArray target,
            UnaryOperator<RuntimeException> context) {}

    /**
     * Elements {@code from} to {@code to - 1} of a transfer, which lie in {@code length} bytes at {@code offset} of its
     * chunk.
     */
    private record Piece(Transfer transfer, long from, long to, long offset, int length) {}

    /** The merge gap is the most bytes that are cheaper to read than to skip with a second request. */
    ChunkFetcher(Workers workers, long mergeGap) {
        this.mergeGap = mergeGap;
        this.workers = workers;
    }

    /** Returns how many bytes of a chunk to read at a time: a multiple of its read alignment, unless that is huge. */
    static int pieceSizeOf(StoredBytes chunk) {
        int alignment = alignmentOf(chunk);
        return Math.max(alignment, BufferPool.PIECE / alignment * alignment);
    }

    private static int alignmentOf(StoredBytes chunk) {
        return chunk.readAlignment() <= LARGEST_ALIGNMENT ? Math.max(1, chunk.readAlignment()) : 1;
    }

    /** Queues a transfer, which is complete after the next {@link #finish}. */
    void add(Transfer transfer) {
        BoxWalk walk = transfer.walk;
        int size = transfer.target.elementSize();
        int alignment = alignmentOf(transfer.chunk);
        int pieceSize = pieceSizeOf(transfer.chunk);
        long group = walk.groupWithin(Math.max(1, Math.max(mergeGap, alignment) / size));
        for (long from = 0, to; from < walk.total(); from = to) {
            long offset = walk.sourceOf(from) * size / alignment * alignment;
            long fitting = Math.max(from + 1, walk.countBefore((offset + pieceSize) / size));
            to = Math.min(fitting, (from / group + 1) * group);
            long end = (walk.sourceOf(to - 1) + 1) * size;
            end = Math.min(transfer.chunkSize, end + Math.floorMod(-end, alignment));
            pieces.add(new Piece(transfer, from, to, offset, Math.toIntExact(end - offset)));
            bytes += end - offset;
            if (pieces.size() == MOST_PIECES) {
                finish();
            }
        }
        weight += transfer.chunk.weight();
        if (weight > MOST_WEIGHT) {
            finish();
        }
    }

    /** Completes all queued transfers. */
    void finish() {
        (bytes < WORTH_SHARING ? Workers.NONE : workers).forEach(pieces.size(), i -> fetch(pieces.get((int) i)));
        pieces.clear();
        bytes = 0;
        weight = 0;
    }

    /** Returns whether a transfer has failed. Its exception already names that transfer's variable and step. */
    boolean hasFailed() {
        return failed;
    }

    private void fetch(Piece piece) {
        Transfer transfer = piece.transfer;
        ElementArray target = transfer.target;
        int size = target.elementSize();
        try {
            withPiece(
                    transfer.chunk,
                    piece.offset,
                    piece.length,
                    bytes -> transfer.walk.forEach(
                            piece.from,
                            piece.to,
                            (source, index, length) ->
                                    target.copyIn(bytes, (int) (source * size - piece.offset), (int) index, length)));
        } catch (RuntimeException e) {
            failed = true;
            throw transfer.context.apply(e);
        }
    }

    /**
     * Reads a range of a chunk and passes it, in the chunk's byte order, in a buffer that is valid only during the
     * call.
     */
    static void withPiece(StoredBytes chunk, long offset, int length, Consumer<ByteBuffer> use) {
        ByteBuffer pooled = BufferPool.take();
        try {
            ByteBuffer buffer = length <= pooled.limit() ? pooled : ByteBuffer.allocate(length);
            chunk.read(offset, buffer.limit(length));
            use.accept(buffer.flip().order(chunk.order()));
        } finally {
            BufferPool.give(pooled);
        }
    }
}
