package org.jadios.spark.read;

import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.aggregate.AggregateFunc;
import org.apache.spark.sql.connector.expressions.aggregate.Aggregation;
import org.apache.spark.sql.connector.expressions.aggregate.Count;
import org.apache.spark.sql.connector.expressions.aggregate.CountStar;
import org.apache.spark.sql.connector.expressions.aggregate.Max;
import org.apache.spark.sql.connector.expressions.aggregate.Min;
import org.apache.spark.sql.connector.read.LocalScan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jadios.core.query.Cell;
import org.jadios.core.query.PlannedCells;
import org.jadios.spark.read.TablePlanner.PlannedStep;
import org.jspecify.annotations.Nullable;

/** Answers {@code count}, {@code min} and {@code max} from metadata alone. It gives a row for each step, which Spark combines. */
final class MetadataAggregate implements LocalScan {
    /** What a cell of the result is where the metadata does not tell. */
    private static final Object UNKNOWN = new Object();

    private final TableLayout layout;
    private final List<Output> outputs;
    private final List<InternalRow> rows = new ArrayList<>();

    private enum Function {
        GROUP,
        COUNT,
        MIN,
        MAX
    }

    private record Output(Function function, TableColumn column) {}

    private MetadataAggregate(TableLayout layout, List<Output> outputs) {
        this.layout = layout;
        this.outputs = outputs;
    }

    /** Returns the answer, or null unless the metadata makes it sure. The filter must be exact. */
    static @Nullable MetadataAggregate of(TableLayout layout, RowFilter filter, Aggregation aggregation) {
        FilterTranslator names = new FilterTranslator(layout);
        List<Output> outputs = new ArrayList<>();
        for (Expression group : aggregation.groupByExpressions()) {
            TableColumn column = names.columnOf(group);
            if (column == null || !column.isPerStep()) {
                return null;
            }
            outputs.add(new Output(Function.GROUP, column));
        }
        for (AggregateFunc function : aggregation.aggregateExpressions()) {
            Output output = outputOf(function, names);
            if (output == null) {
                return null;
            }
            outputs.add(output);
        }
        MetadataAggregate answer = new MetadataAggregate(layout, outputs);
        return answer.compute(filter, aggregation.groupByExpressions().length > 0) ? answer : null;
    }

    private static @Nullable Output outputOf(AggregateFunc function, FilterTranslator names) {
        if (function instanceof CountStar) {
            return new Output(Function.COUNT, TableColumn.STEP);
        } else if (function instanceof Count count && !count.isDistinct()) {
            TableColumn column = names.columnOf(count.column());
            return column == null ? null : new Output(Function.COUNT, column);
        } else if (function instanceof Min || function instanceof Max) {
            TableColumn column = names.columnOf(function.children()[0]);
            return column == null || !column.isNumber()
                    ? null
                    : new Output(function instanceof Min ? Function.MIN : Function.MAX, column);
        }
        return null;
    }

    private boolean compute(RowFilter filter, boolean grouped) {
        try (TablePlanner planner = new TablePlanner(
                layout, filter, outputs.stream().map(Output::column).toList())) {
            for (PlannedStep step = planner.next(); step != null; step = planner.next()) {
                if (!step.plan().cells().stream().allMatch(Cell::allMatch)) {
                    return false;
                }
                Object[] row = new Object[outputs.size()];
                for (int i = 0; i < row.length; i++) {
                    row[i] = valueOf(outputs.get(i), step);
                    if (UNKNOWN.equals(row[i])) {
                        return false;
                    }
                }
                rows.add(new GenericInternalRow(row));
            }
        }
        if (rows.isEmpty() && !grouped) {
            // Spark adds up the counts, and its sum of nothing is NULL.
            rows.add(new GenericInternalRow(outputs.stream()
                    .map(output -> output.function == Function.COUNT ? Long.valueOf(0) : null)
                    .toArray()));
        }
        return true;
    }

    private static @Nullable Object valueOf(Output output, PlannedStep step) {
        TableColumn column = output.column;
        PlannedCells plan = step.plan();
        boolean absent = column.isVariable() && !step.variables().contains(column.variable());
        if (output.function == Function.COUNT) {
            return plan.cells().stream()
                    .filter(cell -> !absent && !(column.isVariable() && plan.isHole(column.variable(), cell)))
                    .mapToLong(cell -> cell.box().elementCount())
                    .reduce(0, Math::addExact);
        } else if (column.isVariable()) {
            return absent ? null : extremeOf(output, plan);
        }
        LongSummaryStatistics range = new LongSummaryStatistics();
        for (Cell cell : plan.cells()) {
            range.accept(
                    switch (column.role()) {
                        case STEP -> plan.step();
                        case FILE_NUMBER -> step.fileNumber();
                        case BLOCK -> cell.block();
                        default ->
                            output.function == Function.MIN
                                    ? cell.box().start(column.dimensions())
                                    : cell.box().end(column.dimensions()) - 1;
                    });
        }
        return column.element().toSpark(output.function == Function.MIN ? range.getMin() : range.getMax());
    }

    /** For Spark, NaN exceeds every number. */
    private static @Nullable Object extremeOf(Output output, PlannedCells plan) {
        PlannedCells.Extremes extremes = plan.extremes(output.column.variable()).orElse(null);
        if (extremes == null) {
            return UNKNOWN;
        }
        Number number = output.function == Function.MIN ? extremes.min() : extremes.max();
        if (number == null) {
            return extremes.mayHaveNaN() ? output.column.element().toSpark(Double.NaN) : null;
        }
        return output.function == Function.MAX && extremes.mayHaveNaN()
                ? UNKNOWN
                : output.column.element().toSpark(number);
    }

    @Override
    public InternalRow[] rows() {
        return rows.toArray(InternalRow[]::new);
    }

    @Override
    public StructType readSchema() {
        StructType schema = new StructType();
        for (Output output : outputs) {
            schema = schema.add(
                    output.function + "(" + output.column.name() + ")",
                    output.function == Function.COUNT ? DataTypes.LongType : output.column.sparkType());
        }
        return schema;
    }

    @Override
    public String description() {
        return "jadios " + layout.address() + ", from metadata";
    }
}
