package org.jadios.hdf5.layout;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.jadios.DamagedException;
import org.jadios.core.engine.StoredRange;
import org.jadios.storage.StoragePath;
import org.jadios.storage.StoredBytes;

/**
 * Computes the checksums that jadios stores for an array in an HDF5 file. They form a dataset of their own:
 *
 * <pre>
 * contiguous   uint32 [pages]       CRC32C of each 64 KiB, XOR the CRC32C of as many zeros
 * chunked      int64 [chunks, 2]    each stored chunk's row-major number, rising, and the CRC32C of its decoded bytes
 * </pre>
 *
 * The XOR gives a page of zeros the checksum 0, so the pages of a hole need not be visited.
 */
public final class Hdf5Checksums {
    /** The bytes that one checksum of a contiguous dataset covers. */
    public static final int PAGE = 64 * 1024;

    private static final ByteBuffer ZEROS = ByteBuffer.allocate(PAGE);
    private static final int OF_ZERO_PAGE = crc(ZEROS);

    /** How the core verifies the pages of a contiguous dataset. */
    public static final StoredRange.PageChecksum OF_PAGES = new StoredRange.PageChecksum() {
        @Override
        public int pageSize() {
            return PAGE;
        }

        @Override
        public int of(ByteBuffer bytes, CRC32C crc, long key, long page) {
            int zeros = ofZeros(bytes.remaining());
            crc.reset();
            crc.update(bytes);
            return (int) crc.getValue() ^ zeros;
        }

        @Override
        public DamagedException mismatch(StoredBytes file, long position, int length) {
            return mismatchIn("the page at offset " + position, file.toString());
        }
    };

    private Hdf5Checksums() {}

    /** Returns the error for stored bytes that do not match their checksum. The subject is in the singular. */
    public static DamagedException mismatch(String subject, StoragePath file) {
        return mismatchIn(subject, file.toString());
    }

    private static DamagedException mismatchIn(String subject, String file) {
        return new DamagedException(("%s in %s differs from its checksum: the file is damaged, or was edited by another"
                        + " program. VerifyChecksums=Off reads it anyway")
                .formatted(subject, file));
    }

    /** Returns the number of pages of a contiguous dataset. */
    public static long pages(long bytes) {
        return -Math.floorDiv(-bytes, PAGE);
    }

    /** Returns the checksum of the page that starts at an index of a buffer. The buffer's limit may shorten the page. */
    public static int ofPage(ByteBuffer bytes, int at) {
        int length = Math.min(PAGE, bytes.limit() - at);
        return crc(bytes.slice(at, length)) ^ ofZeros(length);
    }

    private static int ofZeros(int length) {
        return length == PAGE ? OF_ZERO_PAGE : crc(ZEROS.slice(0, length));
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
