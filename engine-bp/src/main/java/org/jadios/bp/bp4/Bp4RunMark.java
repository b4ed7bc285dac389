package org.jadios.bp.bp4;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32;
import org.jadios.AdiosException;
import org.jadios.storage.FilePool;
import org.jadios.storage.StoragePath;

/**
 * What tells a reader whether a record of BP4's {@code md.idx} is still that of the run which it opened. ADIOS2 overwrites a
 * BP4 dataset within the same files, and two runs can fall in the same second.
 *
 * @param position the offset of the record in {@code md.idx}
 * @param end where the record says that its metadata ends
 * @param time when the record was written, in seconds
 * @param variablesEnd where the record's index of variables ends in {@code md.0}
 * @param digest of the last bytes of that index, which hold minima and maxima
 */
record Bp4RunMark(long position, long end, long time, long variablesEnd, long digest) {
    private static final int END_AT = 40;
    private static final int SAMPLE = 4096;

    /** Returns the mark of a record, with the metadata as it is stored now. */
    static Bp4RunMark of(long position, Bp4StepIndex.StepPositions record, FilePool files, StoragePath index) {
        return new Bp4RunMark(
                position, record.end(), record.time(), record.attributes(), digest(files, index, record.attributes()));
    }

    private static long digest(FilePool files, StoragePath index, long variablesEnd) {
        // The header is left out, since its flag changes at the close.
        long start = Math.max(Bp4StepIndex.SIZE, variablesEnd - SAMPLE);
        CRC32 crc = new CRC32();
        if (start < variablesEnd && variablesEnd > 0) {
            ByteBuffer sample = ByteBuffer.allocate((int) (variablesEnd - start));
            files.readUpTo(index.resolveSibling("md.0"), start, sample);
            crc.update(sample.flip());
        }
        return crc.getValue();
    }

    /** Fails unless the dataset still has the record and its metadata. */
    void check(FilePool files, StoragePath index, ByteOrder order) {
        ByteBuffer fields = ByteBuffer.allocate(2 * Long.BYTES).order(order);
        files.readUpTo(index, position + END_AT, fields);
        if (fields.hasRemaining()
                || fields.getLong(0) != end
                || fields.getLong(Long.BYTES) != time
                || digest(files, index, variablesEnd) != digest) {
            throw new AdiosException(index.parent() + " was overwritten or cut back while it was being read");
        }
    }
}
