package org.jadios.hdf5.parse;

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
import org.jadios.core.engine.Attributes;
import org.jadios.core.kernel.ElementArray;
import org.jadios.hdf5.layout.Hdf5Names;
import org.jadios.hdf5.layout.HeaderMessage;
import org.jadios.hdf5.layout.NetcdfNames;
import org.jadios.hdf5.layout.StepMark;
import org.jspecify.annotations.Nullable;

/**
 * A group, dataset or named datatype in an HDF5 file. Decodes its links and attributes on demand.
 */
public final class Hdf5Object {
    /** The references by which netCDF-4 ties variables to dimensions, which are no attributes of any type of ours. */
    private static final Set<String> DIMENSION_SCALES = Set.of(NetcdfNames.DIMENSION_LIST, NetcdfNames.REFERENCE_LIST);

    /** The attributes without which the steps of a file would be misread, or read unchecked. */
    private static final Set<String> BOOKKEEPING = Set.of(Hdf5Names.STEP_COUNT, Hdf5Names.EXACT_NAME, StepMark.NAME);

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
     * @param skipped a line for each attribute that cannot be decoded
     * @param damage those of the lines whose attribute is damaged
     * @param messages all of them as they are stored, also the skipped ones
     */
    public record AttributeSet(
            Map<String, Attribute> byName,
            Map<String, Long> offsets,
            List<String> skipped,
            List<String> damage,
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

    /** Returns the classes that decoding an object's attributes, links and dataset takes, in the order of their use. */
    public static List<Class<?>> decoderClasses() {
        return List.of(
                AttributeMessage.class,
                DatatypeMessage.class,
                Dataspace.class,
                GroupLink.class,
                Hdf5Dataset.class,
                ElementType.class,
                LayoutMessage.class,
                DataLayout.Contiguous.class,
                DataLayout.Chunked.class,
                DataLayout.OnDemand.class);
    }

    /** Returns the file that holds the object. */
    public Hdf5File file() {
        return file;
    }

    /** Returns the address of the header, which identifies the object. */
    public long address() {
        return header.address();
    }

    /** Two objects are equal if they have the same address in the same file. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Hdf5Object object
                && object.address() == address()
                && object.file.path().equals(file.path());
    }

    @Override
    public int hashCode() {
        return 31 * file.path().hashCode() + Long.hashCode(address());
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
        try {
            return GroupLink.allOf(new AddressSpace(file), header);
        } catch (RuntimeException e) {
            throw file.failure("the group at address " + address(), e);
        }
    }

    /** Reads a group's symbol table, or returns null if it keeps its links in another way. */
    public @Nullable SymbolTable symbolTable() {
        return header.find(HeaderMessage.SYMBOL_TABLE) == null
                ? null
                : file.parse("the group at address " + address(), space -> new SymbolTable(space, header));
    }

    /** Prepares to read single links of a group in a file of jadios, or returns null if it has no symbol table. */
    public @Nullable SymbolLookup symbolLookup() {
        try {
            return header.find(HeaderMessage.SYMBOL_TABLE) == null
                    ? null
                    : new SymbolLookup(new AddressSpace(file), header);
        } catch (RuntimeException e) {
            throw file.failure("the group at address " + address(), e);
        }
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
        return file.parse(
                "the dimensions of the dataset at address " + address(),
                space -> new AttributeMessage(ElementArray.littleEndian(message)).addressLists(space));
    }

    /** Decodes a dataset's type and extents. */
    public Hdf5Dataset dataset() {
        try {
            return new Hdf5Dataset(file, new AddressSpace(file), header);
        } catch (RuntimeException | StackOverflowError e) {
            throw file.failure("the dataset at address " + address(), e);
        }
    }

    /** Decodes the attributes. One that cannot be decoded costs no other. */
    public AttributeSet attributes() {
        AttributeSet set = new AttributeSet(
                new HashMap<>(), new HashMap<>(), new ArrayList<>(), new ArrayList<>(), new LinkedHashMap<>());
        try {
            for (ObjectHeader.Message message : header.attributeMessages(new AddressSpace(file))) {
                decode(message, set);
            }
        } catch (RuntimeException | StackOverflowError e) {
            throw file.failure("an attribute of the object at address " + address(), e);
        }
        return set;
    }

    private void decode(ObjectHeader.Message message, AttributeSet into) {
        AttributeMessage attribute = new AttributeMessage(message.bytes());
        String name = attribute.name;
        into.messages.put(name, ElementArray.decode(DataType.INT8, message.bytes()));
        if (DIMENSION_SCALES.contains(name) && isDataset()) {
            return;
        }
        into.offsets.put(name, file.base() + message.address() + attribute.elementsAt);
        try {
            for (Attribute field : attribute.decode(new AddressSpace(file))) {
                // A stored name comes before one that was made for a field.
                Attributes.addUnderFreeName(
                        into.byName, field.name().equals(name) ? into.byName.put(name, field) : field);
            }
        } catch (RuntimeException e) {
            RuntimeException failure = file.failure("its description", e);
            if (BOOKKEEPING.contains(name)
                    || !(failure instanceof DamagedException || failure instanceof UnsupportedException)) {
                throw e;
            }
            String line = "attribute '" + name + "' is left out: " + failure.getMessage();
            into.skipped.add(line);
            if (failure instanceof DamagedException) {
                into.damage.add(line);
            }
        }
    }
}
