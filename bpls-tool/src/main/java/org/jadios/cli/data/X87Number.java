package org.jadios.cli.data;

import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.ByteBuffer;
import org.jadios.cli.text.DecimalDigits;

/**
 * An x86 {@code long double}, which the commands print and compare at full precision. Its 80 bits are 8 bytes of
 * significand with an explicit leading bit, then 15 bits of exponent and the sign.
 *
 * @param significand unsigned, with the binary point after its first bit
 * @param head the sign and the biased exponent
 */
record X87Number(long significand, short head) {
    private static final int EXPONENT_MASK = 0x7fff;
    private static final int BIAS = 16383;

    /** This many digits tell any two 64-bit significands apart. */
    private static final MathContext ROUND_TRIP = new MathContext(21);

    static X87Number at(ByteBuffer littleEndian, int offset) {
        return new X87Number(littleEndian.getLong(offset), littleEndian.getShort(offset + Long.BYTES));
    }

    boolean isFinite() {
        return (head & EXPONENT_MASK) != EXPONENT_MASK;
    }

    double toDouble() {
        double magnitude;
        if (isFinite()) {
            magnitude = significand < 0
                    ? Math.scalb((double) ((significand >>> 1) | (significand & 1)), exponent() + 1)
                    : Math.scalb((double) significand, exponent());
        } else {
            magnitude = significand << 1 == 0 ? Double.POSITIVE_INFINITY : Double.NaN;
        }
        return Math.copySign(magnitude, head);
    }

    BigDecimal toDecimal() {
        if (significand == 0) {
            return BigDecimal.ZERO;
        }
        BigDecimal magnitude = DecimalDigits.exact(significand, exponent());
        return head < 0 ? magnitude.negate() : magnitude;
    }

    String toText() {
        if (significand == 0) {
            return head < 0 ? "-0.0" : "0.0";
        }
        return toDecimal().round(ROUND_TRIP).stripTrailingZeros().toString().replace('E', 'e');
    }

    private int exponent() {
        return Math.max(1, head & EXPONENT_MASK) - BIAS - (Long.SIZE - 1);
    }
}
