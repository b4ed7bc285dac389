package org.jadios.hdf5.layout;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/**
 * The checksums of an array's dataset.
 *
 * <pre>
 * contiguous   uint32 [pages]       CRC32C of each 64 KiB, XOR the CRC32C of as many zeros
 * chunked      int64 [chunks, 2]    each stored chunk's row-major number, rising, and the CRC32C of its decoded bytes
 * </pre>
 *
 * The XOR gives a page of zeros the sum 0, so neither a hole nor its sums need be written.
 */
public final class Hdf5Checksums {
    /** The bytes that one sum of a contiguous dataset covers. */
    public static final int PAGE = 64 * 1024;

    private static final ByteBuffer ZEROS = ByteBuffer.allocate(PAGE);
    private static final int OF_ZERO_PAGE = crc(ZEROS);

    private Hdf5Checksums() {}

    /** Returns the number of pages of a contiguous dataset. */
    public static long pages(long bytes) {
        return -Math.floorDiv(-bytes, PAGE);
    }

    /** Returns the sum of the page that starts at an index of a buffer, whose limit may cut it short. */
    public static int ofPage(ByteBuffer bytes, int at) {
        int length = Math.min(PAGE, bytes.limit() - at);
        return crc(bytes.slice(at, length)) ^ (length == PAGE ? OF_ZERO_PAGE : crc(ZEROS.slice(0, length)));
    }

    /** Returns the CRC32C of a buffer's remaining bytes, and leaves its position. */
    public static int crc(ByteBuffer bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes.duplicate());
        return (int) crc.getValue();
    }

    /** Sets a buffer's remaining bytes to zero, and leaves its position. */
    public static void zero(ByteBuffer bytes) {
        for (int at = bytes.position(); at < bytes.limit(); at += PAGE) {
            bytes.put(at, ZEROS, 0, Math.min(PAGE, bytes.limit() - at));
        }
    }
}
