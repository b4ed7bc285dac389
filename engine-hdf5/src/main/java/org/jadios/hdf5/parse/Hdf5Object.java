package org.jadios.hdf5.parse;

import static org.jadios.hdf5.parse.AddressSpace.number;
import static org.jadios.hdf5.parse.AddressSpace.take;

import io.jhdf.GlobalHeap;
import io.jhdf.object.message.DataSpace;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jadios.Attribute;
import org.jadios.DamagedException;
import org.jadios.DataType;
import org.jadios.UnsupportedException;
import org.jadios.aggregation.ReservableSpace;
import org.jadios.core.engine.Attributes;
import org.jadios.core.engine.NumberWidening;
import org.jadios.core.kernel.ElementArray;
import org.jadios.hdf5.layout.HeaderMessage;
import org.jadios.hdf5.layout.NetcdfNames;
import org.jspecify.annotations.Nullable;

/**
 * A group, dataset or named datatype in an HDF5 file. Decodes its links and attributes on demand.
 */
public final class Hdf5Object {
    /** The references by which netCDF-4 ties variables to dimensions, which are no attributes of any type of ours. */
    private static final Set<String> DIMENSION_SCALES = Set.of(NetcdfNames.DIMENSION_LIST, NetcdfNames.REFERENCE_LIST);

    private static final Set<Integer> REBUILT_MESSAGES = Set.of(
            HeaderMessage.LINK_INFO,
            HeaderMessage.LINK,
            HeaderMessage.GROUP_INFO,
            HeaderMessage.SYMBOL_TABLE,
            HeaderMessage.ATTRIBUTE,
            HeaderMessage.ATTRIBUTE_INFO,
            HeaderMessage.CONTINUATION,
            HeaderMessage.MODIFICATION_TIME,
            HeaderMessage.REFERENCE_COUNT);

    private final Hdf5File file;
    private final ObjectHeader header;

    /**
     * An object's attributes.
     *
     * @param offsets where the elements of each lie in the file
     * @param skipped a line for each attribute that jadios has no type for
     * @param messages all of them as they are stored, also the skipped ones
     */
    public record AttributeSet(
            Map<String, Attribute> byName,
            Map<String, Long> offsets,
            List<String> skipped,
            Map<String, byte[]> messages) {
        /** Returns whether an attribute's name is tagged as UTF-8. jadios tags every name so; other programs rarely do. */
        public boolean hasUtf8Name(String name) {
            byte[] message = messages.get(name);
            return message != null && message[0] == 3 && message[8] == 1;
        }
    }

    Hdf5Object(Hdf5File file, ObjectHeader header) {
        this.file = file;
        this.header = header;
        if (!isGroup() && header.find(HeaderMessage.DATATYPE) == null) {
            throw new DamagedException("it is neither a group nor a dataset");
        }
    }

    /** Returns the file that holds the object. */
    public Hdf5File file() {
        return file;
    }

    /** Returns the address of the header, which identifies the object. */
    public long address() {
        return header.address();
    }

    /** Returns whether the header has a checksum. All that jadios writes do; by default those of h5py do not. */
    public boolean isChecksummed() {
        return header.checksummed();
    }

    /** Returns whether this is a group. */
    public boolean isGroup() {
        return header.find(HeaderMessage.SYMBOL_TABLE) != null || header.find(HeaderMessage.LINK_INFO) != null;
    }

    /** Returns whether this is a dataset. */
    public boolean isDataset() {
        return header.find(HeaderMessage.LAYOUT) != null || header.find(HeaderMessage.DATASPACE) != null;
    }

    /** Returns a group's links by name. */
    public Map<String, GroupLink> links() {
        return file.parse("the group at address " + address(), space -> GroupLink.allOf(space, header));
    }

    /** Reads a group's symbol table, or returns null if it keeps its links in another way. */
    public @Nullable SymbolTable symbolTable() {
        return header.find(HeaderMessage.SYMBOL_TABLE) == null
                ? null
                : file.parse("the group at address " + address(), space -> new SymbolTable(space, header));
    }

    /** Returns the header's messages other than those for links and attributes, for a writer that writes it anew. */
    public List<HeaderMessage> description() {
        return header.messages().stream()
                .filter(message -> !REBUILT_MESSAGES.contains(message.type()))
                .map(message -> new HeaderMessage(
                        message.type(), message.flags(), ElementArray.decode(DataType.INT8, message.bytes())))
                .toList();
    }

