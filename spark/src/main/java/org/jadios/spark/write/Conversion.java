package org.jadios.spark.write;

import java.math.BigInteger;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jadios.DataType;
import org.jadios.UsageException;
import org.jspecify.annotations.Nullable;

/** The ways in which one of Spark's values becomes an element. None of them changes a value. */
enum Conversion {
    INT8(DataTypes.ByteType, DataType.INT8),
    INT16(DataTypes.ShortType, DataType.INT16),
    INT32(DataTypes.IntegerType, DataType.INT32),
    INT64(DataTypes.LongType, DataType.INT64),
    FLOAT32(DataTypes.FloatType, DataType.FLOAT32),
    FLOAT64(DataTypes.DoubleType, DataType.FLOAT64),
    COMPLEX64(complex(DataTypes.FloatType), DataType.COMPLEX64),
    COMPLEX128(complex(DataTypes.DoubleType), DataType.COMPLEX128),
    CHAR(DataTypes.ByteType, DataType.CHAR),
    UINT8(DataTypes.ShortType, DataType.UINT8),
    UINT16(DataTypes.IntegerType, DataType.UINT16),
    UINT32(DataTypes.LongType, DataType.UINT32),
    UINT64(DataTypes.createDecimalType(20, 0), DataType.UINT64);

    /** Spark's type as SQL spells it, which leaves out whether a field can be NULL. */
    private final String from;

    @SuppressWarnings("ImmutableEnumChecker") // The types are constants.
    final DataType<?, ?> to;

    Conversion(org.apache.spark.sql.types.DataType from, DataType<?, ?> to) {
        this.from = from.catalogString();
        this.to = to;
    }

    private static StructType complex(org.apache.spark.sql.types.DataType part) {
        return new StructType().add("real", part).add("imag", part);
    }

    /**
     * Returns the conversion of a type of Spark's, or null if there is none.
     *
     * @param stored the type that earlier steps give the variable. Of several that read as Spark's type, it chooses one.
     */
    static @Nullable Conversion of(org.apache.spark.sql.types.DataType type, @Nullable DataType<?, ?> stored) {
        Conversion found = null;
        for (Conversion candidate : List.of(values())) {
            if (candidate.from.equals(type.catalogString()) && (found == null || candidate.to == stored)) {
                found = candidate;
            }
        }
        return found;
    }

    /** Stores a field or an item of an array as an element, in a Java array of the element type. */
    void copy(SpecializedGetters source, int ordinal, Object elements, int at) {
        checkNotNull(source, ordinal);
        switch (this) {
            case INT8, CHAR -> ((byte[]) elements)[at] = source.getByte(ordinal);
            case INT16 -> ((short[]) elements)[at] = source.getShort(ordinal);
            case INT32 -> ((int[]) elements)[at] = source.getInt(ordinal);
            case INT64 -> ((long[]) elements)[at] = source.getLong(ordinal);
            case FLOAT32 -> ((float[]) elements)[at] = source.getFloat(ordinal);
            case FLOAT64 -> ((double[]) elements)[at] = source.getDouble(ordinal);
            case UINT8 -> ((byte[]) elements)[at] = (byte) unsigned(source.getShort(ordinal));
            case UINT16 -> ((short[]) elements)[at] = (short) unsigned(source.getInt(ordinal));
            case UINT32 -> ((int[]) elements)[at] = (int) unsigned(source.getLong(ordinal));
            case UINT64 ->
                ((long[]) elements)[at] =
                        unsigned(source.getDecimal(ordinal, 20, 0).toJavaBigInteger());
            case COMPLEX64 -> FLOAT32.copyPair(source.getStruct(ordinal, 2), elements, 2 * at);
            case COMPLEX128 -> FLOAT64.copyPair(source.getStruct(ordinal, 2), elements, 2 * at);
        }
    }

    private void copyPair(InternalRow pair, Object elements, int at) {
        copy(pair, 0, elements, at);
        copy(pair, 1, elements, at + 1);
    }

    static void checkNotNull(SpecializedGetters source, int ordinal) {
        if (source.isNullAt(ordinal)) {
            throw new UsageException("it has a NULL, which BP5 cannot store. Use na().fill() or na().drop()");
        }
    }

    private long unsigned(long value) {
        if (value >>> (8 * to.size()) != 0) {
            throw outOfRange(value);
        }
        return value;
    }

    private long unsigned(BigInteger value) {
        if (value.signum() < 0 || value.bitLength() > Long.SIZE) {
            throw outOfRange(value);
        }
        return value.longValue();
    }

    private UsageException outOfRange(Number value) {
        return new UsageException("it is stored as %s, which cannot hold %s".formatted(to, value));
    }
}
