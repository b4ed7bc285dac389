package org.jadios.core.engine;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.jadios.Attribute;
import org.jadios.DamagedException;
import org.jadios.DataType;
import org.jadios.core.kernel.ElementArray;
import org.jspecify.annotations.Nullable;

/** Builds an {@link Attribute} from the bytes or strings that an engine found in a dataset, and checks their number. */
public final class Attributes {
    private Attributes() {}

    /** Returns an attribute of a type of fixed size, from a buffer's remaining bytes in its byte order. */
    public static <A, V> Attribute ofBytes(String name, DataType<A, V> type, boolean array, ByteBuffer bytes) {
        if (array ? bytes.remaining() % type.size() != 0 : bytes.remaining() != type.size()) {
            throw new DamagedException(
                    "attribute '%s' of type %s cannot have %s bytes".formatted(name, type, bytes.remaining()));
        }
        A elements = ElementArray.decode(type, bytes);
        return array ? Attribute.ofArray(name, type, elements) : Attribute.of(name, type, type.element(elements, 0));
    }

    /** Returns an attribute of strings, from their stored bytes. */
    public static Attribute ofStrings(String name, boolean array, List<byte[]> strings) {
        if (!array && strings.size() != 1) {
            throw new DamagedException("attribute '%s' is one string, but has %s".formatted(name, strings.size()));
        }
        return array
                ? Attribute.ofArray(name, DataType.STRING_BYTES, strings.toArray(new byte[0][]))
                : Attribute.of(name, DataType.STRING_BYTES, strings.get(0));
    }

    /** Adds an attribute, if there is one, to others by their names. If its name is taken, it gets {@code #} and a number added. */
    public static void addUnderFreeName(Map<String, Attribute> byName, @Nullable Attribute attribute) {
        if (attribute != null) {
            String name = attribute.name();
            while (byName.containsKey(name)) {
                name += "#" + byName.size();
            }
            byName.put(name, attribute.withName(name));
        }
    }

    /** Returns the notice that a {@code variable} or an {@code attribute} holds text that is not UTF-8. */
    public static String notUtf8(String what, String name) {
        return what + " '" + name
                + "' holds text that is not UTF-8. It reads with U+FFFD for the odd bytes, and DataType.STRING_BYTES gives them";
    }
}
