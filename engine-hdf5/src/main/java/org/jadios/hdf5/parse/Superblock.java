package org.jadios.hdf5.parse;

import static org.jadios.hdf5.parse.AddressSpace.numberOrUndefined;
import static org.jadios.hdf5.parse.AddressSpace.skip;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jadios.DamagedException;
import org.jadios.UnsupportedException;
import org.jadios.hdf5.layout.NodeWidths;

/**
 * The superblock of an HDF5 file, of version 0 to 3 (HDF5 File Format Specification, II.A).
 *
 * @param length the number of bytes from the superblock's start to the file's recorded end
 * @param extension the address of an object header with further settings, or -1
 * @param driverBlock the address of the settings of a driver that spreads the file over several, or -1
 * @param swmr whether a writer in single-writer, multiple-reader mode has the file open, or died with it open
 */
record Superblock(
        int version,
        int addressBytes,
        int lengthBytes,
        NodeWidths widths,
        long length,
        long root,
        long extension,
        long driverBlock,
        boolean swmr) {
    /** Enough for any superblock. */
    static final int MOST_BYTES = 256;

    private static final int SWMR_FLAG = 4;

    static Superblock decode(ByteBuffer start) {
        ByteBuffer bytes = start.duplicate().order(ByteOrder.LITTLE_ENDIAN);
        int version = bytes.get(8) & 0xff;
        if (version > 3) {
            throw new UnsupportedException("it has the unknown version " + version);
        }
        boolean original = version < 2;
        int addressBytes = checkedWidth(bytes.get(original ? 13 : 9));
        int lengthBytes = checkedWidth(bytes.get(original ? 14 : 10));
        bytes.position(version == 0 ? 24 : version == 1 ? 28 : 12);
        // Addresses count from wherever the superblock is now. The stored base is where it was when the end was
        // recorded.
        long base = numberOrUndefined(bytes, addressBytes);
        long extension = numberOrUndefined(bytes, addressBytes);
        long length = numberOrUndefined(bytes, addressBytes) - base;
        if (original) {
            long driverBlock = numberOrUndefined(bytes, addressBytes);
            // The root's symbol table entry starts with the offset of its name.
            skip(bytes, lengthBytes);
            long root = numberOrUndefined(bytes, addressBytes);
            NodeWidths widths = new NodeWidths(bytes.getChar(16), bytes.getChar(18));
            return new Superblock(version, addressBytes, lengthBytes, widths, length, root, -1, driverBlock, false);
        }
        long root = numberOrUndefined(bytes, addressBytes);
        boolean swmr = version == 3 && (bytes.get(11) & SWMR_FLAG) != 0;
        ObjectHeader.withoutChecksum(bytes.limit(bytes.position() + Integer.BYTES));
        return new Superblock(
                version, addressBytes, lengthBytes, NodeWidths.DEFAULT, length, root, extension, -1, swmr);
    }

    private static int checkedWidth(int width) {
        if (width < 2 || width > 32 || Integer.bitCount(width) != 1) {
            throw new DamagedException("its addresses or lengths have " + width + " bytes");
        }
        return width;
    }
}
