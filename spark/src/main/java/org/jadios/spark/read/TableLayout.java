package org.jadios.spark.read;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.MetadataColumn;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jadios.Attribute;
import org.jadios.ReadEngine;
import org.jadios.UsageException;
import org.jadios.spark.hadoop.DatasetAddress;
import org.jadios.spark.read.VariableChooser.Found;
import org.jspecify.annotations.Nullable;

/** The columns of a table: the step, the block of a local array, an index for each dimension, and the variables. Immutable. */
public final class TableLayout {
    /** The number in the name of a series' file. Spark shows it only to a query that names it. */
    public static final MetadataColumn FILE_NUMBER = new MetadataColumn() {
        @Override
        public String name() {
            return TableColumn.FILE_NUMBER.name();
        }

        @Override
        public DataType dataType() {
            return TableColumn.FILE_NUMBER.sparkType();
        }

        @Override
        public boolean isNullable() {
            return false;
        }
    };

    private final DatasetAddress address;
    private final int ndim;
    private final boolean isLocal;
    private final List<TableColumn> variables = new ArrayList<>();
    private final Map<String, TableColumn> byName = new HashMap<>();
    private final Map<String, StructField> fieldsByName = new HashMap<>();
    private final List<StructField> fields = new ArrayList<>();

    /** Reads the layout from a dataset, for the value of the option {@code variables}. */
    public static TableLayout of(DatasetAddress address, @Nullable String variables) {
        try (ReadEngine in = address.newIO(Map.of()).openReader(address.path())) {
            return new TableLayout(address, in, VariableChooser.choose(in, variables));
        }
    }

    private TableLayout(DatasetAddress address, ReadEngine in, List<Found> chosen) {
        this.address = address;
        ndim = chosen.stream().mapToInt(Found::indexDimensions).min().orElseThrow();
        isLocal = chosen.get(0).extents().isLocal();
        byName.put(TableColumn.FILE_NUMBER.name(), TableColumn.FILE_NUMBER);
        add(TableColumn.STEP, Metadata.empty());
        if (isLocal) {
            add(TableColumn.BLOCK, Metadata.empty());
        }
        for (int d = 0; d < ndim; d++) {
            add(TableColumn.index(d), Metadata.empty());
        }
        Set<String> taken = new HashSet<>(byName.keySet());
        Set<String> ownNames = new HashSet<>();
        chosen.forEach(found -> ownNames.add(nameOf(found).toLowerCase(Locale.ROOT)));
        for (Found found : chosen) {
            String name = nameOf(found);
            // Spark's names ignore case. A name with added underscores must not be that of another variable.
            while (!taken.add(name.toLowerCase(Locale.ROOT))) {
                do {
                    name += "_";
                } while (ownNames.contains(name.toLowerCase(Locale.ROOT)));
            }
            TableColumn column =
                    TableColumn.of(name, found.variable(), found.extents().ndim() - ndim);
            variables.add(column);
            add(column, metadataOf(column.variable(), in.attributes(found.step())));
        }
    }

    private static String nameOf(Found found) {
        return found.variable().name().replaceFirst("^/(?=.)", "");
    }

    private void add(TableColumn column, Metadata metadata) {
        StructField field = new StructField(column.name(), column.sparkType(), column.isVariable(), metadata);
        byName.put(column.name(), column);
        fieldsByName.put(column.name(), field);
        fields.add(field);
    }

    private static Metadata metadataOf(String variable, Map<String, Attribute> attributes) {
        MetadataBuilder metadata = new MetadataBuilder().putString("variable", variable);
        // Of two attributes for one key, the later wins.
        for (String[] keyAndAttribute : new String[][] {
            {"units", "unit"}, {"units", "units"}, {"comment", "long_name"}, {"comment", "description"}
        }) {
            Attribute text = attributes.get(variable + "/" + keyAndAttribute[1]);
            if (text != null && text.length() == 1 && text.values().get(0) instanceof String value) {
                metadata.putString(keyAndAttribute[0], value);
            }
        }
        for (String key : List.of("unitSI", "unitDimension", "scale_factor", "add_offset")) {
            Attribute numbers = attributes.get(variable + "/" + key);
            if (numbers == null && variable.contains("/")) {
                // openPMD gives the dimension of a vector once, for all its components.
                numbers = key.equals("unitDimension")
                        ? attributes.get(variable.substring(0, variable.lastIndexOf('/') + 1) + key)
                        : null;
            }
            if (numbers != null
                    && numbers.type().isReal()
                    && Arrays.stream(numbers.asDoubles()).allMatch(Double::isFinite)) {
                if (numbers.length() == 1) {
                    metadata.putDouble(key, numbers.asDouble());
                } else {
                    metadata.putDoubleArray(key, numbers.asDoubles());
                }
            }
        }
        return metadata.build();
    }

    public StructType schema() {
        return new StructType(fields.toArray(StructField[]::new));
    }

    /** Fails unless each column of a schema, which a user or a catalog may have given, is one of these. */
    void checkHas(StructType schema) {
        for (StructField field : schema.fields()) {
            TableColumn column = byName.get(field.name());
            if (column == null
                    || !column.sparkType()
                            .catalogString()
                            .equals(field.dataType().catalogString())) {
                throw new UsageException("The table of %s has no column `%s` of type %s. It has %s"
                        .formatted(address, field.name(), field.dataType().sql(), schema().toDDL()));
            }
        }
    }

    public DatasetAddress address() {
        return address;
    }

    /** Returns the number of index columns. */
    int ndim() {
        return ndim;
    }

    boolean isLocal() {
        return isLocal;
    }

    List<TableColumn> variables() {
        return variables;
    }

    @Nullable
    TableColumn find(String name) {
        return byName.get(name);
    }

    TableColumn column(String name) {
        return Objects.requireNonNull(byName.get(name), name);
    }

    StructField fieldOf(TableColumn column) {
        return fieldsByName.getOrDefault(
                column.name(), new StructField(column.name(), column.sparkType(), false, Metadata.empty()));
    }
}
