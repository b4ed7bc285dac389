package org.jadios.spark.write;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jadios.Attribute;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.core.TaskWriting;
import org.jadios.core.engine.Failures;
import org.jadios.core.write.TaskStep;
import org.jadios.spark.hadoop.DatasetAddress;
import org.jadios.storage.Storage;
import org.jadios.storage.StoragePath;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;

/**
 * The driver's side of {@code frame.write().format("jadios").save(path)}.
 *
 * <p>{@code DataFrameWriter} refuses the modes {@code errorifexists} and {@code ignore} for a table that can be written but
 * has no catalog. For a table that cannot, it hands every mode to the source's {@code createRelation}, which leads here. Spark
 * returns the result of exactly one attempt of each partition, and those are committed.
 */
public final class FrameWrite {
    private final Dataset<Row> frame;
    private final DatasetAddress address;
    private final String compression;
    private final int blockRows;

    private FrameWrite(Dataset<Row> frame, CaseInsensitiveStringMap options) {
        this.frame = frame;
        address = DatasetAddress.of(options);
        try {
            checkStorage(address.storagePath().storage());
            StoredColumn.check(frame.schema());
            checkNotPartitioned(options);
            blockRows = blockRows(options);
        } catch (RuntimeException e) {
            throw Failures.within("Cannot write " + address, e);
        }
        String given = options.getOrDefault("compression", "none");
        compression = given.equalsIgnoreCase("uncompressed") ? "none" : given;
    }

    /** Stores a frame, and returns the relation that Spark asks for, which it does not read. */
    public static BaseRelation save(
            SQLContext context,
            SaveMode mode,
            scala.collection.immutable.Map<String, String> options,
            Dataset<Row> frame) {
        new FrameWrite(frame, new CaseInsensitiveStringMap(CollectionConverters.asJava(options))).save(mode);
        return new BaseRelation() {
            @Override
            public SQLContext sqlContext() {
                return context;
            }

            @Override
            public StructType schema() {
                return frame.schema();
            }
        };
    }

    private static void checkStorage(Storage storage) {
        if (!storage.capabilities().contains(Storage.Capability.RENAME)) {
            throw new UnsupportedException(
                    ("Hadoop does not promise for %s:// what shuts out a second writer and commits a"
                                    + " step at one stroke. Write to HDFS or a shared file system, and copy the dataset")
                            .formatted(storage.scheme()));
        }
    }

    private static void checkNotPartitioned(CaseInsensitiveStringMap options) {
        for (String key : List.of("__partition_columns", "__clustering_columns")) {
            if (!options.getOrDefault(key, "[]").equals("[]")) {
                throw new UnsupportedException("a dataset has no folders for partitionBy or clusterBy. Sort the frame"
                        + " instead, so that a filter can skip blocks");
            }
        }
    }

    private static int blockRows(CaseInsensitiveStringMap options) {
        String text = options.get("blockRows");
        if (text != null && !text.matches("[1-9][0-9]{0,8}")) {
            throw new UsageException("the option blockRows is a number from 1 to 999999999, and not '" + text + "'");
        }
        return text == null ? 0 : Integer.parseInt(text);
    }

    private void save(SaveMode mode) {
        StoragePath dataset = address.storagePath();
        Optional<TaskStep> opened = switch (mode) {
            case Append -> Optional.of(TaskWriting.append(dataset));
            case Overwrite -> Optional.of(TaskWriting.replace(dataset));
            case ErrorIfExists, Ignore -> TaskWriting.create(dataset);
        };
        if (opened.isPresent()) {
            try (TaskStep step = opened.get()) {
                write(step);
            }
        } else if (mode == SaveMode.ErrorIfExists) {
            throw new UsageException(
                    "Cannot write %s: it already exists. Use the mode overwrite to replace a dataset, or append to add a step"
                            .formatted(address));
        }
    }

    private void write(TaskStep step) {
        List<StoredColumn> columns = new ArrayList<>();
        List<Attribute> attributes = new ArrayList<>();
        Map<String, Attribute> stored = step.storedAttributes();
        for (StructField column : frame.schema().fields()) {
            StructField field = withStoredName(column, step);
            columns.add(Objects.requireNonNull(StoredColumn.find(field, step.storedType(field.name()))));
            try {
                attributes.addAll(ColumnAttributes.of(field, stored));
            } catch (UsageException e) {
                throw Failures.within("Cannot append to " + address, e);
            }
        }
        step.declare(columns.stream().map(StoredColumn::array).toList(), attributes, compression);

        // Spark tells listeners of a query only within an execution, and Observation.get would wait for ever without
        // one.
        step.commit(SQLExecution.withNewExecutionId(
                frame.queryExecution(), Option.apply("save"), () -> runTasks(step, columns)));
    }

    /** A table drops a variable's leading slash, and an append must not begin a second variable without it. */
    private StructField withStoredName(StructField column, TaskStep step) {
        String slashed = "/" + column.name();
        return step.storedType(column.name()) == null
                        && step.storedType(slashed) != null
                        && frame.schema().getFieldIndex(slashed).isEmpty()
                ? new StructField(slashed, column.dataType(), column.nullable(), column.metadata())
                : column;
    }

    private List<byte[]> runTasks(TaskStep step, List<StoredColumn> columns) {
        // This already runs the stages before the last, so it comes after everything that can be refused.
        JavaRDD<InternalRow> rows = frame.queryExecution().toRdd().toJavaRDD();
        if (rows.getNumPartitions() == 0) {
            rows = rows.repartition(1);
        }
        PartitionWrite task = new PartitionWrite(address, step.ticket(rows.getNumPartitions()), columns, blockRows);
        return rows.mapPartitionsWithIndex(task, false).collect();
    }
}
