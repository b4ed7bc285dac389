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
import org.jspecify.annotations.Nullable;

/**
 * Where a name in a group leads. A link to another file has neither an address nor a path.
 *
 * @param address that of the object's header, or -1 unless the link is hard
 * @param path that of a soft link
 */
public record Link(long address, @Nullable String path) {
    private static final int SOFT_ENTRY = 2;

    /** Returns a group's links by name. */
    static Map<String, Link> allOf(AddressSpace space, Header group) {
        Map<String, Link> links = new HashMap<>();
        if (group.find(Header.SYMBOL_TABLE) != null) {
            readSymbolTable(space, group.require(space, Header.SYMBOL_TABLE), links);
            return links;
        }
        ByteBuffer info = group.require(space, Header.LINK_INFO);
        info.position((info.get(1) & 1) != 0 ? 10 : 2);
        group.all(Header.LINK).forEach(message -> readMessage(space, message.bytes(), links));
        DenseStorage.messages(space, info, Header.LINK).forEach(message -> readMessage(space, message.bytes(), links));
        return links;
    }

    /** Each node is read in one call, which keeps the window short in which a live writer can shift its entries. */
    private static void readSymbolTable(AddressSpace space, ByteBuffer table, Map<String, Link> links) {
        List<Long> nodes = BTreeV1.createGroupBTree(space, space.address(table)).getChildAddresses();
        ByteBuffer names = new LocalHeap(space, space.address(table)).getDataBuffer();
        int entrySize = space.getSizeOfLengths() + space.getSizeOfOffsets() + 24;
        for (long node : nodes) {
            long count = number(space.signed(node, 8, "SNOD").position(6), 2);
            for (ByteBuffer entries = space.map(node + 8, count * entrySize); entries.hasRemaining(); ) {
                ByteBuffer entry = take(entries, entrySize);
                String name = text(names.position(Math.toIntExact(space.length(entry))));
                long address = space.address(entry);
                boolean soft = entry.getInt() == SOFT_ENTRY;
                skip(entry, 4);
                links.put(name, soft ? new Link(-1, text(names.position(entry.getInt()))) : new Link(address, null));
            }
        }
    }

    /** jhdf's decoder would garble UTF-8 that is tagged as ASCII, as ADIOS2's and netCDF's names are. */
    private static void readMessage(AddressSpace space, ByteBuffer bytes, Map<String, Link> links) {
        int flags = bytes.position(1).get();
        int type = (flags & 8) != 0 ? bytes.get() : 0;
        skip(bytes, ((flags & 4) != 0 ? 8 : 0) + ((flags & 16) != 0 ? 1 : 0));
        String name = text(take(bytes, number(bytes, 1 << (flags & 3))));
        long address = type == 0 ? space.address(bytes) : -1;
        links.put(name, new Link(address, type == 1 ? text(take(bytes, number(bytes, 2))) : null));
    }
}
