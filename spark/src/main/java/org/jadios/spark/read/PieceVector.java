package org.jadios.spark.read;

import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** A view of one piece's elements as a column of Spark's. Either all rows of a piece are NULL, or none. */
abstract class PieceVector extends ColumnVector {
    private int nulls;

    private PieceVector(DataType type) {
        super(type);
    }

    static PieceVector of(TableColumn column) {
        return column.isVariable() || column.role() == TableColumn.Role.INDEX
                ? of(column.sparkType(), column.element(), 0)
                : new Constant(column.sparkType());
    }

    private static PieceVector of(DataType type, ColumnType element, int depth) {
        if (type instanceof ArrayType array) {
            return new Rows(type, of(array.elementType(), element, depth + 1), depth);
        }
        return switch (element) {
            case INT8, INT16, INT32, INT64, FLOAT, DOUBLE, STRING -> new Plain(type);
            case UINT8, UINT16, UINT32, UINT64 -> new Unsigned(type);
            case COMPLEX_FLOAT, COMPLEX_DOUBLE -> new Pairs((StructType) type);
        };
    }

    /** Shows the start of an array, in which each row has the elements of the given extents. */
    final void show(Object elements, long[] furtherExtents) {
        nulls = 0;
        view(elements, furtherExtents);
    }

    final void showConstant(long value) {
        show(value, new long[0]);
    }

    final void showNulls(int rows) {
        nulls = rows;
    }

    abstract void view(Object elements, long[] furtherExtents);

    /** The elements as they are. The arrays have a field each, so that Spark's loops find them without a cast. */
    private static class Plain extends PieceVector {
        byte[] bytes = {};
        short[] shorts = {};
        int[] ints = {};
        long[] longs = {};
        float[] floats = {};
        double[] doubles = {};
        String[] strings = {};

        Plain(DataType type) {
            super(type);
        }

        @Override
        void view(Object elements, long[] furtherExtents) {
            if (elements instanceof double[] array) {
                doubles = array;
            } else if (elements instanceof float[] array) {
                floats = array;
            } else if (elements instanceof long[] array) {
                longs = array;
            } else if (elements instanceof int[] array) {
                ints = array;
            } else if (elements instanceof short[] array) {
                shorts = array;
            } else if (elements instanceof byte[] array) {
                bytes = array;
            } else {
                strings = (String[]) elements;
            }
        }

        @Override
        public byte getByte(int row) {
            return bytes[row];
        }

        @Override
        public short getShort(int row) {
            return shorts[row];
        }

        @Override
        public int getInt(int row) {
            return ints[row];
        }

        @Override
        public long getLong(int row) {
            return longs[row];
        }

        @Override
        public float getFloat(int row) {
            return floats[row];
        }

        @Override
        public double getDouble(int row) {
            return doubles[row];
        }

        @Override
        public @Nullable UTF8String getUTF8String(int row) {
            return isNullAt(row) ? null : UTF8String.fromString(strings[row]);
        }
    }

    /** Unsigned integers, each as the next wider type. */
    private static final class Unsigned extends Plain {
        Unsigned(DataType type) {
            super(type);
        }

        @Override
        public short getShort(int row) {
            return (short) Byte.toUnsignedInt(bytes[row]);
        }

        @Override
        public int getInt(int row) {
            return Short.toUnsignedInt(shorts[row]);
        }

        @Override
        public long getLong(int row) {
            return Integer.toUnsignedLong(ints[row]);
        }

        @Override
        public @Nullable Decimal getDecimal(int row, int precision, int scale) {
            return isNullAt(row) ? null : ColumnType.unsigned(longs[row]);
        }
    }

    /** The real or the imaginary parts of complex numbers. */
    private static final class Halves extends Plain {
        private final int half;

        Halves(DataType type, int half) {
            super(type);
            this.half = half;
        }

        @Override
        public float getFloat(int row) {
            return floats[2 * row + half];
        }

        @Override
        public double getDouble(int row) {
            return doubles[2 * row + half];
        }
    }

    /** Complex numbers, as structs. */
    private static final class Pairs extends PieceVector {
        private final Halves[] halves;

        Pairs(StructType type) {
            super(type);
            DataType part = type.fields()[0].dataType();
            halves = new Halves[] {new Halves(part, 0), new Halves(part, 1)};
        }

        @Override
        void view(Object elements, long[] furtherExtents) {
            halves[0].show(elements, furtherExtents);
            halves[1].show(elements, furtherExtents);
        }

        @Override
        public ColumnVector getChild(int ordinal) {
            return halves[ordinal];
        }
    }

    /** One further dimension, as arrays. */
    private static final class Rows extends PieceVector {
        private final PieceVector items;
        private final int dimension;
        private int length;

        Rows(DataType type, PieceVector items, int dimension) {
            super(type);
            this.items = items;
            this.dimension = dimension;
        }

        @Override
        void view(Object elements, long[] furtherExtents) {
            length = Math.toIntExact(furtherExtents[dimension]);
            items.show(elements, furtherExtents);
        }

        @Override
        public @Nullable ColumnarArray getArray(int row) {
            return isNullAt(row) ? null : new ColumnarArray(items, row * length, length);
        }
    }

    /** The step or the block. */
    private static final class Constant extends PieceVector {
        private long value;

        Constant(DataType type) {
            super(type);
        }

        @Override
        void view(Object number, long[] furtherExtents) {
            value = (Long) number;
        }

        @Override
        public int getInt(int row) {
            return (int) value;
        }

        @Override
        public long getLong(int row) {
            return value;
        }
    }

    @Override
    public final boolean hasNull() {
        return nulls > 0;
    }

    @Override
    public final int numNulls() {
        return nulls;
    }

    @Override
    public final boolean isNullAt(int row) {
        return nulls > 0;
    }

    @Override
    public final void close() {}

    private UnsupportedOperationException wrongType() {
        return new UnsupportedOperationException(
                "The column is of type " + dataType().sql());
    }

    @Override
    public boolean getBoolean(int row) {
        throw wrongType();
    }

    @Override
    public byte getByte(int row) {
        throw wrongType();
    }

    @Override
    public short getShort(int row) {
        throw wrongType();
    }

    @Override
    public int getInt(int row) {
        throw wrongType();
    }

    @Override
    public long getLong(int row) {
        throw wrongType();
    }

    @Override
    public float getFloat(int row) {
        throw wrongType();
    }

    @Override
    public double getDouble(int row) {
        throw wrongType();
    }

    @Override
    public @Nullable Decimal getDecimal(int row, int precision, int scale) {
        throw wrongType();
    }

    @Override
    public @Nullable UTF8String getUTF8String(int row) {
        throw wrongType();
    }

    @Override
    public byte[] getBinary(int row) {
        throw wrongType();
    }

    @Override
    public @Nullable ColumnarArray getArray(int row) {
        throw wrongType();
    }

    @Override
    public ColumnarMap getMap(int row) {
        throw wrongType();
    }

    @Override
    public ColumnVector getChild(int ordinal) {
        throw wrongType();
    }
}
