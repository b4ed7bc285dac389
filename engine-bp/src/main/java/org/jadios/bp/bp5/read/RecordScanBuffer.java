package org.jadios.bp.bp5.read;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jadios.storage.FilePool;
import org.jadios.storage.StoragePath;

/**
 * A read buffer for scanning the headers of a file's records from front to back, in few system calls and little memory.
 */
final class RecordScanBuffer {
    private static final int SIZE = 64 * 1024;

    private final FilePool files;
    private final StoragePath file;
    private final long fileSize;
    private final ByteBuffer bytes;
    private final byte[] array;
    private final boolean bigEndian;
    private long start;

    /** Prepares to scan from the given position to the file's present end. */
    RecordScanBuffer(FilePool files, StoragePath file, long from, ByteOrder order) {
        this.files = files;
        this.file = file;
        fileSize = files.size(file);
        array = new byte[(int) Math.max(0, Math.min(SIZE, fileSize - from))];
        bytes = ByteBuffer.wrap(array).order(order).limit(0);
        bigEndian = order.equals(ByteOrder.BIG_ENDIAN);
    }

    long fileSize() {
        return fileSize;
    }

    ByteBuffer bytes() {
        return bytes;
    }

    /** Returns the number at an index. Until the JIT has compiled them, the buffer's own methods take ten times as long. */
    long getLong(int at) {
        long value = (array[at] & 0xffL)
                | (array[at + 1] & 0xffL) << 8
                | (array[at + 2] & 0xffL) << 16
                | (array[at + 3] & 0xffL) << 24
                | (array[at + 4] & 0xffL) << 32
                | (array[at + 5] & 0xffL) << 40
                | (array[at + 6] & 0xffL) << 48
                | (long) array[at + 7] << 56;
        return bigEndian ? Long.reverseBytes(value) : value;
    }

    byte get(int at) {
        return array[at];
    }

    /** Returns the index in {@link #bytes} of a range of the file, or -1 if the file ends before it does. */
    int load(long position, int length) {
        if (position + length > fileSize) {
            return -1;
        }
        if (position < start || position + length > start + bytes.limit()) {
            start = position;
            files.readUpTo(file, position, bytes.clear());
            bytes.flip();
        }
        return position + length > start + bytes.limit() ? -1 : (int) (position - start);
    }

    /**
     * Returns whether only zeros follow a position. A power cut leaves that when a file's new length reached the disk
     * and its bytes did not.
     */
    boolean isBlankFrom(long position) {
        for (long at = position; at < fileSize; at++) {
            int index = load(at, 1);
            if (index >= 0 && bytes.get(index) != 0) {
                return false;
            }
        }
        return true;
    }
}
