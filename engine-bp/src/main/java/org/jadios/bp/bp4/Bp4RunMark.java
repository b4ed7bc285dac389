package org.jadios.bp.bp4;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jadios.AdiosException;
import org.jadios.storage.FilePool;
import org.jadios.storage.StoragePath;

/**
 * Two fields of a record of BP4's {@code md.idx}, by which a reader tells whether the record is still that of the run which
 * it opened. ADIOS2 overwrites a BP4 dataset within the same files.
 *
 * @param position the offset of the record in {@code md.idx}
 * @param end where the record says that its metadata ends
 * @param time when the record was written, in seconds
 */
record Bp4RunMark(long position, long end, long time) {
    private static final int END_AT = 40;

    /** Fails unless the index still has the record. */
    void check(FilePool files, StoragePath index, ByteOrder order) {
        ByteBuffer fields = ByteBuffer.allocate(2 * Long.BYTES).order(order);
        files.readUpTo(index, position + END_AT, fields);
        if (fields.hasRemaining() || fields.getLong(0) != end || fields.getLong(Long.BYTES) != time) {
            throw new AdiosException(index.parent() + " was overwritten or cut back while it was being read");
        }
    }
}
