package org.jadios.bp.bp5.record;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.zip.CRC32C;
import org.jadios.core.kernel.ElementArray;
import org.jadios.storage.ByteBuilder;
import org.jspecify.annotations.Nullable;

/**
 * The 40 bytes that jadios adds to the end of each step's metadata in {@code md.0}, with the checksum of that metadata.
 * ADIOS2 does not read them.
 *
 * <pre>
 * offset  size  field
 *      0     8  salt of the page checksums, drawn anew by each writer that opens the dataset
 *      8     8  the step's number
 *     16     8  the latest earlier step that may hold attributes which this one does not replace, or -1
 *     24     8  "JADIOSCK"
 *     32     2  version of this extension: 1
 *     34     2  flags: 1 = blocks are followed by page checksums, 2 = min/max are real,
 *               4 = each array's min/max are followed by a byte of flags for each block
 *     36     4  CRC32C of the index header without its active byte, the writer map, the step record,
 *               and the step's metadata up to here
 * </pre>
 *
 * A later version keeps these 40 bytes and their meaning, and adds its own in front.
 */
public record ChecksumTrailer(
        long salt, long step, long earlierAttributes, boolean pageChecksums, boolean minMax, boolean blockFlags) {
    /** The number of bytes. */
    public static final int SIZE = 40;

    private static final long MARK = ElementArray.littleEndian("JADIOSCK".getBytes(StandardCharsets.US_ASCII))
            .getLong();
    private static final int VERSION = 1;
    private static final int PAGE_CHECKSUMS = 1;
    private static final int MIN_MAX = 2;
    private static final int BLOCK_FLAGS = 4;

    /** Appends this trailer to a step's metadata. The size in the step's record must already include it. */
    public void seal(ByteBuilder block, IndexHeader header, WriterMap map, StepRecord record) {
        block.putLong(salt).putLong(step).putLong(earlierAttributes).putLong(MARK);
        block.putShort(VERSION)
                .putShort(
                        (pageChecksums ? PAGE_CHECKSUMS : 0) | (minMax ? MIN_MAX : 0) | (blockFlags ? BLOCK_FLAGS : 0));
        block.putInt(checksum(block.view(), header, map, record));
    }

    /** Returns the trailer of a step's metadata whose records end at the given offset, or null if there is none. */
    public static @Nullable ChecksumTrailer find(ByteBuffer block, long recordsEnd) {
        int at = block.limit() - SIZE;
        if (at < recordsEnd || block.getLong(at + 24) != MARK) {
            return null;
        }
        int flags = block.getShort(at + 34);
        return new ChecksumTrailer(
                block.getLong(at),
                block.getLong(at + 8),
                block.getLong(at + 16),
                (flags & PAGE_CHECKSUMS) != 0,
                (flags & MIN_MAX) != 0,
                (flags & BLOCK_FLAGS) != 0);
    }

    /** Returns whether a step's metadata and its entries in the index match the checksum in its trailer. */
    public static boolean matches(ByteBuffer block, IndexHeader header, WriterMap map, StepRecord record) {
        int at = block.limit() - 4;
        return block.getInt(at) == checksum(block.slice(0, at), header, map, record);
    }

    private static int checksum(ByteBuffer block, IndexHeader header, WriterMap map, StepRecord record) {
        CRC32C crc = new CRC32C();
        header.addTo(crc);
        crc.update(map.bytes().duplicate());
        crc.update(record.bytes().duplicate());
        crc.update(block);
        return (int) crc.getValue();
    }
}
