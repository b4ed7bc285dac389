package org.jadios.spark.read;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.StructType;
import org.jadios.DataType;

/** The types of elements that a column can have, each with Spark's type for it. Unsigned integers widen. */
enum ColumnType {
    INT8(DataTypes.ByteType, DataType.INT8, DataType.CHAR),
    INT16(DataTypes.ShortType, DataType.INT16),
    INT32(DataTypes.IntegerType, DataType.INT32),
    INT64(DataTypes.LongType, DataType.INT64),
    UINT8(DataTypes.ShortType, DataType.UINT8),
    UINT16(DataTypes.IntegerType, DataType.UINT16),
    UINT32(DataTypes.LongType, DataType.UINT32),
    UINT64(DataTypes.createDecimalType(20, 0), DataType.UINT64),
    FLOAT(DataTypes.FloatType, DataType.FLOAT32),
    DOUBLE(DataTypes.DoubleType, DataType.FLOAT64, DataType.LONG_DOUBLE),
    COMPLEX_FLOAT(complexOf(DataTypes.FloatType), DataType.COMPLEX64),
    COMPLEX_DOUBLE(complexOf(DataTypes.DoubleType), DataType.COMPLEX128),
    STRING(DataTypes.StringType, DataType.STRING);

    @SuppressWarnings("ImmutableEnumChecker")
    private final org.apache.spark.sql.types.DataType sparkType;

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<DataType<?, ?>> stored;

    ColumnType(org.apache.spark.sql.types.DataType sparkType, DataType<?, ?>... stored) {
        this.sparkType = sparkType;
        this.stored = List.of(stored);
    }

    private static StructType complexOf(org.apache.spark.sql.types.DataType part) {
        return new StructType().add("real", part, false).add("imag", part, false);
    }

    /** Returns the one for any type but a struct. */
    static ColumnType of(DataType<?, ?> type) {
        for (ColumnType element : values()) {
            if (element.holds(type)) {
                return element;
            }
        }
        throw new IllegalArgumentException("No column can have the type " + type);
    }

    boolean holds(DataType<?, ?> type) {
        return stored.contains(type);
    }

    org.apache.spark.sql.types.DataType sparkType() {
        return sparkType;
    }

    boolean isComplex() {
        return this == COMPLEX_FLOAT || this == COMPLEX_DOUBLE;
    }

    boolean isNumber() {
        return !isComplex() && this != STRING;
    }

    /** Returns a number as Spark's rows hold one of this type. */
    Object toSpark(Number number) {
        return switch (this) {
            case INT8 -> number.byteValue();
            case INT16, UINT8 -> number.shortValue();
            case INT32, UINT16 -> number.intValue();
            case INT64, UINT32 -> number.longValue();
            case UINT64 -> unsigned(number.longValue());
            case FLOAT -> number.floatValue();
            case DOUBLE -> number.doubleValue();
            case COMPLEX_FLOAT, COMPLEX_DOUBLE, STRING -> throw new IllegalStateException(this + " is no number");
        };
    }

    static Decimal unsigned(long bits) {
        return bits >= 0
                ? Decimal.apply(bits, 20, 0)
                : Decimal.apply(new BigDecimal(BigInteger.valueOf(bits).add(BigInteger.ONE.shiftLeft(64))), 20, 0);
    }
}
