package org.jadios.codec.zfp;

import org.jadios.DataType;
import org.jspecify.annotations.Nullable;

/**
 * The four types of number that zfp compresses, in the order in which its header numbers them.
 *
 * <p>This package holds the integers of every type in the top bits of a long. So they wrap around as zfp's do, and bit
 * plane 63 is always the highest.
 */
enum ZfpNumber {
    INT32(0, 4, 0),
    INT64(1, 8, 0),
    FLOAT(2, 4, 8),
    DOUBLE(3, 8, 11);

    /** The number of the type in zfp's header. */
    final int code;

    final int bytes;

    /** The size of the exponent that the values of a zfp block share; 0 for integers. */
    final int exponentBits;

    /** The bits of a long that hold an integer of this type. */
    final long mask;

    ZfpNumber(int code, int bytes, int exponentBits) {
        this.code = code;
        this.bytes = bytes;
        this.exponentBits = exponentBits;
        this.mask = -1L << (Long.SIZE - Byte.SIZE * bytes);
    }

    /** Returns the number of which an element consists, or null if zfp has none. */
    static @Nullable ZfpNumber of(DataType<?, ?> type) {
        if (type.isComplex()) {
            return type.size() == 2 * Float.BYTES ? FLOAT : DOUBLE;
        }
        if (type == DataType.FLOAT32 || type == DataType.FLOAT64) {
            return type == DataType.FLOAT32 ? FLOAT : DOUBLE;
        }
        return type == DataType.INT32 ? INT32 : type == DataType.INT64 ? INT64 : null;
    }

    static ZfpNumber ofCode(int code) {
        return code == INT32.code ? INT32 : code == INT64.code ? INT64 : code == FLOAT.code ? FLOAT : DOUBLE;
    }

    int bits() {
        return Byte.SIZE * bytes;
    }

    /** Returns what is added to an exponent to store it. */
    int bias() {
        return (1 << (exponentBits - 1)) - 1;
    }

    /** Returns the value of the integer 1 in a zfp block whose values are below 2 to the given power. */
    double unit(int exponent) {
        return powerOfTwo(exponent - bits() + 2);
    }

    /** Returns the value of an integer. The unit is first rounded to this type, as zfp does, even where it underflows. */
    double value(long integer, double unit) {
        return bytes == Float.BYTES ? (double) ((float) (int) (integer >> 32) * (float) unit) : (double) integer * unit;
    }

    static double powerOfTwo(int exponent) {
        return exponent >= Double.MIN_EXPONENT && exponent <= Double.MAX_EXPONENT
                ? Double.longBitsToDouble((long) (exponent + Double.MAX_EXPONENT) << 52)
                : Math.scalb(1.0, exponent);
    }
}
