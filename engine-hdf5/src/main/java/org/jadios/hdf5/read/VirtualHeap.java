package org.jadios.hdf5.read;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.IntFunction;
import org.jadios.core.engine.ElementHeap;
import org.jadios.core.engine.StoredType;
import org.jadios.hdf5.parse.ElementType;

/**
 * Finds the strings of variable length of a virtual dataset. Each lies in a heap of its source's file, so an element from
 * another file is marked with the number of the part that it came through. That number is the same on every rank.
 *
 * <pre>
 * stored = u32 length, u64 address of a collection, u32 index in it, which is below 2^16
 * marked = u32 length, u64 address * 2^16 + index, the complement of the part's number
 * </pre>
 *
 * @param own the heap of the virtual dataset's own file
 * @param ofPart gives the heap of a part's source
 */
record VirtualHeap(ElementHeap own, IntFunction<ElementHeap> ofPart) implements ElementHeap {
    private static final int ADDRESS_AT = 4;
    private static final int INDEX_AT = 12;
    private static final int BYTES = 16;

    /** Returns whether elements of a type can be marked. */
    static boolean serves(ElementType element) {
        return element.stored().form() == StoredType.Form.HEAP_TEXT && element.size() == BYTES;
    }

    /** Marks all elements up to a buffer's limit as those of a part. */
    static void mark(ByteBuffer elements, int part) {
        elements.order(ByteOrder.LITTLE_ENDIAN);
        for (int at = 0; at < elements.limit(); at += BYTES) {
            long place = elements.getLong(at + ADDRESS_AT) << Character.SIZE | elements.getChar(at + INDEX_AT);
            elements.putLong(at + ADDRESS_AT, place).putInt(at + INDEX_AT, ~part);
        }
    }

    @Override
    public ByteBuffer items(ByteBuffer element, int itemSize) {
        int part = ~element.getInt(INDEX_AT);
        if (part < 0) {
            return own.items(element, itemSize);
        }
        long place = element.getLong(ADDRESS_AT);
        ByteBuffer stored = ByteBuffer.allocate(BYTES).order(ByteOrder.LITTLE_ENDIAN);
        stored.putInt(element.getInt(0)).putLong(place >>> Character.SIZE).putInt((char) place);
        return ofPart.apply(part).items(stored.flip(), itemSize);
    }

    @Override
    public String target(StoredType.Form form, ByteBuffer element) {
        return own.target(form, element);
    }
}
