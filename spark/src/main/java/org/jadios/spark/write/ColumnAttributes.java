package org.jadios.spark.write;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.types.StructField;
import org.jadios.Attribute;
import org.jadios.DataType;
import org.jadios.UsageException;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** Turns a column's metadata back into the attributes from which a table takes it, so that its numbers keep their meaning. */
final class ColumnAttributes {
    private static final List<String> NUMBERS = List.of("unitSI", "unitDimension", "scale_factor", "add_offset");

    private ColumnAttributes() {}

    /** Returns a column's attributes, given those that earlier steps have. Fails if it would change what their numbers mean. */
    static List<Attribute> of(StructField column, Map<String, Attribute> stored) {
        Map<String, Object> metadata =
                CollectionConverters.asJava(column.metadata().map());
        String prefix = column.name() + "/";
        List<Attribute> attributes = new ArrayList<>();
        if (metadata.get("units") instanceof String units) {
            Attribute given = Attribute.of(prefix + "units", DataType.STRING, units);
            Attribute before = stored.getOrDefault(given.name(), stored.get(prefix + "unit"));
            if (before != null && !before.values().equals(given.values())) {
                throw contradiction(column, given, before);
            }
            attributes.add(given);
        }
        if (metadata.get("comment") instanceof String comment) {
            attributes.add(Attribute.of(prefix + "description", DataType.STRING, comment));
        }
        for (String key : NUMBERS) {
            Attribute numbers = numbers(prefix + key, metadata.get(key));
            Attribute before = stored.get(prefix + key);
            if (numbers != null && before == null) {
                attributes.add(numbers);
            } else if (numbers != null && before != null && !isSame(numbers, before)) {
                throw contradiction(column, numbers, before);
            }
        }
        return attributes;
    }

    /** A table gives all steps of a column the metadata of its last. */
    private static UsageException contradiction(StructField column, Attribute given, Attribute before) {
        return new UsageException("the column '%s' gives '%s' as %s, but earlier steps have %s. Convert it to theirs"
                .formatted(column.name(), before.name(), given.values(), before.values()));
    }

    private static @Nullable Attribute numbers(String name, @Nullable Object value) {
        if (value instanceof double[] many) {
            return Attribute.ofArray(name, DataType.FLOAT64, many);
        }
        return value instanceof Number one ? Attribute.of(name, DataType.FLOAT64, one.doubleValue()) : null;
    }

    /** Metadata has only doubles, and an attribute must keep its type. */
    private static boolean isSame(Attribute numbers, Attribute stored) {
        return stored.type().isReal() && Arrays.equals(stored.asDoubles(), numbers.asDoubles());
    }
}
