package org.jadios.core.engine;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jadios.DamagedException;
import org.jadios.DataType;
import org.jadios.storage.MemoryBudget;
import org.jspecify.annotations.Nullable;

/**
 * Describes the bytes of one stored element that is more than a plain number, such as a string or a compound, and takes such
 * elements apart. Engines decode it from HDF5's datatypes and from ADIOS2's struct definitions.
 *
 * @param type what the element reads as; for an array, what its items do
 * @param size the stored bytes
 * @param order that of a number
 * @param conversion null unless it is a number that has to be widened to the type
 * @param extents those of an array, and otherwise none
 * @param members the fields of a compound or a sequence, or the one item of an array
 * @param enumValues the names of an enumeration with their values, and otherwise empty
 */
@SuppressWarnings("ArrayRecordComponent")
public record StoredType(
        Form form,
        DataType<?, ?> type,
        int size,
        ByteOrder order,
        @Nullable NumberWidening conversion,
        long[] extents,
        List<Member> members,
        Map<String, Long> enumValues) {
    /** The name of the field that holds a sequence's items. */
    public static final String ITEMS = "items";

    private static final long[] NONE = {};

    /** What kind of thing an element is. */
    public enum Form {
        NUMBER,
        /** Text that ends at its first zero. */
        TERMINATED_TEXT,
        ZERO_PADDED_TEXT,
        /** Text as Fortran pads it. */
        SPACE_PADDED_TEXT,
        /** Text of variable length, in the {@link ElementHeap}. */
        HEAP_TEXT,
        OBJECT_REFERENCE,
        /** A reference to a part of an array. */
        REGION_REFERENCE,
        /** A reference that says itself what kind it is. */
        TAGGED_REFERENCE,
        COMPOUND,
        ARRAY,
        /** Any number of items, in the {@link ElementHeap}. */
        SEQUENCE
    }

    /** A named part of an element, at an offset in bytes. The items of a sequence lie elsewhere. */
    public record Member(String name, int offset, StoredType type) {}

    /** Returns a number. */
    public static StoredType number(
            DataType<?, ?> type, int size, ByteOrder order, @Nullable NumberWidening conversion) {
        return new StoredType(Form.NUMBER, type, size, order, conversion, NONE, List.of(), Map.of());
    }

    /** Returns a little-endian number that needs no widening. */
    public static StoredType number(DataType<?, ?> type) {
        return number(type, type.size(), ByteOrder.LITTLE_ENDIAN, null);
    }

    /** Returns this integer as an enumeration. */
    public StoredType withEnumValues(Map<String, Long> values) {
        return new StoredType(form, type, size, order, conversion, extents, members, values);
    }

    /** Returns text or a reference, which both read as strings. */
    public static StoredType string(Form form, int size) {
        return of(form, DataType.STRING, size, NONE, List.of());
    }

    /** Returns a compound, and fails unless its members lie inside it. A repeated name gets the member's number added. */
    public static StoredType compound(int size, List<Member> members) {
        Map<String, Member> byName = new LinkedHashMap<>();
        for (Member member : members) {
            if (member.offset < 0 || member.type.size > size - member.offset) {
                throw new DamagedException(
                        "its field '" + member.name + "' lies outside the " + size + " bytes of an element");
            }
            String name = member.name;
            while (byName.containsKey(name)) {
                name += "#" + byName.size();
            }
            byName.put(name, new Member(name, member.offset, member.type));
        }
        return members.isEmpty()
                ? opaque(size)
                : of(Form.COMPOUND, DataType.STRUCT, size, NONE, List.copyOf(byName.values()));
    }

    /** Returns bytes of unknown meaning, as a compound with the one field {@code bytes}. */
    public static StoredType opaque(int size) {
        return compound(size, List.of(new Member("bytes", 0, array(new long[] {size}, number(DataType.UINT8)))));
    }

    /** Returns a row-major array. An array of arrays becomes one with the dimensions of both. */
    public static StoredType array(long[] extents, StoredType item) {
        long size = item.size;
        for (long extent : extents) {
            if (extent < 1 || extent > Integer.MAX_VALUE / size) {
                throw new DamagedException("its elements cannot be arrays of the extents " + Arrays.toString(extents));
            }
            size *= extent;
        }
        long[] all = Arrays.copyOf(extents, extents.length + item.extents.length);
        System.arraycopy(item.extents, 0, all, extents.length, item.extents.length);
        return of(Form.ARRAY, item.type, (int) size, all, List.of(new Member("", 0, item.scalar())));
    }

    /** Returns a sequence, with a field for its length and one for its {@link #ITEMS}. */
    public static StoredType sequence(int size, StoredType item) {
        return of(
                Form.SEQUENCE,
                DataType.STRUCT,
                size,
                NONE,
                List.of(new Member("lengths", 0, number(DataType.UINT32)), new Member(ITEMS, 0, item)));
    }

    private static StoredType of(Form form, DataType<?, ?> type, int size, long[] extents, List<Member> members) {
        return new StoredType(form, type, size, ByteOrder.LITTLE_ENDIAN, null, extents, members, Map.of());
    }

    /** Returns the item of an array, and otherwise this. */
    public StoredType scalar() {
        return form == Form.ARRAY ? members.get(0).type : this;
    }

    /** Returns whether a member is the items of this sequence. */
    public boolean isItems(Member member) {
        return form == Form.SEQUENCE && member.name.equals(ITEMS);
    }

    /** Returns whether any part of an element refers to the {@link ElementHeap}, and so means nothing in another file. */
    public boolean refersToFile() {
        for (Member member : members) {
            if (member.type.refersToFile()) {
                return true;
            }
        }
        return form == Form.SEQUENCE || form == Form.HEAP_TEXT || isReference();
    }

    /** Returns whether this is one of the kinds of reference. */
    public boolean isReference() {
        return form == Form.OBJECT_REFERENCE || form == Form.REGION_REFERENCE || form == Form.TAGGED_REFERENCE;
    }

    /** Returns one member of each of a buffer's elements, end to end. For the items of sequences, it returns all of them. */
    public ByteBuffer select(Member member, ByteBuffer elements, ElementHeap heap) {
        int count = elements.limit() / size;
        int width = member.type.size;
        if (isItems(member)) {
            List<ByteBuffer> sequences = new ArrayList<>();
            long length = 0;
            for (int i = 0; i < count; i++) {
                sequences.add(heap.items(element(elements, i), width));
                length += sequences.get(i).remaining();
                MemoryBudget.ONE_ALLOCATION.admit(length, "A list of sequences");
            }
            ByteBuffer all = ByteBuffer.wrap(MemoryBudget.newBytes(length, "A list of sequences"));
            sequences.forEach(all::put);
            return all.flip();
        }
        byte[] selected = new byte[count * width];
        for (int i = 0; i < count; i++) {
            elements.get(i * size + member.offset, selected, i * width, width);
        }
        return ByteBuffer.wrap(selected);
    }

    /** Returns one of a buffer's elements, as a little-endian view. */
    public ByteBuffer element(ByteBuffer elements, int index) {
        return elements.slice(index * size, size).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Returns a buffer's numbers as elements of the type, in the byte order of the result. */
    public ByteBuffer numbers(ByteBuffer elements) {
        ByteBuffer stored = elements.duplicate().order(order);
        return conversion == null ? stored : conversion.widen(stored);
    }

    /** Returns the bytes of one of a buffer's strings, without padding. For a reference, those are its target's path. */
    public byte[] text(ByteBuffer elements, int index, ElementHeap heap) {
        ByteBuffer bytes = element(elements, index);
        if (isReference()) {
            return heap.target(form, bytes).getBytes(StandardCharsets.UTF_8);
        }
        bytes = form == Form.HEAP_TEXT ? heap.items(bytes, 1) : bytes;
        int end = 0;
        if (form == Form.TERMINATED_TEXT || form == Form.HEAP_TEXT) {
            while (end < bytes.limit() && bytes.get(end) != 0) {
                end++;
            }
        } else {
            end = size;
            while (end > 0
                    && (bytes.get(end - 1) == 0 || (form == Form.SPACE_PADDED_TEXT && bytes.get(end - 1) == ' '))) {
                end--;
            }
        }
        byte[] text = new byte[end];
        bytes.get(0, text);
        return text;
    }

    /** Follows all that a buffer's elements refer to, and fails if any of it is damaged. */
    public void checkReferred(ByteBuffer elements, ElementHeap heap) {
        if (!refersToFile()) {
            return;
        }
        if (form == Form.ARRAY) {
            scalar().checkReferred(elements, heap);
        } else if (form == Form.COMPOUND) {
            members.forEach(member -> member.type.checkReferred(select(member, elements, heap), heap));
        } else {
            for (int i = 0; i < elements.limit() / size; i++) {
                if (form == Form.SEQUENCE) {
                    StoredType item = members.get(1).type;
                    item.checkReferred(heap.items(element(elements, i), item.size), heap);
                } else {
                    byte[] unused = text(elements, i, heap);
                }
            }
        }
    }

    /** Adds this to a message for another rank, without the names of an enumeration. */
    void writeTo(RankMessage.Out out) {
        out.putString(form.name()).putType(type).putInt(size).putBoolean(order.equals(ByteOrder.BIG_ENDIAN));
        out.putBoolean(conversion != null);
        if (conversion != null) {
            conversion.put(out);
        }
        out.putLongs(extents)
                .putList(
                        members,
                        member -> member.type.writeTo(out.putString(member.name).putInt(member.offset)));
    }

    static StoredType readFrom(RankMessage.In in) {
        return new StoredType(
                Form.valueOf(in.getString()),
                in.getType(),
                in.getInt(),
                in.getBoolean() ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN,
                in.getBoolean() ? NumberWidening.get(in) : null,
                in.getLongs(),
                in.getList(() -> new Member(in.getString(), in.getInt(), readFrom(in))),
                Map.of());
    }
}
