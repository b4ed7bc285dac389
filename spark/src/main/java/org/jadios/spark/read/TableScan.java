package org.jadios.spark.read;

import java.util.List;
import java.util.OptionalLong;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jadios.core.query.Cell;
import org.jadios.spark.read.TablePlanner.PlannedStep;
import org.jspecify.annotations.Nullable;

/** The reading of some columns and rows. It is planned once, when Spark first asks, so all its tasks read one version of the dataset. */
final class TableScan implements Batch, SupportsReportStatistics {
    private final TableLayout layout;
    private final List<TableColumn> columns;
    private final RowFilter filter;
    private final long limit;
    private final String pushedFilters;
    private final TaskPacker.Limits taskLimits = TaskPacker.Limits.ofActiveSession();
    private @Nullable Plan plan;

    /** Its statistics are those of the rows before the condition on the variables is tested. */
    private record Plan(List<ReadTask> tasks, OptionalLong numRows, OptionalLong sizeInBytes) implements Statistics {}

    /** @param limit how many rows are enough */
    TableScan(TableLayout layout, List<TableColumn> columns, RowFilter filter, long limit, String pushedFilters) {
        this.layout = layout;
        this.columns = columns;
        this.filter = filter;
        this.limit = limit;
        this.pushedFilters = pushedFilters;
    }

    private synchronized Plan plan() {
        if (plan == null) {
            try (TablePlanner planner = new TablePlanner(layout, filter, columns)) {
                TaskPacker packer = new TaskPacker(taskLimits);
                double rows = 0;
                double sureRows = 0;
                PlannedStep step;
                while (sureRows < limit && (step = planner.next()) != null) {
                    packer.add(step);
                    for (Cell cell : step.plan().cells()) {
                        rows += (double) cell.box().elementCount();
                        sureRows += cell.allMatch() ? (double) cell.box().elementCount() : 0;
                    }
                }
                double bytes = Math.max(
                        (double) packer.bytes(),
                        rows * (Long.BYTES + readSchema().defaultSize()));
                plan = new Plan(packer.tasks(), OptionalLong.of((long) rows), OptionalLong.of((long) bytes));
            }
        }
        return plan;
    }

    @Override
    public StructType readSchema() {
        return new StructType(columns.stream().map(layout::fieldOf).toArray(StructField[]::new));
    }

    @Override
    public Statistics estimateStatistics() {
        return plan();
    }

    @Override
    public Batch toBatch() {
        return this;
    }

    @Override
    public ColumnarSupportMode columnarSupportMode() {
        return ColumnarSupportMode.SUPPORTED;
    }

    @Override
    public InputPartition[] planInputPartitions() {
        return plan().tasks.toArray(InputPartition[]::new);
    }

    @Override
    public PartitionReaderFactory createReaderFactory() {
        return new BatchReader.Factory(layout.address(), columns);
    }

    @Override
    public String description() {
        return "jadios " + layout.address() + ", PushedFilters: " + pushedFilters;
    }
}
