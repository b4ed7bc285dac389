package org.jadios.spark;

import java.util.EnumSet;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jadios.spark.hadoop.DatasetAddress;

/** A dataset as Spark's table. It opens nothing, and the dataset need not exist. */
final class JadiosTable implements Table {
    private final StructType schema;
    private final DatasetAddress address;

    JadiosTable(StructType schema, CaseInsensitiveStringMap options) {
        this.schema = schema;
        this.address = DatasetAddress.of(options);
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
    public Set<TableCapability> capabilities() {
        Set<TableCapability> capabilities = EnumSet.noneOf(TableCapability.class);
        return capabilities;
    }
}
