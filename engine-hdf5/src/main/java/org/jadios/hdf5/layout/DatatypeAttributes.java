package org.jadios.hdf5.layout;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jadios.Attribute;
import org.jadios.DataType;
import org.jadios.core.engine.StoredType;

/**
 * The attributes by which readers show what an HDF5 datatype says beyond its elements: the members of an enumeration, and that
 * strings stand for references. A copy in any format keeps them, and the Plain layout restores the enumeration.
 */
public final class DatatypeAttributes {
    /** A datatype must fit in one message of a header. */
    private static final int MAX_BYTES = 60_000;

    /** The names of an enumeration, as an array of strings. */
    public static final String NAMES = "enum_names";

    /** The array of {@code int64_t}, with a value for each name. */
    public static final String VALUES = "enum_values";

    /** The string that says which kind of reference some paths were. */
    private static final String REFERENCE_KIND = "reference_kind";

    private DatatypeAttributes() {}

    /** Returns the members that some attributes, by their paths, give an integer. Their own start with the prefix. Empty unless they are valid. */
    public static Map<String, Long> membersOf(String prefix, DataType<?, ?> type, Map<String, Attribute> attributes) {
        Attribute names = attributes.get(prefix + NAMES);
        Attribute values = attributes.get(prefix + VALUES);
        boolean integer = type.isReal() && type.valueClass() != Float.class && type.valueClass() != Double.class;
        if (!integer
                || names == null
                || values == null
                || names.type() != DataType.STRING
                || values.type() != DataType.INT64
                || !names.isArray()
                || !values.isArray()
                || !names.isUtf8()
                || names.length() != values.length()) {
            return Map.of();
        }
        String[] words = names.array(DataType.STRING);
        long[] numbers = values.array(DataType.INT64);
        int unusedBits = Long.SIZE - Byte.SIZE * type.size();
        Map<String, Long> members = new LinkedHashMap<>();
        long bytes = 0;
        for (int i = 0; i < words.length; i++) {
            long shifted = numbers[i] << unusedBits;
            bytes += 3L * words[i].length() + 2 * Long.BYTES;
            if (!words[i].isEmpty()
                    && numbers[i] == (type.isUnsigned() ? shifted >>> unusedBits : shifted >> unusedBits)) {
                members.put(words[i], numbers[i]);
            }
        }
        return Set.copyOf(members.values()).size() == words.length && bytes <= MAX_BYTES ? members : Map.of();
    }

    /** Adds the attributes of each enumeration or reference that is, or lies within, some elements. Their names start with the prefix. */
    public static void describe(String prefix, StoredType type, List<Attribute> into) {
        Map<String, Long> members = type.scalar().enumValues();
        if (!members.isEmpty()) {
            into.add(Attribute.ofArray(
                    prefix + NAMES, DataType.STRING, members.keySet().toArray(new String[0])));
            into.add(Attribute.ofArray(
                    prefix + VALUES,
                    DataType.INT64,
                    members.values().stream().mapToLong(Long::longValue).toArray()));
        }
        if (type.scalar().isReference()) {
            String kind = switch (type.scalar().form()) {
                case OBJECT_REFERENCE -> "object";
                case REGION_REFERENCE -> "region";
                default -> "any";
            };
            into.add(Attribute.of(prefix + REFERENCE_KIND, DataType.STRING, kind));
        }
        for (StoredType.Member member : type.scalar().members()) {
            describe(prefix + member.name() + "/", member.type(), into);
        }
    }
}
