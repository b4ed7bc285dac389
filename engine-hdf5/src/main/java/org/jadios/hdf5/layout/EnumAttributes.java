package org.jadios.hdf5.layout;

import java.util.List;
import java.util.Map;
import org.jadios.Attribute;
import org.jadios.DataType;
import org.jadios.core.engine.StoredType;

/**
 * The attributes {@code enum_names} and {@code enum_values}, as which readers show the members of an HDF5 enumeration. A copy
 * in any format keeps them.
 */
public final class EnumAttributes {
    /** Follows an enumeration's name in that of its array of strings. */
    public static final String NAMES = "/enum_names";

    /** Follows it in that of its array of {@code int64_t}, with a value for each name. */
    public static final String VALUES = "/enum_values";

    private EnumAttributes() {}

    /** Adds the attributes of each enumeration that is, or lies within, the elements of the given name. */
    public static void describe(String name, StoredType type, List<Attribute> into) {
        Map<String, Long> members = type.scalar().enumValues();
        if (!members.isEmpty()) {
            into.add(Attribute.ofArray(
                    name + NAMES, DataType.STRING, members.keySet().toArray(new String[0])));
            into.add(Attribute.ofArray(
                    name + VALUES,
                    DataType.INT64,
                    members.values().stream().mapToLong(Long::longValue).toArray()));
        }
        for (StoredType.Member member : type.scalar().members()) {
            describe(name + "/" + member.name(), member.type(), into);
        }
    }
}
