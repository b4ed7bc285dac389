package org.jadios.cli.text;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Converts a binary floating-point number, {@code significand * 2^exponent}, to decimal digits for {@code printf}
 * formats. It rounds the exact value half to even, as glibc does.
 *
 * <p>Up to 17 digits come from one multiplication by a 128-bit power of ten. {@link BigDecimal} is used for more
 * digits, and for the rare product that is too close to a tie. An instance holds its last result, so it is not
 * thread-safe.
 */
public final class DecimalDigits {
    private static final int FAST_DIGITS = 17;
    private static final int MAX_POWER = 350;
    private static final long UNDECIDED = -1;
    private static final long[] TENS = new long[19];
    private static final @Nullable Power[] POWERS = new Power[2 * MAX_POWER + 1];

    static {
        TENS[0] = 1;
        for (int i = 1; i < TENS.length; i++) {
            TENS[i] = 10 * TENS[i - 1];
        }
    }

    private byte[] digits = new byte[TENS.length];
    private int count;
    private int leadingPower;

    DecimalDigits() {}

    /** A power of ten, truncated to 128 bits: {@code (high * 2^64 + low) * 2^exponent}. */
    private record Power(long high, long low, int exponent) {
        static Power of(int k) {
            BigInteger magnitude = BigInteger.TEN.pow(Math.abs(k));
            int exponent = k >= 0 ? magnitude.bitLength() - 128 : -magnitude.bitLength() - 127;
            BigInteger bits = k >= 0
                    ? magnitude.shiftRight(exponent)
                    : BigInteger.ONE.shiftLeft(-exponent).divide(magnitude);
            return new Power(bits.shiftRight(64).longValue(), bits.longValue(), exponent);
        }
    }

    /** Returns the number of digits of a non-negative number. */
    static int length(long number) {
        int guess = ((64 - Long.numberOfLeadingZeros(number | 1)) * 1233) >>> 12;
        return (number | 1) >= TENS[guess] ? guess + 1 : guess;
    }

    /** Stores the last {@code length} digits of a non-negative number. */
    static void store(long number, byte[] into, int offset, int length) {
        long rest = number;
        for (int i = offset + length - 1; i >= offset; i--) {
            long tenth = rest / 10;
            into[i] = (byte) ('0' + (rest - 10 * tenth));
            rest = tenth;
        }
    }

    /** Returns the power of ten of the first digit, which is 0 for zero. */
    int leadingPower() {
        return leadingPower;
    }

    /** Returns the power of ten of the last digit that is not 0. */
    int trailingPower() {
        int last = count - 1;
        while (last > 0 && digits[last] == '0') {
            last--;
        }
        return leadingPower - last;
    }

    /** Returns the digit of a power of ten. */
    byte at(int power) {
        int index = leadingPower - power;
        return index >= 0 && index < count ? digits[index] : (byte) '0';
    }

    /** Rounds to a number of significant digits. The significand is unsigned. */
    void roundToDigits(long significand, int exponent, int wanted) {
        if (significand == 0) {
            set(0, 0);
            return;
        }
        int decimals = wanted - 1 - lowEstimateOfPower(significand, exponent);
        if (wanted <= FAST_DIGITS) {
            long scaled = scaled(significand, exponent, decimals);
            if (scaled >= TENS[wanted]) {
                scaled = scaled(significand, exponent, --decimals);
            }
            if (scaled != UNDECIDED) {
                set(scaled, decimals);
                return;
            }
        }
        BigDecimal exact = exact(significand, exponent);
        set(exact.setScale(exact.scale() - exact.precision() + wanted, RoundingMode.HALF_EVEN));
    }

    /** Rounds to a number of digits after the point. The significand is unsigned. */
    void roundToDecimals(long significand, int exponent, int decimals) {
        long scaled = UNDECIDED;
        if (significand == 0) {
            scaled = 0;
        } else if (lowEstimateOfPower(significand, exponent) + decimals <= FAST_DIGITS) {
            scaled = scaled(significand, exponent, decimals);
        }
        if (scaled == UNDECIDED) {
            set(exact(significand, exponent).setScale(decimals, RoundingMode.HALF_EVEN));
        } else {
            set(scaled, decimals);
        }
    }

    private void set(long scaled, int decimals) {
        count = length(scaled);
        store(scaled, digits, 0, count);
        leadingPower = scaled == 0 ? 0 : count - 1 - decimals;
    }

    private void set(BigDecimal rounded) {
        byte[] text = rounded.unscaledValue().toString().getBytes(StandardCharsets.US_ASCII);
        count = text.length;
        if (count > digits.length) {
            digits = text;
        } else {
            System.arraycopy(text, 0, digits, 0, count);
        }
        leadingPower = rounded.signum() == 0 ? 0 : count - 1 - rounded.scale();
    }

    /** Returns p with {@code 10^p <= value < 2 * 10^(p + 1)}. */
    private static int lowEstimateOfPower(long significand, int exponent) {
        long log2 = 63L - Long.numberOfLeadingZeros(significand) + exponent;
        return (int) ((log2 * 661_971_961_083L) >> 41);
    }

    /** Returns {@code value * 10^k} rounded, which the caller knows to be below 2^61, or {@link #UNDECIDED}. */
    private static long scaled(long significand, int exponent, int k) {
        if (Math.abs(k) > MAX_POWER) {
            return UNDECIDED;
        }
        Power power = POWERS[k + MAX_POWER];
        if (power == null) {
            power = Power.of(k);
            POWERS[k + MAX_POWER] = power;
        }
        int shift = Long.numberOfLeadingZeros(significand);
        long normal = significand << shift;
        long middle = normal * power.high;
        long low = middle + highProduct(normal, power.low);
        long high = highProduct(normal, power.high) + (Long.compareUnsigned(low, middle) < 0 ? 1 : 0);
        int fractionBitsInHigh = shift - exponent - power.exponent - 128;
        if (fractionBitsInHigh > 64) {
            return 0;
        }
        long whole = fractionBitsInHigh == 64 ? 0 : high >>> fractionBitsInHigh;
        long fraction =
                fractionBitsInHigh == 64 ? high : (high << (64 - fractionBitsInHigh)) | (low >>> fractionBitsInHigh);
        // The computed fraction is below the exact one by less than 2 units in its last place.
        long aboveHalf = fraction - Long.MIN_VALUE;
        if (aboveHalf > 0) {
            return whole + 1;
        } else if (aboveHalf < -2) {
            return whole;
        }
        return isTie(significand, exponent, k) ? whole + (whole & 1) : UNDECIDED;
    }

    /** Returns whether {@code value * 10^k} is an odd number of halves. */
    private static boolean isTie(long significand, int exponent, int k) {
        if (exponent + Long.numberOfTrailingZeros(significand) + k != -1) {
            return false;
        }
        long odd = significand >>> Long.numberOfTrailingZeros(significand);
        return k >= 0 || (-k < TENS.length && odd > 0 && odd % (TENS[-k] >> -k) == 0);
    }

    /** Returns the upper half of an unsigned product. */
    private static long highProduct(long a, long b) {
        return Math.multiplyHigh(a, b) + ((a >> 63) & b) + ((b >> 63) & a);
    }

    /** Returns {@code significand * 2^exponent}. The significand is unsigned. */
    public static BigDecimal exact(long significand, int exponent) {
        BigInteger unsigned = new BigInteger(Long.toUnsignedString(significand));
        return exponent >= 0
                ? new BigDecimal(unsigned.shiftLeft(exponent))
                : new BigDecimal(unsigned.multiply(BigInteger.valueOf(5).pow(-exponent)), -exponent);
    }
}
