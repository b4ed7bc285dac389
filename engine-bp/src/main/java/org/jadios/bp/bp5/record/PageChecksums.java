package org.jadios.bp.bp5.record;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/**
 * The checksums that follow a block's stored bytes in its subfile: a little-endian u32 for each page of 4 KiB, the last
 * of which may be short. With G = 0x9E3779B97F4A7C15 and arithmetic on 64 bits:
 *
 * <pre>
 * key = ((salt + step) * G + writer) * G
 * sum = CRC32C(page) xor (the high half of (key + page number) * G)
 * </pre>
 *
 * The key makes pages of another run, step or writer fail although they arrive with their own sums.
 */
public record PageChecksums(long key) {
    /** The bytes that one sum covers. */
    public static final int PAGE = 4096;

    /** The bytes of one sum. */
    public static final int SUM = 4;

    private static final long G = 0x9E3779B97F4A7C15L;

    /** Returns the sums of one writer in one step. */
    public static PageChecksums of(long salt, long step, int writer) {
        return new PageChecksums(((salt + step) * G + writer) * G);
    }

    /** Returns how many bytes of sums follow a block. */
    public static long sizeFor(long storedSize) {
        return (storedSize + PAGE - 1) / PAGE * SUM;
    }

    /** Returns the sum of a page whose bytes a checksum has seen, and resets that. */
    public int finish(CRC32C crc, long page) {
        int sum = (int) crc.getValue() ^ (int) (((key + page) * G) >>> 32);
        crc.reset();
        return sum;
    }

    /** Sums the pages in a buffer's remaining bytes, which it consumes, into a little-endian buffer at an index. */
    public void compute(long firstPage, ByteBuffer pages, ByteBuffer sums, int at) {
        CRC32C crc = new CRC32C();
        int end = pages.limit();
        for (int i = 0; pages.position() < end; i++) {
            crc.update(pages.limit(Math.min(end, pages.position() + PAGE)));
            sums.putInt(at + i * SUM, finish(crc, firstPage + i));
        }
    }

    /** Appends the sums to a whole block, which is a little-endian buffer's remaining bytes, and moves past them. */
    public void append(ByteBuffer block) {
        CRC32C crc = new CRC32C();
        int end = block.limit();
        int at = end;
        for (int from = block.position(), page = 0; from < end; from += PAGE, at += SUM) {
            crc.update(block.limit(Math.min(end, from + PAGE)));
            block.limit(at + SUM).putInt(at, finish(crc, page++));
        }
        block.position(at);
    }

    /** Consumes pages like {@link #compute}, and returns the first whose sum differs from the stored one, or -1. */
    public long firstDamaged(long firstPage, ByteBuffer pages, ByteBuffer sums, int at) {
        CRC32C crc = new CRC32C();
        int end = pages.limit();
        for (int i = 0; pages.position() < end; i++) {
            crc.update(pages.limit(Math.min(end, pages.position() + PAGE)));
            if (sums.getInt(at + i * SUM) != finish(crc, firstPage + i)) {
                return firstPage + i;
            }
        }
        return -1;
    }
}
