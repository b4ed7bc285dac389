package org.jadios.aggregation;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jadios.AdiosException;
import org.jadios.storage.BufferPool;
import org.jadios.storage.ByteSource;
import org.jadios.storage.ByteTarget;
import org.jadios.storage.StoragePath;
import org.jadios.storage.TemporaryFile;
import org.jspecify.annotations.Nullable;

/**
 * Holds the bytes that a rank has put until their position in the data file is known: in the heap up to a limit, and
 * beyond that in a temporary spill file. The memory is reused from step to step.
 */
public final class StagingBuffer implements ReservableSpace, ByteSource, AutoCloseable {
    /** Below half of the smallest G1 region, so that a segment is an ordinary object. */
    private static final int SEGMENT = 256 * 1024;

    private final long memoryLimit;
    private final StoragePath spillFolder;
    private final List<byte[]> segments = new ArrayList<>();
    private @Nullable TemporaryFile spill;
    private long size;

    /** Creates an empty buffer that spills into the given folder. */
    public StagingBuffer(long memoryLimit, StoragePath spillFolder) {
        this.memoryLimit = Math.max(1, memoryLimit / SEGMENT) * SEGMENT;
        this.spillFolder = spillFolder;
    }

    /** Returns the number of bytes reserved since the buffer was last cleared. */
    @Override
    public long size() {
        return size;
    }

    /** Returns how many more bytes fit in memory. */
    public long room() {
        return Math.max(0, memoryLimit - size);
    }

    @Override
    public long reserve(long length, long alignment) {
        long position = ReservableSpace.align(size, alignment);
        for (long gap = size; gap < Math.min(position, memoryLimit); gap++) {
            segmentFor(gap, 1)[(int) (gap % SEGMENT)] = 0;
        }
        size = Math.addExact(position, length);
        return position;
    }

    @Override
    public void write(long position, ByteBuffer bytes) {
        long at = position;
        while (bytes.hasRemaining() && at < memoryLimit) {
            int offset = (int) (at % SEGMENT);
            int length = Math.min(bytes.remaining(), SEGMENT - offset);
            bytes.get(segmentFor(at, length), offset, length);
            at += length;
        }
        if (bytes.hasRemaining()) {
            spillFile().write(at - memoryLimit, bytes);
        }
    }

    /** Fills the buffer with bytes that were written before. */
    @Override
    public void read(long position, ByteBuffer into) {
        long at = position;
        while (into.hasRemaining() && at < memoryLimit) {
            int offset = (int) (at % SEGMENT);
            int length = Math.min(into.remaining(), SEGMENT - offset);
            into.put(segmentFor(at, length), offset, length);
            at += length;
        }
        if (into.hasRemaining()) {
            spillFile().read(at - memoryLimit, into);
        }
        if (into.hasRemaining()) {
            throw new AdiosException(
                    "Cannot read a spill file in " + spillFolder + ": it is shorter than what was written");
        }
    }

    /** Writes all the staged bytes to the target, from the given position on. */
    public void copyTo(ByteTarget target, long position) {
        if (size == 0) {
            return;
        }
        ByteBuffer piece = BufferPool.take();
        try {
            for (long done = 0; done < size; done += BufferPool.PIECE) {
                read(done, piece.clear().limit((int) Math.min(BufferPool.PIECE, size - done)));
                target.write(position + done, piece.flip());
            }
        } finally {
            BufferPool.give(piece);
        }
    }

    /** The first segment starts small, since a thousand thread ranks may each stage a few bytes. */
    private synchronized byte[] segmentFor(long position, int length) {
        int index = (int) (position / SEGMENT);
        int needed = (int) (position % SEGMENT) + length;
        while (segments.size() <= index) {
            segments.add(new byte[segments.isEmpty() && size < SEGMENT ? 0 : SEGMENT]);
        }
        byte[] segment = segments.get(index);
        if (segment.length < Math.max(needed, Math.min(size, SEGMENT))) {
            segment = Arrays.copyOf(segment, (int) Math.min(SEGMENT, 2 * Math.max(needed, size)));
            segments.set(index, segment);
        }
        return segment;
    }

    private synchronized TemporaryFile spillFile() {
        if (spill == null) {
            spill = spillFolder.openTemporary();
        }
        return spill;
    }

    /** Forgets the staged bytes and frees the spill file. */
    public synchronized void clear() {
        size = 0;
        try (TemporaryFile unused = spill) {
            spill = null;
        }
    }

    @Override
    public synchronized void close() {
        segments.clear();
        clear();
    }
}
