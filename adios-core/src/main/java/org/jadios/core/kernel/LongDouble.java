package org.jadios.core.kernel;

import java.nio.ByteBuffer;

/**
 * Converts between Java's double and the 80-bit long double of x86. That is stored little-endian in 16 bytes: a 64-bit
 * significand with an explicit leading bit, then the sign and a 15-bit exponent, then six bytes of padding.
 */
final class LongDouble {
    private static final int BIAS = 16383;
    private static final int SPECIAL = 0x7FFF;

    private LongDouble() {}

    /** Returns the nearest double, ties to even. */
    static double read(ByteBuffer bytes, int at) {
        long significand = bytes.getLong(at);
        int top = bytes.getShort(at + 8);
        double magnitude = magnitude(significand, top & SPECIAL);
        return top < 0 ? -magnitude : magnitude;
    }

    private static double magnitude(long significand, int biased) {
        if (biased == SPECIAL) {
            return significand << 1 == 0 ? Double.POSITIVE_INFINITY : Double.NaN;
        }
        if (significand >= 0) {
            // Without its leading bit a number is either far below any double, or invalid.
            return biased == 0 ? 0 : Double.NaN;
        }
        int exponent = biased - BIAS;
        int dropped = 11 + Math.max(0, Double.MIN_EXPONENT - exponent);
        if (dropped > 64) {
            return 0;
        }
        long kept = dropped == 64 ? 0 : significand >>> dropped;
        int againstHalf = Long.compareUnsigned(significand << (64 - dropped), Long.MIN_VALUE);
        if (againstHalf > 0 || (againstHalf == 0 && (kept & 1) == 1)) {
            kept++;
        }
        return Math.scalb((double) kept, exponent - 63 + dropped);
    }

    static void write(ByteBuffer bytes, int at, double value) {
        long bits = Double.doubleToRawLongBits(value);
        long fraction = (bits << 12) >>> 1;
        int exponent = Math.getExponent(value);
        long significand = Long.MIN_VALUE | fraction;
        int biased = exponent + BIAS;
        if (exponent > Double.MAX_EXPONENT) {
            biased = SPECIAL;
        } else if (value == 0) {
            significand = 0;
            biased = 0;
        } else if (exponent < Double.MIN_EXPONENT) {
            int shift = Long.numberOfLeadingZeros(fraction);
            significand = fraction << shift;
            biased = Double.MIN_EXPONENT - shift + BIAS;
        }
        bytes.putLong(at, significand).putLong(at + 8, biased | (bits < 0 ? 0x8000 : 0));
    }
}