    /** Returns, for each dimension of a dataset, the addresses of its dimension scales. Empty if it has none. */
    public List<List<Long>> dimensionScales() {
        byte[] message = isDataset() ? attributes().messages().get(NetcdfNames.DIMENSION_LIST) : null;
        if (message == null) {
            return List.of();
        }
        return file.parse("the dimensions of the dataset at address " + address(), space -> {
            ByteBuffer bytes = ElementArray.littleEndian(message);
            AttributeParts parts = AttributeParts.take(bytes);
            List<List<Long>> dimensions = new ArrayList<>();
            // The datatype's class is that of sequences, and the class of their items that of references.
            boolean references =
                    (parts.flags & 3) == 0 && (parts.type.get(0) & 15) == 9 && (parts.type.get(8) & 15) == 7;
            for (long left = references
                            ? DataSpace.readDataSpace(parts.space, space.getSuperblock())
                                    .getTotalLength()
                            : 0;
                    left > 0;
                    left--) {
                int count = bytes.getInt();
                long heap = space.address(bytes);
                int index = bytes.getInt();
                List<Long> scales = new ArrayList<>();
                ByteBuffer items = count == 0
                        ? bytes
                        : new GlobalHeap(space, heap).getObjectData(index).order(ByteOrder.LITTLE_ENDIAN);
                for (int i = 0; i < count; i++) {
                    scales.add(space.address(items));
                }
                dimensions.add(scales);
            }
            return dimensions;
        });
    }

    /** Decodes a dataset's type and extents. */
    public Hdf5Dataset dataset() {
        return file.parse("the dataset at address " + address(), space -> new Hdf5Dataset(file, space, header));
    }

    /** Decodes the attributes. One of several dimensions is flattened. */
    public AttributeSet attributes() {
        return file.parse("an attribute of the object at address " + address(), space -> {
            AttributeSet set =
                    new AttributeSet(new HashMap<>(), new HashMap<>(), new ArrayList<>(), new LinkedHashMap<>());
            for (ObjectHeader.Message message : header.attributeMessages(space)) {
                // Strings can bring in a whole heap each, so each attribute has a limit of its own.
                decode(new AddressSpace(file), message, set);
            }
            return set;
        });
    }

    /** What precedes the elements in an attribute message. The datatype and the dataspace are still encoded. */
    private record AttributeParts(int flags, String name, ByteBuffer type, ByteBuffer space) {
        /** Takes the parts, and leaves the buffer at the elements. */
        static AttributeParts take(ByteBuffer bytes) {
            int version = bytes.get();
            int flags = version == 1 ? 0 : bytes.get();
            long alignment = version == 1 ? 8 : 1;
            long nameSize = ReservableSpace.align(number(bytes.position(2), 2), alignment);
            long typeSize = ReservableSpace.align(number(bytes, 2), alignment);
            long spaceSize = ReservableSpace.align(number(bytes, 2), alignment);
            String name = AddressSpace.text(AddressSpace.take(bytes.position(version == 3 ? 9 : 8), nameSize));
            return new AttributeParts(
                    flags, name, AddressSpace.take(bytes, typeSize), AddressSpace.take(bytes, spaceSize));
        }
    }

    private void decode(AddressSpace space, ObjectHeader.Message message, AttributeSet into) {
        ByteBuffer bytes = message.bytes();
        AttributeParts parts = AttributeParts.take(bytes);
        String name = parts.name;
        into.messages.put(name, ElementArray.decode(DataType.INT8, message.bytes()));
        if (DIMENSION_SCALES.contains(name) && isDataset()) {
            return;
        }
        try {
            ElementType element = ElementType.decode(
                    (parts.flags & 1) != 0
                            ? ObjectHeader.resolve(space, parts.type, HeaderMessage.DATATYPE)
                            : parts.type);
            if (element.type() == DataType.STRUCT) {
                throw new UnsupportedException("jadios has no such type of attribute");
            }
            DataSpace extents = DataSpace.readDataSpace(
                    (parts.flags & 2) != 0
                            ? ObjectHeader.resolve(space, parts.space, HeaderMessage.DATASPACE)
                            : parts.space,
                    space.getSuperblock());
            boolean array = extents.getDimensionsAsLong().length > 0 || extents.getTotalLength() == 0;
            into.offsets.put(name, file.base() + message.address() + bytes.position());
            ByteBuffer data = take(bytes, Math.multiplyExact(extents.getTotalLength(), element.size()));
            data.order(element.order());
            NumberWidening conversion = element.conversion();
            data = conversion == null ? data : conversion.widen(data);
            boolean chars = element.type() == DataType.UINT8 && element.order().equals(ByteOrder.BIG_ENDIAN);
            DataType<?, ?> type = chars ? DataType.CHAR : element.type();
            into.byName.put(
                    name,
                    element.type() == DataType.STRING
                            ? Attributes.ofStrings(name, array, element.strings(space, data, array))
                            : Attributes.ofBytes(name, type, array, data));
        } catch (UnsupportedException e) {
            into.skipped.add("attribute '" + name + "' is left out: " + e.getMessage());
        }
    }
}
