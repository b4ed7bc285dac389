package org.jadios.spark;

import java.util.Set;
import org.apache.spark.sql.connector.catalog.MetadataColumn;
import org.apache.spark.sql.connector.catalog.SupportsMetadataColumns;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jadios.spark.hadoop.DatasetAddress;
import org.jadios.spark.read.TableLayout;
import org.jadios.spark.read.TableScanBuilder;
import org.jspecify.annotations.Nullable;

/** A dataset as Spark's table. Each query sees the steps that it has when that query is planned. */
final class JadiosTable implements SupportsRead, SupportsMetadataColumns {
    /** The option that names the table's variables. */
    static final String VARIABLES = "variables";

    private final StructType schema;
    private final DatasetAddress address;
    private final @Nullable String variables;
    private @Nullable TableLayout layout;

    JadiosTable(TableLayout layout) {
        this.layout = layout;
        schema = layout.schema();
        address = layout.address();
        variables = null;
    }

    /** Takes the schema of a user, a catalog or a frame that is to be written. It opens nothing, and the dataset need not exist. */
    JadiosTable(StructType schema, CaseInsensitiveStringMap options) {
        // Spark would read a hole in a column that is declared NOT NULL as a number.
        this.schema = schema.asNullable();
        address = DatasetAddress.of(options);
        variables = options.get(VARIABLES);
    }

    @Override
    public String name() {
        return address.toString();
    }

    @Override
    @SuppressWarnings("deprecation") // Spark 4.0 requires this method.
    public StructType schema() {
        return schema;
    }

    @Override
    public MetadataColumn[] metadataColumns() {
        return new MetadataColumn[] {TableLayout.FILE_NUMBER};
    }

    @Override
    public Set<TableCapability> capabilities() {
        return Set.of(TableCapability.BATCH_READ);
    }

    @Override
    public synchronized ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
        layout = layout != null ? layout : TableLayout.of(address, variables);
        return new TableScanBuilder(layout, schema);
    }
}
