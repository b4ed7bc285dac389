package org.jadios.spark.write;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jadios.DataType;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.core.write.TaskArray;
import org.jspecify.annotations.Nullable;

/**
 * How one column of a frame is stored.
 *
 * @param depth how many arrays lie round each element: 0 for a number, and 1 for the rows of an {@code [n, 3]} array
 */
record StoredColumn(String name, Conversion conversion, int depth) implements Serializable {
    /** Fails, and names every column that BP5 cannot hold, if there are any. */
    static void check(StructType schema) {
        if (schema.isEmpty()) {
            throw new UsageException("the frame has no columns");
        }
        Set<String> names = new HashSet<>();
        List<String> refused = new ArrayList<>();
        for (StructField field : schema.fields()) {
            if (!names.add(field.name())) {
                throw new UsageException("two columns have the name '" + field.name() + "'");
            }
            if (find(field, null) == null) {
                refused.add("'%s' (%s)".formatted(field.name(), field.dataType().catalogString()));
            }
        }
        if (!refused.isEmpty()) {
            throw new UnsupportedException(("BP5 has no array of the type of the column%s %s. Cast to an integer type,"
                            + " float or double, or leave %s out")
                    .formatted(
                            refused.size() > 1 ? "s" : "",
                            String.join(", ", refused),
                            refused.size() > 1 ? "them" : "it"));
        }
    }

    /** Returns how to store a column, given the type that earlier steps have under its name, or null if there is no way. */
    static @Nullable StoredColumn find(StructField field, @Nullable DataType<?, ?> stored) {
        var type = field.dataType();
        int depth = 0;
        for (; type instanceof ArrayType array; depth++) {
            type = array.elementType();
        }
        Conversion conversion = Conversion.of(type, stored);
        return conversion == null ? null : new StoredColumn(field.name(), conversion, depth);
    }

    /** Returns the column's array. Spark's types do not tell an array's length, so a frame without rows has 0. */
    TaskArray array() {
        return new TaskArray(name, conversion.to, new long[depth]);
    }
}
