package org.jadios.bp.bp4;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jadios.storage.BufferPool;
import org.jspecify.annotations.Nullable;

/**
 * Looks for the bytes that precede blocks in the data files, by which a wrong position is noticed. While the blocks follow each
 * other closely it reads ahead, so that they share their requests. Thread-safe.
 */
@SuppressWarnings("ReferenceEquality") // There is one object for each file.
final class BlockMarks {
    private @Nullable Bp4DataFile lastFile;
    private long lastPosition;
    private long mergeGap;
    private ByteBuffer window = ByteBuffer.allocate(0);
    private long windowPosition;

    /** Returns whether a file has the expected bytes at a position that is not negative. */
    synchronized boolean has(Bp4DataFile file, long position, byte[] expected) {
        if (file != lastFile) {
            lastFile = file;
            lastPosition = position;
            mergeGap = file.mergeGap();
            window.limit(0);
        }
        long advance = position - lastPosition;
        lastPosition = position;
        if (inWindow(position, expected)) {
            return true;
        }
        // The window doubles with each read, so that two neighbours cost little and a long run few requests.
        long ahead =
                advance > 0 && advance <= mergeGap ? Math.min(BufferPool.PIECE, 2 * (advance + window.limit())) : 0;
        int size = expected.length + (int) ahead;
        ByteBuffer into = (size > window.capacity() ? ByteBuffer.allocate(size) : window.duplicate())
                .clear()
                .limit(size);
        window.limit(0);
        file.readUpTo(position, into);
        window = into.flip();
        windowPosition = position;
        return inWindow(position, expected);
    }

    private boolean inWindow(long position, byte[] expected) {
        long at = position - windowPosition;
        return at >= 0
                && at <= window.limit() - expected.length
                && Arrays.equals(window.array(), (int) at, (int) at + expected.length, expected, 0, expected.length);
    }
}
