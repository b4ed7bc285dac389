package org.jadios.spark;

import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.CreatableRelationProvider;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jadios.spark.hadoop.DatasetAddress;
import org.jadios.spark.read.TableLayout;
import org.jadios.spark.write.FrameWrite;
import org.jspecify.annotations.Nullable;

/** The data source {@code jadios}, as in {@code spark.read().format("jadios").load("heat.bp")}. */
public final class JadiosSource implements TableProvider, DataSourceRegister, CreatableRelationProvider {
    /** Spark asks for the schema and then for the table, which so need not read the metadata again. */
    private volatile @Nullable Inferred inferred;

    private record Inferred(CaseInsensitiveStringMap options, TableLayout layout) {}

    @Override
    public String shortName() {
        return "jadios";
    }

    @Override
    public StructType inferSchema(CaseInsensitiveStringMap options) {
        TableLayout layout = TableLayout.of(DatasetAddress.of(options), options.get(JadiosTable.VARIABLES));
        inferred = new Inferred(options, layout);
        return layout.schema();
    }

    /** Spark then passes the schema of the rows that are to be written, and asks for none of a dataset that does not exist yet. */
    @Override
    public boolean supportsExternalMetadata() {
        return true;
    }

    @Override
    public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> properties) {
        CaseInsensitiveStringMap options = new CaseInsensitiveStringMap(properties);
        Inferred last = inferred;
        inferred = null;
        return last != null
                        && last.options.equals(options)
                        && last.layout.schema().equals(schema)
                ? new JadiosTable(last.layout)
                : new JadiosTable(schema, options);
    }

    /** Spark calls this to write, in every mode, because the table does not say that it can be written. */
    @Override
    public BaseRelation createRelation(
            SQLContext context,
            SaveMode mode,
            scala.collection.immutable.Map<String, String> options,
            Dataset<Row> frame) {
        return FrameWrite.save(context, mode, options, frame);
    }

    /** The writer refuses a type by itself, with all columns that have one. */
    @Override
    public boolean supportsDataType(DataType type) {
        return true;
    }
}
