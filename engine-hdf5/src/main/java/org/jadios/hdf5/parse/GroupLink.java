package org.jadios.hdf5.parse;

import static org.jadios.hdf5.parse.AddressSpace.number;
import static org.jadios.hdf5.parse.AddressSpace.skip;
import static org.jadios.hdf5.parse.AddressSpace.take;
import static org.jadios.hdf5.parse.AddressSpace.text;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a name in a group leads. A link to another file has neither an address nor a path.
 *
 * @param address that of the object's header, or -1 unless the link is hard
 * @param path that of a soft link
 */
public record GroupLink(long address, @Nullable String path) {
    /** Returns a group's links by name. */
    static Map<String, GroupLink> allOf(AddressSpace space, ObjectHeader group) {
        Map<String, GroupLink> links = new HashMap<>();
        if (group.find(ObjectHeader.SYMBOL_TABLE) != null) {
            new SymbolTable(space, group).addLinks(links);
            return links;
        }
        ByteBuffer info = group.require(space, ObjectHeader.LINK_INFO);
        info.position((info.get(1) & 1) != 0 ? 10 : 2);
        group.all(ObjectHeader.LINK).forEach(message -> readMessage(space, message.bytes(), links));
        DenseStorage.messages(space, info, ObjectHeader.LINK)
                .forEach(message -> readMessage(space, message.bytes(), links));
        return links;
    }

    /** jhdf's decoder would garble UTF-8 that is tagged as ASCII, as ADIOS2's and netCDF's names are. */
    private static void readMessage(AddressSpace space, ByteBuffer bytes, Map<String, GroupLink> links) {
        int flags = bytes.position(1).get();
        int type = (flags & 8) != 0 ? bytes.get() : 0;
        skip(bytes, ((flags & 4) != 0 ? 8 : 0) + ((flags & 16) != 0 ? 1 : 0));
        String name = text(take(bytes, number(bytes, 1 << (flags & 3))));
        long address = type == 0 ? space.address(bytes) : -1;
        links.put(name, new GroupLink(address, type == 1 ? text(take(bytes, number(bytes, 2))) : null));
    }
}
