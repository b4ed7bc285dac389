package org.jadios.hdf5.parse;

import java.nio.ByteBuffer;
import org.jadios.DamagedException;
import org.jadios.UnsupportedException;

/**
 * Reads the settings that a newer superblock keeps in an object header of its own (HDF5 File Format Specification, II.C), such
 * as where the messages are that several objects share (III.I).
 */
final class SuperblockExtension {
    private static final int SHARED_MESSAGE_TABLE = 15;
    private static final int DRIVER_INFO = 20;
    private static final int CACHE_IMAGE = 24;

    private final AddressSpace space;
    private final ObjectHeader header;

    SuperblockExtension(AddressSpace space, long address) {
        this.space = space;
        header = ObjectHeader.read(space, address);
        if (header.find(CACHE_IMAGE) != null) {
            throw new UnsupportedException("its metadata lies in a cache image, which h5clear -m writes out");
        }
    }

    /** Returns the name of the driver that may have spread the file over several, or an empty string. */
    String driver() {
        return header.find(DRIVER_INFO) == null
                ? ""
                : AddressSpace.text(header.require(space, DRIVER_INFO).slice(1, Long.BYTES));
    }

    /** Returns the heap of the shared messages of a type. */
    FractalHeap sharedHeap(int type) {
        ByteBuffer message = header.require(space, SHARED_MESSAGE_TABLE);
        long address = space.address(message.position(1));
        int indexes = message.get() & 0xff;
        // An index has a bit for each of its types at offset 2, and ends with the address of its heap.
        int indexBytes = 14 + 2 * space.addressBytes();
        ByteBuffer table = space.checksummed(address, 8 + (long) indexes * indexBytes, "SMTB");
        for (int at = 4; at < table.limit(); at += indexBytes) {
            if ((table.getChar(at + 2) >> type & 1) != 0) {
                return new FractalHeap(space, space.address(table.position(at + indexBytes - space.addressBytes())));
            }
        }
        throw new DamagedException("the file shares no messages of type " + type);
    }
}
