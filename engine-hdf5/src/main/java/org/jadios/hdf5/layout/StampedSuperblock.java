package org.jadios.hdf5.layout;

import java.nio.ByteBuffer;
import org.jadios.UnsupportedException;
import org.jadios.storage.ByteBuilder;
import org.jspecify.annotations.Nullable;

/**
 * The first 96 bytes of an HDF5 file that jadios wrote last. Replacing them in one write is what commits a step.
 *
 * <p>They are a superblock of version 0 (HDF5 File Format Specification, II.A), with a stamp in 20 bytes that HDF5 does not
 * use. The HDF5 library erases the stamp when it opens the file for writing.
 *
 * <pre>
 * offset  size  field
 *      0    16  signature, versions, and 8 as the size of addresses and lengths
 *     16     4  the node widths
 *     40     8  end: the address after the last commit
 *     64     8  the address of the root group
 *     76     4  stamp: the number of steps
 *     80     8  stamp: the address of the last {@link CommitRecord} that is known to be on disk, with all before it
 *     88     4  stamp: "jad", and the state plus 128 if the file was taken over
 *     92     4  stamp: CRC32C of the bytes before
 * </pre>
 *
 * @param takenOver whether the file has ever lacked the stamp, so that another program may have changed elements in it
 */
public record StampedSuperblock(
        NodeWidths widths, long end, long root, long stepCount, long syncedRecord, State state, boolean takenOver) {
    /** The number of bytes. */
    public static final int BYTES = 96;

    /** What starts every superblock, read as a big-endian number. */
    public static final long SIGNATURE = 0x894844460d0a1a0aL;

    private static final int MAGIC = 'j' | ('a' << 8) | ('d' << 16);
    private static final int TAKEN_OVER = 1 << 31;
    private static final int MAGIC_AT = 88;
    private static final int CHECKSUM_AT = 92;

    /** What a reader may assume of the commits after the synced one. */
    public enum State {
        /** The writer has closed the file, so anything wrong with them is damage. */
        CLOSED,
        /** The writer syncs them soon. Until then a power cut can take any of their bytes, so readers check them. */
        SYNCING,
        /** The writer never syncs them. Checking them could mean reading the whole file, so readers trust them. */
        UNSYNCED,
        /**
         * Like {@link #SYNCING}, but the writer runs on the host that the synced record names, and no sync has failed. Until
         * that host restarts, it has all their bytes, so anything wrong with them is damage.
         */
        SYNCING_ON_ONE_HOST
    }

    /** Returns whether the first bytes of a file bear the stamp, whole or damaged. */
    public static boolean isStamped(ByteBuffer bytes) {
        return bytes.limit() >= BYTES && bytes.get(8) == 0 && (bytes.getInt(MAGIC_AT) & 0xffffff) == MAGIC;
    }

    /** Decodes the first bytes of a file, or returns null if they lack a stamp with the right checksum. */
    public static @Nullable StampedSuperblock decode(ByteBuffer bytes) {
        if (!isStamped(bytes) || bytes.getInt(CHECKSUM_AT) != Hdf5Checksums.crc(bytes.slice(0, CHECKSUM_AT))) {
            return null;
        }
        int state = (bytes.getInt(MAGIC_AT) & ~TAKEN_OVER) >>> 24;
        if (state >= State.values().length) {
            throw new UnsupportedException("a later release of jadios has left it in the unknown state " + state);
        }
        return new StampedSuperblock(
                new NodeWidths(bytes.getChar(16), bytes.getChar(18)),
                bytes.getLong(40),
                bytes.getLong(64),
                Integer.toUnsignedLong(bytes.getInt(76)),
                bytes.getLong(80),
                State.values()[state],
                (bytes.getInt(MAGIC_AT) & TAKEN_OVER) != 0);
    }

    /** Returns the 96 bytes. */
    @SuppressWarnings("EnumOrdinal")
    public ByteBuffer encode() {
        ByteBuilder bytes = new ByteBuilder().putLong(Long.reverseBytes(SIGNATURE));
        bytes.putInt(0).putByte(0).putByte(Long.BYTES).putByte(Long.BYTES).putByte(0);
        bytes.putShort(widths.leafK()).putShort(widths.internalK()).putInt(0);
        // The base address, no free-space index, the end, and no driver's block.
        bytes.putLong(0).putLong(-1).putLong(end).putLong(-1);
        // The root's symbol table entry, which caches nothing.
        bytes.putLong(0).putLong(root).putInt(0);
        bytes.putInt((int) stepCount)
                .putLong(syncedRecord)
                .putInt(MAGIC | (state.ordinal() << 24) | (takenOver ? TAKEN_OVER : 0));
        return bytes.putInt(Hdf5Checksums.crc(bytes.view())).view();
    }
}
