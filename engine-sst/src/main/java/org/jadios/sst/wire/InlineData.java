package org.jadios.sst.wire;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jadios.bp.bp5.record.FfsRecordFrame;
import org.jadios.bp.bp5.record.FormatId;
import org.jadios.bp.bp5.record.MetadataBytes;
import org.jadios.storage.ByteBuilder;
import org.jspecify.annotations.Nullable;

/**
 * jadios's one addition to the protocol: a tiny step's array data follows each rank's variable record in the announcement,
 * which saves the reader a round trip. ADIOS2 does not read past a record's own length, and asks for the data as usual.
 *
 * <pre>
 * the record, the rank's data, zeros up to a multiple of 8, u64 length of the data, "JADIOSIN"
 * </pre>
 */
public final class InlineData {
    /** The most bytes of one step, from all ranks together, that travel so. */
    public static final int MOST_BYTES = 4096;

    private static final long MARK = 0x4e49534f4944414aL;
    private static final int TRAILER = 16;

    private InlineData() {}

    /** Returns a record followed by its rank's data. */
    public static byte[] append(ByteBuffer record, ByteBuffer data) {
        return new ByteBuilder()
                .put(record)
                .put(data)
                .pad(8)
                .putLong(data.remaining())
                .putLong(MARK)
                .toArray();
    }

    /** Returns the data that follows a received record, or null if there is none. */
    public static @Nullable MetadataBytes find(MetadataBytes record) {
        int trailer = record.size() - TRAILER;
        long body = record.unsigned(FormatId.SIZE, 8);
        if (body < 0 || body > trailer - FfsRecordFrame.BODY || record.unsigned(trailer + 8, 8) != MARK) {
            return null;
        }
        long start = (FfsRecordFrame.BODY + body + 7) / 8 * 8;
        return record.slice(start, record.unsigned(trailer, 8), ByteOrder.LITTLE_ENDIAN);
    }
}
