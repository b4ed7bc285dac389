package org.jadios.hdf5.encode;

import java.util.List;
import org.jadios.storage.ByteBuilder;

/**
 * Writes elements of variable length, such as strings and lists of references, into global heap collections (HDF5 File Format
 * Specification, III.E).
 */
public final class GlobalHeapEncoder {
    /** Some readers refuse a smaller collection. */
    private static final int MIN_BYTES = 4096;

    private static final int HEADER_BYTES = 16;

    /** An object's index has 16 bits, and 0 stands for the free space. */
    private static final int MAX_OBJECTS = 60_000;

    private GlobalHeapEncoder() {}

    /**
     * Stores the elements, and returns the {@link Datatypes#HEAP_REFERENCE_BYTES} by which a dataset or an attribute refers to
     * each. An empty one is not stored.
     *
     * @param itemBytes the size of what the elements are sequences of
     */
    public static byte[] write(MetadataBuffer out, List<byte[]> elements, int itemBytes) {
        ByteBuilder references = new ByteBuilder();
        for (int from = 0; from < elements.size(); from += MAX_OBJECTS) {
            writeCollection(
                    out, elements.subList(from, Math.min(elements.size(), from + MAX_OBJECTS)), itemBytes, references);
        }
        return references.toArray();
    }

    private static void writeCollection(
            MetadataBuffer out, List<byte[]> elements, int itemBytes, ByteBuilder references) {
        long address = out.address();
        ByteBuilder objects = new ByteBuilder();
        int index = 0;
        for (byte[] element : elements) {
            if (element.length == 0) {
                references.zeros(Datatypes.HEAP_REFERENCE_BYTES);
            } else {
                objects.putLong(++index).putLong(element.length).put(element).pad(8);
                references.putInt(element.length / itemBytes).putLong(address).putInt(index);
            }
        }
        if (index > 0) {
            // The last object is the free space, whose size includes its own header.
            long size = Math.max(MIN_BYTES, 2L * HEADER_BYTES + objects.size());
            long free = size - HEADER_BYTES - objects.size();
            objects.putLong(0).putLong(free);
            out.begin("GCOL");
            out.bytes().putInt(1).putLong(size).put(objects.view());
            out.padTo(address + size);
        }
    }
}
