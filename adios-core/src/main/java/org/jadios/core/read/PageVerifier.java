package org.jadios.core.read;

import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.zip.CRC32C;
import org.jadios.core.engine.StoredRange;

/** Compares the pages in a buffer with their checksums. Used by one thread. */
final class PageVerifier {
    private final RangeTable.Source source;
    private final StoredRange.PageChecksum kind;
    private final int pageSize;
    private final ByteBuffer bytes;
    private final long origin;
    private final long key;
    private final CRC32C crc;

    /**
     * Prepares to verify chunks of one key.
     *
     * @param bytes has its position and limit changed
     * @param origin the position in the file of its first byte
     * @param crc scratch space, in any state
     */
    PageVerifier(RangeTable.Source source, ByteBuffer bytes, long origin, long key, CRC32C crc) {
        this.source = source;
        this.bytes = bytes;
        this.origin = origin;
        this.key = key;
        this.crc = crc;
        kind = Objects.requireNonNull(source.checksum());
        pageSize = source.alignment();
    }

    /** Fails unless the pages between two indices of the buffer match the checksums that begin at an index of {@code stored}. */
    void verify(int from, int to, long firstPage, ByteBuffer stored, int index) {
        for (int at = from, page = 0; at < to; at += pageSize, page++) {
            int end = to - at > pageSize ? at + pageSize : to;
            if (kind.of(bytes.limit(end).position(at), crc, key, firstPage + page)
                    != stored.getInt(index + page * Integer.BYTES)) {
                throw kind.mismatch(source.bytes(), origin + at, end - at);
            }
        }
    }
}
