package org.jadios.spark.write;

import java.lang.reflect.Array;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.jadios.DataType;
import org.jadios.UsageException;

/** Collects one column of a partition's rows, a block at a time. The first row gives the lengths of an array column. */
final class ColumnBuffer {
    private final Conversion conversion;
    private final int ordinal;
    private final long[] extents;
    private final long elementsPerRow;
    private Object elements = new byte[0];

    ColumnBuffer(StoredColumn column, int ordinal, InternalRow first) {
        this.conversion = column.conversion();
        this.ordinal = ordinal;
        extents = new long[column.depth()];
        long product = 1;
        SpecializedGetters outer = first;
        for (int d = 0, at = ordinal; d < extents.length && product > 0; d++, at = 0) {
            Conversion.checkNotNull(outer, at);
            ArrayData array = outer.getArray(at);
            extents[d] = array.numElements();
            product = Math.multiplyExact(product, extents[d]);
            outer = array;
        }
        elementsPerRow = product;
    }

    long bytesPerRow() {
        return Math.multiplyExact(elementsPerRow, conversion.to.size());
    }

    void allocate(int rows) {
        DataType<?, ?> type = conversion.to;
        long entries = rows * elementsPerRow * (type.isComplex() ? 2 : 1);
        elements = Array.newInstance(type.arrayClass().getComponentType(), Math.toIntExact(entries));
    }

    /** Stores this column of a row as the block's row of the given number. */
    void set(int number, InternalRow row) {
        if (extents.length == 0) {
            conversion.copy(row, ordinal, elements, number);
        } else {
            copyArray(row, ordinal, 0, number);
        }
    }

    /** Copies an array that is the given one among all of its depth in the block. */
    private void copyArray(SpecializedGetters outer, int at, int depth, int number) {
        Conversion.checkNotNull(outer, at);
        ArrayData array = outer.getArray(at);
        int length = array.numElements();
        if (length != extents[depth]) {
            throw new UsageException("its arrays must have one length, but one has %s items and the first has %s"
                    .formatted(length, extents[depth]));
        }
        for (int i = 0; i < length; i++) {
            if (depth + 1 < extents.length) {
                copyArray(array, i, depth + 1, number * length + i);
            } else {
                conversion.copy(array, i, elements, number * length + i);
            }
        }
    }

    Object elements() {
        return elements;
    }

    long[] extents() {
        return extents;
    }
}
