package org.jadios.hdf5.parse;

import static org.jadios.hdf5.parse.AddressSpace.number;
import static org.jadios.hdf5.parse.AddressSpace.skip;
import static org.jadios.hdf5.parse.AddressSpace.take;
import static org.jadios.hdf5.parse.AddressSpace.text;

import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jadios.DataType;
import org.jadios.core.kernel.ElementArray;
import org.jadios.hdf5.layout.HeaderMessage;
import org.jspecify.annotations.Nullable;

/**
 * Where a name in an HDF5 group leads: to an object, to a path in the same file, or to another file.
 *
 * @param address that of the object's header, or -1 unless the link is hard
 * @param path that of a soft link
 * @param external the target of a link that is neither hard nor soft
 */
public record GroupLink(
        long address, @Nullable String path, @Nullable External external) {
    /** A link's type and value as they are stored, which is how a writer keeps them. */
    @SuppressWarnings("ArrayRecordComponent")
    public record External(int type, byte[] value) {}

    /** Returns a hard link. */
    public static GroupLink to(long address) {
        return new GroupLink(address, null, null);
    }

    /** Returns a group's links by name. */
    static Map<String, GroupLink> allOf(AddressSpace space, ObjectHeader group) {
        if (group.find(HeaderMessage.SYMBOL_TABLE) != null) {
            return new SymbolTable(space, group).links();
        }
        Map<String, GroupLink> links = new LinkedHashMap<>();
        ByteBuffer info = group.require(space, HeaderMessage.LINK_INFO);
        info.position((info.get(1) & 1) != 0 ? 10 : 2);
        List<ObjectHeader.Message> messages = group.all(HeaderMessage.LINK);
        messages.addAll(DenseStorage.messages(space, info, HeaderMessage.LINK));
        for (ObjectHeader.Message message : messages) {
            readMessage(space, message.bytes(), links);
        }
        return links;
    }

    /** Names are read as UTF-8 even if they are tagged as ASCII, as ADIOS2's and netCDF's are. */
    private static void readMessage(AddressSpace space, ByteBuffer bytes, Map<String, GroupLink> links) {
        int flags = bytes.position(1).get();
        int type = (flags & 8) != 0 ? bytes.get() : 0;
        skip(bytes, ((flags & 4) != 0 ? 8 : 0) + ((flags & 16) != 0 ? 1 : 0));
        String name = text(take(bytes, number(bytes, 1 << (flags & 3))));
        if (type == 0) {
            links.put(name, to(space.address(bytes)));
            return;
        }
        ByteBuffer value = take(bytes, number(bytes, 2));
        links.put(
                name,
                type == 1
                        ? new GroupLink(-1, text(value), null)
                        : new GroupLink(-1, null, new External(type, ElementArray.decode(DataType.INT8, value))));
    }
}
