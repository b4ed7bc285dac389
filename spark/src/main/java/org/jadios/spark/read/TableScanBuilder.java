package org.jadios.spark.read;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.connector.expressions.aggregate.Aggregation;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.SupportsPushDownAggregates;
import org.apache.spark.sql.connector.read.SupportsPushDownLimit;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.connector.read.SupportsPushDownV2Filters;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Takes from Spark's optimiser the filters, aggregates, limit and columns of one query. */
public final class TableScanBuilder
        implements SupportsPushDownV2Filters,
                SupportsPushDownAggregates,
                SupportsPushDownLimit,
                SupportsPushDownRequiredColumns {
    private final TableLayout layout;
    private final List<Predicate> pushed = new ArrayList<>();
    private final List<RowFilter> filters = new ArrayList<>();
    private StructType required;
    private boolean allFiltersExact = true;
    private long limit = Long.MAX_VALUE;
    private @Nullable MetadataAggregate answer;

    /** Takes the layout, and those of its columns that the table shows. */
    public TableScanBuilder(TableLayout layout, StructType schema) {
        layout.checkHas(schema);
        this.layout = layout;
        required = schema;
    }

    @Override
    public Predicate[] pushPredicates(Predicate[] predicates) {
        List<Predicate> leftToSpark = new ArrayList<>();
        for (Predicate predicate : predicates) {
            RowFilter filter = new FilterTranslator(layout).translate(predicate);
            if (!(filter instanceof RowFilter.Opaque)) {
                pushed.add(predicate);
                filters.add(filter);
            }
            if (!filter.isExact()) {
                leftToSpark.add(predicate);
                allFiltersExact = false;
            }
        }
        return leftToSpark.toArray(Predicate[]::new);
    }

    @Override
    public Predicate[] pushedPredicates() {
        return pushed.toArray(Predicate[]::new);
    }

    @Override
    public boolean pushAggregation(Aggregation aggregation) {
        answer = allFiltersExact ? MetadataAggregate.of(layout, filter(), aggregation) : null;
        return answer != null;
    }

    @Override
    public boolean pushLimit(int rows) {
        limit = allFiltersExact ? rows : limit;
        return allFiltersExact;
    }

    @Override
    public void pruneColumns(StructType requiredSchema) {
        required = requiredSchema;
    }

    private RowFilter filter() {
        return new RowFilter.Every(List.copyOf(filters));
    }

    @Override
    public Scan build() {
        return answer != null
                ? answer
                : new TableScan(
                        layout,
                        Arrays.stream(required.fieldNames()).map(layout::column).toList(),
                        filter(),
                        limit,
                        pushed.toString());
    }
}
