package org.jadios.spark.write;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.types.StructField;
import org.jadios.Attribute;
import org.jadios.DataType;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** Turns a column's metadata back into the attributes from which a table takes it, so that its numbers keep their meaning. */
final class ColumnAttributes {
    private static final List<String> NUMBERS = List.of("unitSI", "unitDimension", "scale_factor", "add_offset");

    private ColumnAttributes() {}

    /** Returns a column's attributes, given those that earlier steps have. */
    static List<Attribute> of(StructField column, Map<String, Attribute> stored) {
        Map<String, Object> metadata =
                CollectionConverters.asJava(column.metadata().map());
        String prefix = column.name() + "/";
        List<Attribute> attributes = new ArrayList<>();
        if (metadata.get("units") instanceof String units) {
            attributes.add(Attribute.of(prefix + "units", DataType.STRING, units));
        }
        if (metadata.get("comment") instanceof String comment) {
            attributes.add(Attribute.of(prefix + "description", DataType.STRING, comment));
        }
        for (String key : NUMBERS) {
            Attribute numbers = numbers(prefix + key, metadata.get(key));
            if (numbers != null && !isSame(numbers, stored.get(numbers.name()))) {
                attributes.add(numbers);
            }
        }
        return attributes;
    }

    private static @Nullable Attribute numbers(String name, @Nullable Object value) {
        if (value instanceof double[] many) {
            return Attribute.ofArray(name, DataType.FLOAT64, many);
        }
        return value instanceof Number one ? Attribute.of(name, DataType.FLOAT64, one.doubleValue()) : null;
    }

    /** Metadata has only doubles, and an attribute must keep its type. */
    private static boolean isSame(Attribute numbers, @Nullable Attribute stored) {
        return stored != null && stored.type().isReal() && Arrays.equals(stored.asDoubles(), numbers.asDoubles());
    }
}
