package org.jadios.hdf5.parse;

import static org.jadios.hdf5.parse.AddressSpace.number;
import static org.jadios.hdf5.parse.AddressSpace.skip;
import static org.jadios.hdf5.parse.AddressSpace.take;
import static org.jadios.hdf5.parse.AddressSpace.text;

import io.jhdf.LocalHeap;
import io.jhdf.btree.BTreeV1;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jadios.core.kernel.ElementArray;

/**
 * The links of a group of the original kind (HDF5 File Format Specification, III.B and III.C).
 *
 * <pre>
 * node  = "SNOD", u16 version, u16 count, entries sorted by name
 * entry = offset of the name in the heap, address of the object, u32 kind, 4 unused bytes, 16 bytes by kind
 * </pre>
 */
final class SymbolTable {
    private static final int COUNT_AT = 6;
    private static final int ENTRIES_AT = 8;
    private static final int SOFT_ENTRY = 2;

    private final AddressSpace space;
    private final List<Long> nodes;
    private final ByteBuffer names;
    private final int entrySize;

    SymbolTable(AddressSpace space, ObjectHeader group) {
        this.space = space;
        ByteBuffer message = group.require(space, ObjectHeader.SYMBOL_TABLE);
        nodes = BTreeV1.createGroupBTree(space, space.address(message)).getChildAddresses();
        names = new LocalHeap(space, space.address(message)).getDataBuffer();
        entrySize = space.getSizeOfLengths() + space.getSizeOfOffsets() + 24;
    }

    void addLinks(Map<String, GroupLink> links) {
        for (long node : nodes) {
            for (ByteBuffer entries = entries(node); entries.hasRemaining(); ) {
                ByteBuffer entry = take(entries, entrySize);
                String name = name(entry);
                long address = space.address(entry);
                boolean soft = entry.getInt() == SOFT_ENTRY;
                skip(entry, 4);
                links.put(
                        name,
                        soft ? new GroupLink(-1, text(names.position(entry.getInt()))) : new GroupLink(address, null));
            }
        }
    }

    /** Returns the writes, by offset in the file, that remove some links. Each leaves a valid table. */
    Map<Long, ByteBuffer> removal(Predicate<String> unwanted) {
        Map<Long, ByteBuffer> writes = new HashMap<>();
        for (long node : nodes) {
            ByteBuffer entries = entries(node);
            ByteBuffer kept = ElementArray.littleEndian(new byte[Short.BYTES + entries.limit()])
                    .position(Short.BYTES);
            while (entries.hasRemaining()) {
                ByteBuffer entry = take(entries, entrySize);
                if (!unwanted.test(name(entry))) {
                    kept.put(entry.rewind());
                }
            }
            if (kept.hasRemaining()) {
                kept.putShort(0, (short) (kept.position() / entrySize));
                writes.put(space.getUserBlockSize() + node + COUNT_AT, kept.rewind());
            }
        }
        return writes;
    }

    /** They are read in one call, which keeps the window short in which a live writer can shift them. */
    private ByteBuffer entries(long node) {
        long count = number(space.withSignature(node, ENTRIES_AT, "SNOD").position(COUNT_AT), Short.BYTES);
        return space.map(node + ENTRIES_AT, count * entrySize);
    }

    private String name(ByteBuffer entry) {
        return text(names.position(Math.toIntExact(space.length(entry))));
    }
}
