package org.jadios.sst.wire;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jadios.bp.bp5.record.FfsFormat;
import org.jadios.bp.bp5.record.FormatId;
import org.jadios.bp.bp5.record.MetadataBytes;

/** The layout of a message, or of one of BP5's records, as it travels: its ID and its encoded description. */
@SuppressWarnings("ArrayRecordComponent")
public record RecordFormat(FormatId id, byte[] description) {
    /** Returns the format that an entry for a BP5 dataset's {@code mmd.0} holds. */
    public static RecordFormat of(FfsFormat.Entry entry) {
        int start = FfsFormat.ENTRY_PREFIX;
        return new RecordFormat(
                entry.id(),
                Arrays.copyOfRange(entry.bytes(), start, start + entry.id().length()));
    }

    /** Returns the description, for decoding. */
    public MetadataBytes bytes(String source) {
        return new MetadataBytes(ByteBuffer.wrap(description), source, 0);
    }
}
