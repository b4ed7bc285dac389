package org.jadios.core.engine;

import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.zip.CRC32C;
import org.jadios.DamagedException;
import org.jadios.storage.StoredBytes;
import org.jspecify.annotations.Nullable;

/**
 * Where one uncompressed chunk lies in a file, as {@link DataSource#locate} tells the read planner. The planner reuses
 * one such object for all chunks of a get, so that a chunk costs no allocation.
 */
public final class StoredRange {
    private @Nullable StoredBytes file;
    private long position;
    private @Nullable PageChecksum checksum;
    private long checksumsPosition;
    private long key;

    /** How a format computes the checksum of a page. Thread-safe. */
    public interface PageChecksum {
        /** Returns the number of bytes that one checksum covers: a power of two, at most 512 KiB. A chunk's last page may be short. */
        int pageSize();

        /**
         * Returns the checksum of a buffer's remaining bytes, and may move its position.
         *
         * @param crc scratch space, in any state
         * @param key as given to {@link StoredRange#setChecksums}
         * @param page the page's number within its chunk
         */
        int of(ByteBuffer bytes, CRC32C crc, long key, long page);

        /** Returns the failure for a page that does not match its checksum. */
        default DamagedException mismatch(StoredBytes file, long position, int length) {
            return new DamagedException(
                    "%s, offset %s: %s bytes do not match their checksum".formatted(file, position, length));
        }
    }

    /**
     * Says that the chunk begins at a position of a file, and has no checksums.
     *
     * @param file reads any range of the file, or of another rank's memory, and gives the byte order of the elements. Its
     *     {@code toString} names it in messages. Only ranges of the <em>same object</em> are merged.
     * @param position not negative, and with the chunk's size below 2<sup>62</sup>
     */
    public void set(StoredBytes file, long position) {
        this.file = file;
        this.position = position;
        checksum = null;
    }

    /** Adds that the same file has a little-endian u32 for each page of the chunk, from a position on. All chunks of a file use one kind. */
    public void setChecksums(PageChecksum checksum, long checksumsPosition, long key) {
        this.checksum = checksum;
        this.checksumsPosition = checksumsPosition;
        this.key = key;
    }

    /** Returns the file. */
    public StoredBytes file() {
        return Objects.requireNonNull(file);
    }

    /** Returns where the chunk begins. */
    public long position() {
        return position;
    }

    /** Returns how pages are verified, or null if they are not. */
    public @Nullable PageChecksum checksum() {
        return checksum;
    }

    /** Returns where the checksum of the chunk's first page is. */
    public long checksumsPosition() {
        return checksumsPosition;
    }

    /** Returns the key of the checksums. */
    public long key() {
        return key;
    }
}
