package org.jadios.hdf5.parse;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jadios.DamagedException;

/**
 * One collection of HDF5's global heap, which holds strings and sequences of variable length, regions and the mappings of
 * virtual datasets (HDF5 File Format Specification, III.E). Immutable.
 */
final class GlobalHeap {
    private static final int ALIGNMENT = 8;

    private final long address;
    private final ByteBuffer bytes;
    private final int headerBytes;
    private final int lengthBytes;

    /** Where the header of each object lies, by its index, or 0. */
    private int[] places = new int[64];

    GlobalHeap(AddressSpace space, long address) {
        this.address = address;
        lengthBytes = space.lengthBytes();
        // The collection's header and each object's have the same length.
        headerBytes = (8 + lengthBytes + ALIGNMENT - 1) & -ALIGNMENT;
        long size =
                space.length(space.withSignature(address, headerBytes, "GCOL").position(8));
        bytes = space.map(address, size);
        for (long at = headerBytes; at + headerBytes <= size && bytes.getChar((int) at) != 0; ) {
            int index = bytes.getChar((int) at);
            long length = lengthAt((int) at);
            if (length < 0 || length > size - at - headerBytes) {
                throw new DamagedException(
                        "object " + index + " of the heap at address " + address + " passes its end");
            }
            if (index >= places.length) {
                places = Arrays.copyOf(places, 2 * index);
            }
            places[index] = (int) at;
            at += headerBytes + ((length + ALIGNMENT - 1) & -ALIGNMENT);
        }
    }

    private long lengthAt(int header) {
        return AddressSpace.number(bytes.slice(header + 8, lengthBytes), lengthBytes);
    }

    /** Returns an object's bytes, as a little-endian view. */
    ByteBuffer object(int index) {
        if (index < 1 || index >= places.length || places[index] == 0) {
            throw new DamagedException(
                    "the heap at address " + address + " has no object " + Integer.toUnsignedString(index));
        }
        return bytes.slice(places[index] + headerBytes, (int) lengthAt(places[index]))
                .order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Returns about how much memory this takes. */
    long weight() {
        return bytes.capacity() + (long) Integer.BYTES * places.length;
    }
}
