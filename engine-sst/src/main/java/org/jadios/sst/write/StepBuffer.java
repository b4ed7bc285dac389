package org.jadios.sst.write;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jadios.UnsupportedException;
import org.jadios.aggregation.ReservableSpace;
import org.jadios.storage.BlockSource;
import org.jadios.storage.BufferPool;
import org.jadios.storage.Workers;

/**
 * The array data that one rank puts in one step, kept in memory for readers. The first bytes lie in a growing array, so that
 * a small step stays small. The rest lies in direct buffers, from which a socket sends without another copy.
 *
 * <p>One thread fills it, and it is then only read. Its buffers are reused when the step and all replies from it are done.
 */
final class StepBuffer {
    private static final int SMALL = 64 * 1024;
    private static final int PIECE = BufferPool.PIECE;

    /** Blocks start at multiples of the largest element, so that no element lies in two buffers. */
    private static final int ALIGNMENT = 16;

    private final Deque<ByteBuffer> spare;
    private final List<ByteBuffer> pieces = new ArrayList<>();
    private final AtomicInteger users = new AtomicInteger(1);
    private byte[] start = new byte[0];
    private long size;

    /** Starts an empty step, which takes buffers from a pool and returns them to it. */
    StepBuffer(Deque<ByteBuffer> spare) {
        this.spare = spare;
    }

    long size() {
        return size;
    }

    /** Returns the bytes of memory that it takes. */
    long footprint() {
        return start.length + (long) pieces.size() * PIECE;
    }

    /** Returns where the next block will begin. */
    long alignEnd() {
        grow(ReservableSpace.align(size, ALIGNMENT));
        return size;
    }

    /** Appends the elements of a block. */
    void append(BlockSource block, Workers workers) {
        long offset = size;
        List<ByteBuffer> parts = extend(block.size());
        if (parts.size() == 1) {
            block.read(0, parts.get(0));
            return;
        }
        (block.concurrent() && block.size() > PIECE ? workers : Workers.NONE)
                .forEach(
                        parts.size(),
                        i -> block.read(i == 0 ? 0 : endOfPart(offset) - offset + (i - 1) * PIECE, parts.get((int) i)));
    }

    /** Appends a buffer's remaining bytes. */
    void append(ByteBuffer bytes) {
        int from = bytes.position();
        for (ByteBuffer part : extend(bytes.remaining())) {
            part.put(0, bytes, from, part.limit());
            from += part.limit();
        }
    }

    private List<ByteBuffer> extend(long length) {
        grow(size + length);
        return range(size - length, length);
    }

    private void grow(long newSize) {
        if (start.length < Math.min(newSize, SMALL)) {
            start = Arrays.copyOf(start, (int) Math.min(SMALL, Math.max(newSize, 2L * start.length)));
        }
        while (SMALL + (long) pieces.size() * PIECE < newSize) {
            pieces.add(newPiece(newSize));
        }
        size = newSize;
    }

    private ByteBuffer newPiece(long needed) {
        ByteBuffer piece = spare.pollFirst();
        try {
            return piece != null ? piece : ByteBuffer.allocateDirect(PIECE);
        } catch (OutOfMemoryError e) {
            throw new UnsupportedException(
                    "the step's %s bytes do not fit in memory beside the steps that readers still hold: raise -Xmx"
                            .formatted(needed),
                    e);
        }
    }

    private static long endOfPart(long offset) {
        return offset < SMALL ? SMALL : offset + PIECE - (offset - SMALL) % PIECE;
    }

    /** Returns little-endian views of a range that lies within the data. */
    List<ByteBuffer> range(long offset, long length) {
        List<ByteBuffer> parts = new ArrayList<>();
        for (long at = offset, end = offset + length; at < end; at = endOfPart(at)) {
            int count = (int) (Math.min(end, endOfPart(at)) - at);
            ByteBuffer part = at < SMALL
                    ? ByteBuffer.wrap(start).slice((int) at, count)
                    : pieces.get((int) ((at - SMALL) / PIECE)).slice((int) ((at - SMALL) % PIECE), count);
            parts.add(part.order(ByteOrder.LITTLE_ENDIAN));
        }
        return parts;
    }

    /** Adds a user, who must call {@link #release}. */
    StepBuffer retain() {
        users.incrementAndGet();
        return this;
    }

    /** Removes a user. Whoever created the buffer is the first. */
    void release() {
        if (users.decrementAndGet() == 0) {
            pieces.forEach(spare::addFirst);
        }
    }
}
