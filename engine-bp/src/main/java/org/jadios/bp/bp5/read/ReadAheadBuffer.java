package org.jadios.bp.bp5.read;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jadios.bp.bp5.record.MetadataBytes;
import org.jadios.storage.BufferPool;
import org.jadios.storage.FilePool;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/**
 * Reads the records of a metadata file. Once they are asked for one after another, forwards or backwards, it reads many at a
 * time, so that a pass over all steps takes few requests.
 */
final class ReadAheadBuffer {
    private static final int SMALL = 64 * 1024;
    private static final int LARGEST = 8 << 20;

    private final FilePool files;
    private final StoragePath file;
    private ByteBuffer ahead = ByteBuffer.allocate(0);
    private @Nullable ByteBuffer pooled;
    private long aheadPosition;

    /** The range that was asked for last, if {@code lastEnd} is not negative. */
    private long lastPosition;

    private long lastEnd = -1;

    private long reads;

    ReadAheadBuffer(FilePool files, StoragePath file) {
        this.files = files;
        this.file = file;
    }

    /**
     * Returns a copy of a range, which may have been read before this call.
     *
     * @param stableEnd where the bytes end that a writer no longer changes, and so may be read ahead
     */
    MetadataBytes read(long position, long length, long stableEnd, ByteOrder order) {
        boolean stable = position >= 0 && length > 0 && length <= LARGEST && position <= stableEnd - length;
        if (stable && !holds(position, length) && lastEnd >= 0) {
            readAhead(position, (int) length, stableEnd);
        }
        lastPosition = position;
        lastEnd = stable ? position + length : -1;
        if (!stable || !holds(position, length)) {
            reads++;
            return MetadataReads.read(files, file, position, length, order);
        }
        byte[] copy = new byte[(int) length];
        ahead.get((int) (position - aheadPosition), copy);
        return new MetadataBytes(ByteBuffer.wrap(copy).order(order), file.toString(), position);
    }

    private boolean holds(long position, long length) {
        return position >= aheadPosition && position + length <= aheadPosition + ahead.limit();
    }

    private void readAhead(long position, int length, long stableEnd) {
        long mergeGap = Math.min(LARGEST, file.storage().costs().mergeGap());
        long gap = position >= lastEnd ? position - lastEnd : lastPosition - position - length;
        // The size grows with each read, so that two neighbours cost little and a long pass few requests.
        long size = Math.min(
                Math.min(LARGEST, Math.max(BufferPool.PIECE, 4 * mergeGap)),
                Math.max(mergeGap, 4L * Math.max(length, ahead.limit())));
        if (gap < 0 || gap > mergeGap || size < 2L * length) {
            return;
        }
        aheadPosition = position >= lastEnd ? position : Math.max(0, position + length - size);
        int wanted = (int) Math.min(size, stableEnd - aheadPosition);
        ByteBuffer into = (wanted > ahead.capacity() ? allocate(wanted) : ahead.duplicate())
                .clear()
                .limit(wanted);
        ahead.limit(0);
        reads++;
        files.readUpTo(file, aheadPosition, into);
        ahead = into.flip();
    }

    private ByteBuffer allocate(int size) {
        if (size <= SMALL || size > BufferPool.PIECE || pooled != null) {
            return ByteBuffer.allocate(size);
        }
        pooled = BufferPool.take();
        return pooled;
    }

    /** Gives up the buffer. */
    void close() {
        ahead = ByteBuffer.allocate(0);
        if (pooled != null) {
            BufferPool.give(pooled);
            pooled = null;
        }
    }

    /** Returns how often the file has been read. */
    long reads() {
        return reads;
    }

    /** Forgets what was read ahead, so that the next range comes from the file. Returns false if there was nothing. */
    boolean forget() {
        boolean any = ahead.limit() > 0;
        ahead.limit(0);
        lastEnd = -1;
        return any;
    }
}
