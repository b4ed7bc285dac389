package org.jadios.core.engine;

import java.nio.ByteBuffer;
import java.util.List;
import org.jadios.Attribute;
import org.jadios.DamagedException;
import org.jadios.DataType;
import org.jadios.core.kernel.ElementArray;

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

    /** Returns an attribute of strings. */
    public static Attribute ofStrings(String name, boolean array, List<String> strings) {
        if (!array && strings.size() != 1) {
            throw new DamagedException("attribute '%s' is one string, but has %s".formatted(name, strings.size()));
        }
        return array
                ? Attribute.ofArray(name, DataType.STRING, strings.toArray(String[]::new))
                : Attribute.of(name, DataType.STRING, strings.get(0));
    }
}
