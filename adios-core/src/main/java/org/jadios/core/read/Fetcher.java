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
 * Turns boxes of stored units into byte ranges, and fetches those on several threads straight into the caller's memory.
 *
 * <p>A range, or <em>window</em>, is at most one piece, so that it is still in the cache when it is copied out. It spans
 * gaps that cost less to read than to skip, and ends on the unit's granules. Used by one thread.
 */
final class Fetcher {
    /** Reading this much costs about as much as the system calls that skipping it would add. */
    private static final int CHEAP_GAP = 16 * 1024;

    private static final int LARGEST_GRANULE = 8 << 20;
    private static final int MOST_WINDOWS = 4096;
    private static final long MOST_WEIGHT = MemoryBudget.READS_IN_FLIGHT.bytes();

    /** Less work than this is done before a sleeping worker would wake. */
    private static final int WORTH_SHARING = 128 * 1024;

    private final Workers workers;
    private final List<Window> windows = new ArrayList<>();
    private long bytes;
    private long weight;

    /**
     * A box to copy from a unit into memory.
     *
     * @param unitSize the unit's plain bytes
     * @param context adds the variable and step to a failure
     */
    record Transfer(
            StoredBytes unit,
            long unitSize,
            BoxWalk walk,
            ElementArray target,
            UnaryOperator<RuntimeException> context) {}

    /** The walk's elements {@code from} to {@code to - 1}, which lie in {@code length} bytes at {@code offset}. */
    private record Window(Transfer transfer, long from, long to, long offset, int length) {}

    Fetcher(Workers workers) {
        this.workers = workers;
    }

    /** Returns how many bytes of a unit to read at a time: whole granules, unless they are huge. */
    static int windowOf(StoredBytes unit) {
        int granule = granuleOf(unit);
        return Math.max(granule, BufferPool.PIECE / granule * granule);
    }

    private static int granuleOf(StoredBytes unit) {
        return unit.granule() <= LARGEST_GRANULE ? Math.max(1, unit.granule()) : 1;
    }

    /** Queues a transfer, which is complete after the next {@link #finish}. */
    void add(Transfer transfer) {
        BoxWalk walk = transfer.walk;
        int size = transfer.target.elementSize();
        int granule = granuleOf(transfer.unit);
        int window = windowOf(transfer.unit);
        long group = walk.groupWithin(Math.max(1, Math.max(CHEAP_GAP, granule) / size));
        for (long from = 0, to; from < walk.total(); from = to) {
            long offset = walk.sourceOf(from) * size / granule * granule;
            long fitting = Math.max(from + 1, walk.countBefore((offset + window) / size));
            to = Math.min(fitting, (from / group + 1) * group);
            long end = (walk.sourceOf(to - 1) + 1) * size;
            end = Math.min(transfer.unitSize, end + Math.floorMod(-end, granule));
            windows.add(new Window(transfer, from, to, offset, Math.toIntExact(end - offset)));
            bytes += end - offset;
            if (windows.size() == MOST_WINDOWS) {
                finish();
            }
        }
        weight += transfer.unit.weight();
        if (weight > MOST_WEIGHT) {
            finish();
        }
    }

    /** Completes all queued transfers. */
    void finish() {
        (bytes < WORTH_SHARING ? Workers.NONE : workers).forEach(windows.size(), i -> fetch(windows.get((int) i)));
        windows.clear();
        bytes = 0;
        weight = 0;
    }

    private static void fetch(Window window) {
        Transfer transfer = window.transfer;
        ElementArray target = transfer.target;
        int size = target.elementSize();
        try {
            withWindow(
                    transfer.unit,
                    window.offset,
                    window.length,
                    bytes -> transfer.walk.forEach(
                            window.from,
                            window.to,
                            (source, index, length) ->
                                    target.copyIn(bytes, (int) (source * size - window.offset), (int) index, length)));
        } catch (RuntimeException e) {
            throw transfer.context.apply(e);
        }
    }

    /** Reads a range of a unit and lends it out, in the unit's byte order. */
    static void withWindow(StoredBytes unit, long offset, int length, Consumer<ByteBuffer> use) {
        ByteBuffer pooled = BufferPool.take();
        try {
            ByteBuffer buffer = length <= pooled.limit() ? pooled : ByteBuffer.allocate(length);
            unit.read(offset, buffer.limit(length));
            use.accept(buffer.flip().order(unit.order()));
        } finally {
            BufferPool.give(pooled);
        }
    }
}
