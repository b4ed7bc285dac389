package org.jadios.spark;

import java.util.Map;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The data source {@code jadios}, as in {@code spark.read().format("jadios").load("heat.bp")}. */
public final class JadiosSource implements TableProvider, DataSourceRegister {
    @Override
    public String shortName() {
        return "jadios";
    }

    @Override
    public StructType inferSchema(CaseInsensitiveStringMap options) {
        return new StructType();
    }

    /** Spark then passes the schema of the rows that are to be written, and asks for none of a dataset that does not exist yet. */
    @Override
    public boolean supportsExternalMetadata() {
        return true;
    }

    @Override
    public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> properties) {
        return new JadiosTable(schema, new CaseInsensitiveStringMap(properties));
    }
}
