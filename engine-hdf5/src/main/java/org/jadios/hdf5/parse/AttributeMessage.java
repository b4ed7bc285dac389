package org.jadios.hdf5.parse;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.jadios.Attribute;
import org.jadios.DamagedException;
import org.jadios.DataType;
import org.jadios.aggregation.ReservableSpace;
import org.jadios.core.engine.Attributes;
import org.jadios.core.engine.ElementHeap;
import org.jadios.core.engine.StoredType;
import org.jadios.core.engine.StoredType.Form;
import org.jadios.hdf5.layout.DatatypeAttributes;
import org.jadios.hdf5.layout.HeaderMessage;
import org.jadios.storage.MemoryBudget;

/**
 * Decodes one HDF5 attribute message (HDF5 File Format Specification, IV.A.2.m). An attribute with fields becomes one attribute
 * for each innermost field, such as {@code origin.x}. A slash would make it one of another object.
 */
final class AttributeMessage {
    private static final int SHARED_TYPE = 1;
    private static final int SHARED_SPACE = 2;

    final String name;

    private final int flags;
    private final boolean utf8Name;
    private final ByteBuffer datatype;
    private final ByteBuffer dataspace;
    private final ByteBuffer elements;

    /** Where the elements begin in the message. */
    final int elementsAt;

    /** The bytes that strings and sequences have brought in, of which many can refer to the same. */
    private long referredBytes;

    /** Splits a message into its parts, and decodes only the name. */
    AttributeMessage(ByteBuffer bytes) {
        int version = bytes.get();
        if (version < 1 || version > 3) {
            throw new DamagedException("it has the version " + version);
        }
        flags = version == 1 ? 0 : bytes.get();
        utf8Name = version == 3 && bytes.get(8) == 1;
        long alignment = version == 1 ? 8 : 1;
        long nameSize = ReservableSpace.align(bytes.getChar(2), alignment);
        name = AddressSpace.text(AddressSpace.take(bytes.position(version == 3 ? 9 : 8), nameSize));
        datatype = AddressSpace.take(bytes, ReservableSpace.align(bytes.getChar(4), alignment));
        dataspace = AddressSpace.take(bytes, ReservableSpace.align(bytes.getChar(6), alignment));
        elementsAt = bytes.position();
        elements = bytes;
    }

    private StoredType type(AddressSpace space) {
        return DatatypeMessage.decode(
                space,
                (flags & SHARED_TYPE) != 0 ? ObjectHeader.resolve(space, datatype, HeaderMessage.DATATYPE) : datatype);
    }

    private Dataspace shape(AddressSpace space) {
        return Dataspace.decode(
                space,
                (flags & SHARED_SPACE) != 0
                        ? ObjectHeader.resolve(space, dataspace, HeaderMessage.DATASPACE)
                        : dataspace);
    }

    private ByteBuffer elements(StoredType type, Dataspace shape) {
        return AddressSpace.take(elements, Math.multiplyExact(shape.elementCount(), type.size()));
    }

    /** Returns the addresses in each of the sequences of object references, or none if the attribute is of another type. */
    List<List<Long>> addressLists(AddressSpace space) {
        StoredType type = type(space);
        StoredType item = type.form() == Form.SEQUENCE ? type.members().get(1).type() : type;
        List<List<Long>> lists = new ArrayList<>();
        if (type.form() == Form.SEQUENCE && item.form() == Form.OBJECT_REFERENCE) {
            ByteBuffer sequences = elements(type, shape(space));
            for (int i = 0; i < sequences.limit() / type.size(); i++) {
                ByteBuffer items = space.file().heap().items(type.element(sequences, i), item.size());
                count(items.limit());
                List<Long> addresses = new ArrayList<>();
                for (int j = 0; j < items.limit() / item.size(); j++) {
                    addresses.add(space.address(item.element(items, j)));
                }
                lists.add(addresses);
            }
        }
        return lists;
    }

    /** Decodes the attribute. One of several dimensions is flattened. */
    List<Attribute> decode(AddressSpace space) {
        StoredType type = type(space);
        Dataspace shape = shape(space);
        List<Attribute> found = new ArrayList<>();
        add(name, type, elements(type, shape), shape.extents().length > 0, space.file(), found);
        return found;
    }

    private void add(
            String path, StoredType type, ByteBuffer bytes, boolean array, Hdf5File file, List<Attribute> found) {
        if (type.form() == Form.ARRAY) {
            add(path, type.scalar(), bytes, true, file, found);
        } else if (type.form() == Form.NUMBER) {
            // jadios marks a char by being big-endian. It also tags all names as UTF-8, which h5repack undoes.
            boolean chars = type.type() == DataType.UINT8
                    && type.order().equals(ByteOrder.BIG_ENDIAN)
                    && (utf8Name || file.hasSteps());
            DataType<?, ?> shown = chars ? DataType.CHAR : type.type();
            found.add(Attributes.ofBytes(path, shown, array, type.numbers(bytes)));
            if (!type.enumValues().isEmpty()) {
                DatatypeAttributes.describe(path + ".", type, found);
            }
        } else if (type.type() == DataType.STRING) {
            found.add(Attributes.ofStrings(path, array, strings(type, bytes, array, file)));
            if (type.isReference()) {
                DatatypeAttributes.describe(path + ".", type, found);
            }
        } else {
            for (StoredType.Member member : type.members()) {
                ByteBuffer field = type.select(member, bytes, heapOf(type, file));
                count(field.limit());
                add(path + "." + member.name(), member.type(), field, array || type.isItems(member), file, found);
            }
        }
    }

    private static ElementHeap heapOf(StoredType type, Hdf5File file) {
        return type.refersToFile() ? file.heap() : ElementHeap.NONE;
    }

    private List<byte[]> strings(StoredType type, ByteBuffer bytes, boolean array, Hdf5File file) {
        // ADIOS2 pads the strings of an array with spaces, although their type says that they end with a zero.
        boolean spaces = array && type.form() == Form.TERMINATED_TEXT;
        for (int i = 0; spaces && i < bytes.limit(); i++) {
            spaces = bytes.get(i) != 0;
        }
        ElementHeap heap = heapOf(type, file);
        StoredType actual = spaces && file.hasSteps() ? StoredType.string(Form.SPACE_PADDED_TEXT, type.size()) : type;
        List<byte[]> strings = new ArrayList<>();
        for (int i = 0; i < bytes.limit() / type.size(); i++) {
            strings.add(actual.text(bytes, i, heap));
            count(strings.get(i).length);
        }
        return strings;
    }

    private void count(long bytes) {
        referredBytes += bytes;
        MemoryBudget.ONE_ALLOCATION.admit(referredBytes, "it");
    }
}
