package org.jadios.core.query;

import org.jadios.Block;
import org.jadios.DataType;
import org.jadios.MinMax;

/**
 * What is sure of a column's values in some blocks: those that are not NaN lie between two doubles, or for an integer type
 * between two {@linkplain Numbers keys}. A lower bound above the upper one means that there are none.
 */
record Bounds(double min, double max, long low, long high, boolean mayHaveNaN) {
    static final Bounds NOTHING =
            new Bounds(Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Long.MAX_VALUE, Long.MIN_VALUE, false);
    static final Bounds ANYTHING =
            new Bounds(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, Long.MIN_VALUE, Long.MAX_VALUE, true);

    static Bounds of(DataType<?, ?> type, Block block) {
        if (!block.isMinMaxExact()) {
            return ANYTHING;
        }
        MinMax range = block.minMax().orElse(null);
        if (range == null) {
            return block.mayHaveNaN()
                    ? new Bounds(NOTHING.min, NOTHING.max, NOTHING.low, NOTHING.high, true)
                    : ANYTHING;
        }
        return Numbers.isFloating(type)
                ? new Bounds(range.min().doubleValue(), range.max().doubleValue(), 0, 0, block.mayHaveNaN())
                : new Bounds(0, 0, Numbers.key(type, range.min()), Numbers.key(type, range.max()), false);
    }

    Bounds union(Bounds other) {
        return new Bounds(
                Math.min(min, other.min),
                Math.max(max, other.max),
                Math.min(low, other.low),
                Math.max(high, other.high),
                mayHaveNaN || other.mayHaveNaN);
    }
}
