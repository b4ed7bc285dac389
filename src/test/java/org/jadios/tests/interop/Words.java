package org.jadios.tests.interop;

import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.stream.Collectors;
import org.jadios.Attribute;
import org.jadios.DataType;
import org.jadios.tests.contract.model.Elements;

/** How the C++ driver spells texts, elements and extents. */
final class Words {
    private Words() {}

    static String text(Object text) {
        return "x" + HexFormat.of().formatHex(text.toString().getBytes(StandardCharsets.UTF_8));
    }

    static String elements(DataType<?, ?> type, Object array) {
        if (array instanceof String[] strings) {
            return text(Arrays.stream(strings).map(s -> s + "\0").collect(Collectors.joining()));
        }
        return "x" + HexFormat.of().formatHex(Elements.bytes(type, array, ByteOrder.LITTLE_ENDIAN));
    }

    /** Spells a negative extent as the joined one. */
    static String extents(long... extents) {
        return extents.length == 0
                ? "-"
                : Arrays.stream(extents)
                        .mapToObj(extent -> extent < 0 ? "n" : Long.toString(extent))
                        .collect(Collectors.joining(","));
    }

    /** Returns {@code single} or {@code array}, and the elements. */
    static String content(Attribute attribute) {
        return (attribute.isArray() ? "array " : "single ")
                + elements(attribute.type(), attribute.array(attribute.type()));
    }

    static String line(Object... words) {
        return Arrays.stream(words).map(Object::toString).collect(Collectors.joining(" "));
    }
}
