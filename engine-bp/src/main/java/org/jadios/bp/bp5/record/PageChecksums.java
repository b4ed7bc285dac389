package org.jadios.bp.bp5.record;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.jadios.core.engine.StoredRange;

/**
 * Computes and verifies the checksums that jadios stores after each block in a data file: a little-endian u32 for each
 * page of 4 KiB, the last of which may be short. With G = 0x9E3779B97F4A7C15 and arithmetic on 64 bits:
 *
 * <pre>
 * key = ((salt + step) * G + writer) * G
 * checksum = CRC32C(page) xor (the high half of (key + page number) * G)
 * </pre>
 *
 * The key makes pages of another run, step or writer fail although they arrive with their own checksums.
 */
public record PageChecksums(long key) {
    /** The number of bytes that one checksum covers. */
    public static final int PAGE = 4096;

    /** The size of one checksum. */
    public static final int SUM = 4;

    private static final long G = 0x9E3779B97F4A7C15L;

    /** Computes these checksums for the read planner, which verifies the pages that it reads. */
    public static final StoredRange.PageChecksum KIND = new StoredRange.PageChecksum() {
        @Override
        public int pageSize() {
            return PAGE;
        }

        @Override
        public int of(ByteBuffer bytes, CRC32C crc, long key, long page) {
            crc.reset();
            crc.update(bytes);
            return (int) crc.getValue() ^ mask(key, page);
        }
    };

    private static int mask(long key, long page) {
        return (int) (((key + page) * G) >>> 32);
    }

    /** Returns the checksums of one writer's blocks in one step. */
    public static PageChecksums of(long salt, long step, int writer) {
        return new PageChecksums(((salt + step) * G + writer) * G);
    }

    /** Returns how many bytes of checksums follow a block of the given size. */
    public static long sizeFor(long storedSize) {
        return (storedSize + PAGE - 1) / PAGE * SUM;
    }

    /** Returns the checksum of a page whose bytes the CRC has been given, and resets the CRC. */
    public int finish(CRC32C crc, long page) {
        int checksum = (int) crc.getValue() ^ mask(key, page);
        crc.reset();
        return checksum;
    }

    /** Consumes a buffer of pages, and stores their checksums in a little-endian buffer from an index on. */
    public void compute(long firstPage, ByteBuffer pages, ByteBuffer checksums, int at) {
        CRC32C crc = new CRC32C();
        int end = pages.limit();
        for (int i = 0; pages.position() < end; i++) {
            crc.update(pages.limit(Math.min(end, pages.position() + PAGE)));
            checksums.putInt(at + i * SUM, finish(crc, firstPage + i));
        }
    }

    /**
     * Appends the checksums to a whole block, which is a little-endian buffer's remaining bytes, and moves past them.
     */
    public void append(ByteBuffer block) {
        append(block, new CRC32C());
    }

    /** Like {@link #append(ByteBuffer)}, with a CRC in its initial state, to which it returns. */
    public void append(ByteBuffer block, CRC32C crc) {
        int end = block.limit();
        int at = end;
        for (int from = block.position(), page = 0; from < end; from += PAGE, at += SUM) {
            crc.update(block.limit(Math.min(end, from + PAGE)));
            block.limit(at + SUM).putInt(at, finish(crc, page++));
        }
        block.position(at);
    }

    /**
     * Consumes a buffer of pages, and returns the number of the first that does not match its stored checksum, or -1.
     */
    public long firstDamaged(long firstPage, ByteBuffer pages, ByteBuffer checksums, int at) {
        CRC32C crc = new CRC32C();
        int end = pages.limit();
        for (int i = 0; pages.position() < end; i++) {
            crc.update(pages.limit(Math.min(end, pages.position() + PAGE)));
            if (checksums.getInt(at + i * SUM) != finish(crc, firstPage + i)) {
                return firstPage + i;
            }
        }
        return -1;
    }
}
