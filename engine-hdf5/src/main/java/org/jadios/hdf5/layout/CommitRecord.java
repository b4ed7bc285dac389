package org.jadios.hdf5.layout;

import java.nio.ByteBuffer;
import org.jadios.storage.ByteBuilder;
import org.jadios.storage.Host;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/**
 * The 64 bytes that start each commit to an HDF5 file, and that no HDF5 structure refers to. They let a reader follow the
 * commits one by one, and find the last whole one after a power cut or in a truncated file.
 *
 * <pre>
 * commit = record, array data, metadata
 * record = "JADIOSv1", the fields below as u64 but steps, boot and checksum as u32, u32 CRC32C of the record before it
 * </pre>
 *
 * @param address the record's own
 * @param stepCount the file's steps after the commit
 * @param boot the {@link #bootOf boot of the host} if all ranks of the writer run on it; otherwise 0
 * @param root the address of the root group after the commit
 * @param addedGroup the address of the step's group, if adding that is all that the commit does to the root; otherwise -1
 * @param metadataStart where the metadata begins, which includes small arrays and the checksums of the large ones
 * @param end where the metadata ends and the next commit begins
 * @param metadataChecksum the CRC32C of the metadata
 */
public record CommitRecord(
        long address,
        long stepCount,
        int boot,
        long root,
        long addedGroup,
        long metadataStart,
        long end,
        int metadataChecksum) {
    /** The number of bytes. */
    public static final int BYTES = 64;

    private static final long MAGIC = 0x3176534f4944414aL;

    /** Returns a number that differs on other hosts and after each restart of this one, or 0 if that cannot be told. */
    public static int bootOf(StoragePath file) {
        return Long.hashCode(Host.of(file).bootId());
    }

    /** Decodes the bytes at an index of a little-endian buffer, or returns null if they are not the record at that address. */
    public static @Nullable CommitRecord decode(ByteBuffer bytes, int at, long address) {
        if (bytes.limit() - at < BYTES
                || bytes.getLong(at) != MAGIC
                || bytes.getLong(at + 8) != address
                || bytes.getInt(at + 60) != Hdf5Checksums.crc(bytes.slice(at, 60))) {
            return null;
        }
        CommitRecord found = new CommitRecord(
                address,
                Integer.toUnsignedLong(bytes.getInt(at + 16)),
                bytes.getInt(at + 20),
                bytes.getLong(at + 24),
                bytes.getLong(at + 32),
                bytes.getLong(at + 40),
                bytes.getLong(at + 48),
                bytes.getInt(at + 56));
        return found.metadataStart >= address + BYTES && found.end >= found.metadataStart ? found : null;
    }

    /** Returns the 64 bytes. */
    public ByteBuffer encode() {
        ByteBuilder bytes = new ByteBuilder()
                .putLong(MAGIC)
                .putLong(address)
                .putInt((int) stepCount)
                .putInt(boot)
                .putLong(root);
        bytes.putLong(addedGroup).putLong(metadataStart).putLong(end).putInt(metadataChecksum);
        return bytes.putInt(Hdf5Checksums.crc(bytes.view())).view();
    }
}
