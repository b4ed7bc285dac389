package org.jadios.hdf5.parse;

import java.nio.ByteBuffer;

/** Reads a local heap, which holds the names in a symbol table or of external files (HDF5 File Format Specification, III.D). */
final class LocalHeap {
    private final ByteBuffer bytes;
    private final boolean hasFreeSpace;

    LocalHeap(AddressSpace space, long address) {
        ByteBuffer header = space.withSignature(address, 8 + 2L * space.lengthBytes() + space.addressBytes(), "HEAP");
        long length = space.length(header.position(8));
        hasFreeSpace = space.length(header) != SymbolTable.NO_FREE_SPACE;
        bytes = space.map(space.address(header), length);
    }

    ByteBuffer bytes() {
        return bytes;
    }

    boolean hasFreeSpace() {
        return hasFreeSpace;
    }
}
